"""A file's format, its editor, and its line ends."""

import os
import re

from prodgate.analysis.python import PYTHON
from prodgate.documents import AnyFormat, Format, decode_lossy
from prodgate.fixes.python_editor import PythonEditor
from prodgate.fixes.text_editor import TextEditor
from prodgate.fixes.toml_editor import TomlEditor
from prodgate.fixes.tree_editor import TreeEditor
from prodgate.fixes.yaml_editor import YamlEditor
from prodgate.model import Source
from prodgate.workspace import settings_format

LINE_END = re.compile(r"\r\n|\r|\n")
_EDITORS: dict[AnyFormat, type[TextEditor]] = {
    Format.JSON: TreeEditor,
    Format.TOML: TomlEditor,
    Format.YAML_STREAM: YamlEditor,
    PYTHON: PythonEditor,
}


def format_of(path: str) -> AnyFormat:
    if path.lower().endswith(".py"):
        return PYTHON
    form = settings_format(os.path.basename(path))
    if form is Format.YAML:
        return Format.YAML_STREAM
    return form


def editor_for(path: str, content: str, *, confidential: bool = False) -> TextEditor:
    form = format_of(path)
    return _EDITORS.get(form, TextEditor)(Source(path, plain_text(content), confidential), form)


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
