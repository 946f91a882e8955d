"""Edits of YAML. What is written in brackets is edited as JSON is."""

import json
import re
from typing import Any

from prodgate.fixes.edits import (
    CannotFix,
    Replacement,
    insertion,
    line_end,
    line_start,
    removal,
    skip_back,
    starts_line,
)
from prodgate.fixes.routes import Route
from prodgate.fixes.tree_editor import TreeEditor, in_quotes_like
from prodgate.model import KeyPath, Node, Span

_INDENT = "  "
_NEEDS_NO_QUOTES = re.compile(r"(?i)(?!(?:true|false|yes|no|on|off|y|n|null)$)\+?[a-z_][\w./-]*")
_ANCHOR_ALIAS_OR_TAG = re.compile(r"(?:^|[\s\[{,])[&*!]\w")
_COLON = re.compile(r"[ \t]*:")


class YamlEditor(TreeEditor):
    """The editor of YAML. It leaves alone whatever an anchor shares."""

    def _check_editable(self, route: Route) -> None:
        for depth, node in enumerate(route.nodes):
            is_merged_in = node.origin.key != route.path[:depth]
            is_parent = depth < len(route.path)
            if is_merged_in or (is_parent and self._first_character(node) in ("&", "*")):
                raise CannotFix

    def _move_in_place(self, route: Route, keys: KeyPath) -> list[Replacement]:
        if len(keys) == 1 or self._is_bracketed(route.parent.node):
            return super()._move_in_place(route, keys)
        origin = route.node.origin
        indent = self._indent_of(route.node)
        names = [self._key_text(key) for key in keys[:-1]]
        names.append(self._key_text(keys[-1], like=self._name_at(origin)))
        replacements = [Replacement(origin.name_start, origin.name_end, _nested(names, indent))]
        end = self.document.value_span(origin)[1]
        for line in re.compile(r"\n(?=.)").finditer(self.text, origin.name_end, end):
            replacements.append(insertion(line.end(), _INDENT * (len(keys) - 1)))
        return replacements

    def _add(self, target: Route, value_text: str) -> Replacement:
        table = target.node
        if self._is_bracketed(table):
            if "\n" in value_text:
                raise CannotFix
            return super()._add(target, value_text)
        start, end = self.document.value_span(table.origin)
        if table.table:
            indent = " " * (start - line_start(self.text, start))
        elif start == end and table.origin.name_end and not self._is_in_brackets(target):
            indent = self._indent_of(table) + _INDENT
        else:
            raise CannotFix

        names = [self._key_text(key) for key in target.absent_keys]
        value_text = value_text.replace("\n", "\n" + indent + _INDENT * (len(names) - 1))
        if not value_text.startswith("\n"):
            value_text = " " + value_text
        entry = f"\n{indent}{_nested(names, indent)}:{value_text.rstrip()}"
        return insertion(line_end(self.text, end), entry)

    def _delete(self, route: Route) -> list[Replacement]:
        start, end = self.document.entry_span(route.node.origin)
        self._check_no_anchor((start, end))
        parent = route.parent.node
        if self._is_bracketed(parent):
            return super()._delete(route)
        self._check_no_comment((start, end))
        if parent.items:
            start = skip_back(self.text, start) - 1
            if self.text[start] != "-":
                raise CannotFix
        if len(parent.value) == 1:
            return [self._replace_value(route.parent, type(parent.value)())]
        # The first key of a list's item shares its line with the dash.
        if not starts_line(self.text, start):
            raise CannotFix
        return [removal(self.text, start, end)]

    def _replace_value(self, route: Route, value: Any) -> Replacement:
        origin = route.node.origin
        start, end = self.document.value_span(origin)
        self._check_no_anchor((start, end))
        if not origin.name_end or (start < end and not starts_line(self.text, start)):
            return super()._replace_value(route, value)
        after_colon = self._after_colon(route.node)
        self._check_no_comment((after_colon, end))
        return Replacement(after_colon, max(after_colon, end), " " + self._value_text(value))

    def _copied_text(self, route: Route, span: Span) -> str:
        """The text after a key's colon, with its lines indented as if the key had no indent."""
        self._check_no_anchor(span)
        start = self._after_colon(route.node)
        self._check_no_comment((start, span[1]))
        text = self.text[start : span[1]].lstrip(" ")
        if self._is_bracketed(route.node) or "\n" in text:
            return text.replace("\n" + self._indent_of(route.node), "\n")
        # Between brackets, a comma or a bracket would end a text that has no quotes.
        if isinstance(route.node.value, str) and re.search(r"[][{},]", text):
            return self._value_text(route.node.value, like=text)
        return text

    def _key_text(self, key: str | int, like: str = "") -> str:
        if not isinstance(key, str):
            raise CannotFix
        return self._value_text(key, like)

    def _value_text(self, value: Any, like: str = "") -> str:
        if isinstance(value, str):
            if quoted := in_quotes_like(value, like):
                return quoted
            if _NEEDS_NO_QUOTES.fullmatch(value):
                return value
        return json.dumps(value, ensure_ascii=False)

    def _check_no_anchor(self, span: Span) -> None:
        if _ANCHOR_ALIAS_OR_TAG.search(self.text[span[0] : span[1]]):
            raise CannotFix

    def _after_colon(self, node: Node) -> int:
        colon = _COLON.match(self.text, node.origin.name_end)
        if not colon:
            raise CannotFix
        return colon.end()

    def _first_character(self, node: Node) -> str:
        start, end = self.document.value_span(node.origin)
        return self.text[start : min(start + 1, end)]

    def _is_bracketed(self, node: Node) -> bool:
        return self._first_character(node) in ("{", "[")

    def _is_in_brackets(self, route: Route) -> bool:
        return any(map(self._is_bracketed, route.nodes))

    def _indent_of(self, node: Node) -> str:
        """Spaces up to the column of a node's key."""
        start = node.origin.name_start
        return " " * (start - line_start(self.text, start))


def _nested(names: list[str], indent: str) -> str:
    """Keys that each hold the next, up to the colon of the last."""
    text = names[0]
    for depth, name in enumerate(names[1:], 1):
        text += f":\n{indent}{_INDENT * depth}{name}"
    return text
