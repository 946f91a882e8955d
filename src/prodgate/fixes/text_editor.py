"""Edits that need no grammar. They suit dotenv files, Dockerfiles and any other text."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from prodgate.documents import AnyFormat, Document, parse_text
from prodgate.fixes import secret_guard
from prodgate.fixes.edits import CannotFix, Replacement, lines_at_end, removal, starts_line
from prodgate.model import (
    AppendLine,
    Change,
    DeleteKey,
    KeyPath,
    MoveKey,
    Node,
    Origin,
    RenameKey,
    ReplaceText,
    SetValue,
    Source,
    Span,
)
from prodgate.secrets import find_secret

_NAME = re.compile(r"[\w.-]+")
_QUOTED_NAME = re.compile(r"""(["']?)([\w.-]+)\1""")
_VARIABLE_USE = re.compile(r"(?:\$\{?|\benv\.)(\w+)")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*")
_NEEDS_NO_QUOTES = re.compile(r"[\w./:@+-]*")
_EXPORT = "export "


class TextEditor:
    """Works out the replacements for changes to one file. Its methods raise `CannotFix`."""

    def __init__(self, source: Source, form: AnyFormat) -> None:
        self.source, self.text, self.form = source, source.text, form
        self._names_by_scope: dict[Span, set[str]] = {}

    @cached_property
    def document(self) -> Document:
        return parse_text(self.source, self.form)

    def replacements(self, change: Change) -> list[Replacement]:
        match change:
            case RenameKey(at, name):
                if (at.variable or self._name_at(at)) in self._used_variables:
                    raise CannotFix
                return self.rename(at, name)
            case MoveKey(at, path):
                return self.move(at, tuple(path))
            case SetValue(at, value):
                return self.set_value(at, value)
            case DeleteKey(at):
                return self.delete(at)
            case ReplaceText(at, text):
                return [self._replace_text(at, text)]
            case AppendLine(_, line):
                return [self._append_line(line)]

    def accepts(self, new_text: str, changes: Sequence[Change] = ()) -> bool:
        """Whether the text parses as well as before, and holds what the changes ask for."""
        after = parse_text(Source(self.source.path, new_text), self.form)
        if self.document.parsed and not after.parsed:
            return False
        if _fault_count(after) > _fault_count(self.document):
            return False
        return self._holds_changes(after, changes)

    def rename(self, at: Origin, name: str) -> list[Replacement]:
        start, end = at.of_name.start, at.of_name.end
        old_name = _QUOTED_NAME.fullmatch(self.text, start, end)
        if not old_name or not _NAME.fullmatch(name):
            raise CannotFix
        # Without a span for the name, the origin may be that of a value.
        if old_name[2] not in (at.variable, *at.key[-1:]):
            raise CannotFix
        if name in self._names_in(self._scope_of(start)):
            raise CannotFix
        return [Replacement(*old_name.span(2), name)]

    def move(self, at: Origin, path: KeyPath) -> list[Replacement]:
        if not path or path[:-1] != at.key[:-1]:
            raise CannotFix
        return self.rename(at, str(path[-1]))

    def set_value(self, at: Origin, value: Any) -> list[Replacement]:
        """Sets the value of a `NAME=value`."""
        old_text = self._assigned_text(at)
        new_text = value
        if not isinstance(value, str):
            new_text = json.dumps(value)
        # Programs disagree on what quotes and escapes mean, so none is added.
        if not _NEEDS_NO_QUOTES.fullmatch(new_text):
            raise CannotFix
        if old_text.startswith(("'", '"')):
            new_text = old_text[0] + new_text + old_text[0]
        return [Replacement(at.start, at.end, new_text)]

    def delete(self, at: Origin) -> list[Replacement]:
        """Deletes a `NAME=value` that has a line to itself."""
        self._assigned_text(at)
        start = at.name_start
        if self.text.endswith(_EXPORT, 0, start):
            start -= len(_EXPORT)
        if not starts_line(self.text, start) or self.document.root is None:
            raise CannotFix
        return [removal(self.text, start, at.end)]

    def _holds_changes(self, after: Document, changes: Sequence[Change]) -> bool:
        return True

    def _scope_of(self, position: int) -> Span:
        """The text in which the name at a position must be unique."""
        return 0, len(self.text)

    def _names_in(self, scope: Span) -> set[str]:
        if scope not in self._names_by_scope:
            code = _COMMENT_LINE.sub("", self.text[scope[0] : scope[1]])
            self._names_by_scope[scope] = set(_NAME.findall(code))
        return self._names_by_scope[scope]

    def _name_at(self, at: Origin) -> str:
        return self.text[at.name_start : at.name_end]

    @cached_property
    def _used_variables(self) -> set[str]:
        """The variables that the file itself reads. Renaming one would break that use."""
        return set(_VARIABLE_USE.findall(self.text))

    def _assigned_text(self, at: Origin) -> str:
        if not at.name_end or self.text[at.name_end : at.start].strip() != "=":
            raise CannotFix
        text = self.text[at.start : at.end]
        secret_guard.check_deletion(Node(text.strip("'\""), at))
        return text

    def _replace_text(self, at: Origin, text: str) -> Replacement:
        secret_guard.check_text(self.text[at.start : at.end])
        scalar = self._scalar_around(at.start)
        if scalar and find_secret(scalar.origin.key, scalar.value):
            raise CannotFix
        if text:
            return Replacement(at.start, at.end, text)
        return removal(self.text, at.start, at.end)

    def _append_line(self, line: str) -> Replacement:
        if line in self._lines or not line.isprintable():
            raise CannotFix
        return lines_at_end(self.text, line)

    @cached_property
    def _lines(self) -> set[str]:
        return set(self.text.split("\n"))

    def _scalar_around(self, position: int) -> Node | None:
        index = bisect_right(self._scalars, position, key=lambda node: node.origin.start)
        if index and position < self._scalars[index - 1].origin.end:
            return self._scalars[index - 1]
        return None

    @cached_property
    def _scalars(self) -> list[Node]:
        return sorted(self.document.scalars, key=lambda node: node.origin.start)


def _fault_count(document: Document) -> int:
    """The number of faults. A dotenv file may repeat a name, but no fix may make it do so."""
    variables = [node.origin.variable for node in document.scalars if node.origin.variable]
    return len(document.faults) + len(variables) - len(set(variables))
