"""A file's format, its editor, and its line ends."""

import os
import re

from prodgate.documents import AnyFormat, Format, decode_lossy
from prodgate.fixes.text_editor import TextEditor
from prodgate.model import Source
from prodgate.workspace import is_dotenv

LINE_END = re.compile(r"\r\n|\r|\n")
_FORMATS = {
    ".json": Format.JSON,
    ".toml": Format.TOML,
    ".yaml": Format.YAML_STREAM,
    ".yml": Format.YAML_STREAM,
}


def format_of(path: str) -> AnyFormat:
    name = os.path.basename(path)
    extension = os.path.splitext(name)[1].lower()
    if extension in _FORMATS:
        return _FORMATS[extension]
    if extension == ".py":
        from prodgate.analysis.python import PYTHON

        return PYTHON
    if is_dotenv(name):
        return Format.DOTENV
    return Format.TEXT


def editor_for(path: str, content: str, *, confidential: bool = False) -> TextEditor:
    """The editor of a file's content. Each one is loaded only when it is needed."""
    form = format_of(path)
    source = Source(path, plain_text(content), confidential)
    if form is Format.TOML:
        from prodgate.fixes.toml_editor import TomlEditor

        return TomlEditor(source, form)
    if form is Format.YAML_STREAM:
        from prodgate.fixes.yaml_editor import YamlEditor

        return YamlEditor(source, form)
    if form is Format.JSON:
        from prodgate.fixes.tree_editor import TreeEditor

        return TreeEditor(source, form)
    if not isinstance(form, Format):
        from prodgate.fixes.python_editor import PythonEditor

        return PythonEditor(source, form)
    return TextEditor(source, form)


def plain_text(content: str) -> str:
    """A file's content as origins count it: with `\\n` line ends, and no byte order mark."""
    return decode_lossy(content.encode())


def with_line_ends_of(content: str, text: str, position: int = 0) -> str:
    """Text with the line ends of the file that it goes into. A file may mix several kinds."""
    if "\n" not in text:
        return text
    line_end = LINE_END.search(content, position) or LINE_END.search(content)
    return LINE_END.sub(line_end[0] if line_end else "\n", text)


def passes_through_link(path: str) -> bool:
    """Whether an absolute path is a link, or lies in a folder that is one."""
    return os.path.normcase(os.path.realpath(path)) != os.path.normcase(path)
