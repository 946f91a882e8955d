"""Edits of tables and lists that are written in brackets. That is all of JSON."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from prodgate.documents import Document
from prodgate.fixes import brackets, secret_guard
from prodgate.fixes.edits import CannotFix, Replacement, insertion
from prodgate.fixes.expected_data import comparable, expected_data
from prodgate.fixes.routes import Route, RouteFinder
from prodgate.fixes.text_editor import TextEditor
from prodgate.model import AppendLine, Change, KeyPath, Origin, ReplaceText, Span


class TreeEditor(TextEditor):
    """The editor of JSON, and the base of those of YAML and TOML."""

    key_separator = ": "

    def rename(self, at: Origin, name: str) -> list[Replacement]:
        route = self._find(at)
        if route is None:
            return super().rename(at, name)
        return self.move(at, (*route.path[:-1], name))

    def move(self, at: Origin, path: KeyPath) -> list[Replacement]:
        route = self._existing(at)
        if not path or not isinstance(path[-1], str) or not isinstance(route.path[-1], str):
            raise CannotFix
        if path[: len(route.path)] == route.path:
            raise CannotFix
        target = route.toward(path)
        self._check_editable(target)
        return self._move(route, target)

    def set_value(self, at: Origin, value: Any) -> list[Replacement]:
        route = self._find(at)
        if route is None:
            return super().set_value(at, value)
        if not route.path:
            raise CannotFix
        if route.absent_keys:
            return [self._add(route, self._value_text(value))]
        secret_guard.check_deletion(route.node)
        return [self._replace_value(route, value)]

    def delete(self, at: Origin) -> list[Replacement]:
        route = self._existing(at)
        secret_guard.check_deletion(route.node)
        return self._delete(route)

    def _move(self, route: Route, target: Route) -> list[Replacement]:
        if not target.absent_keys:
            raise CannotFix
        if target.node is route.parent.node:
            return self._move_in_place(route, target.absent_keys)
        secret_guard.check_copy(route.node, target.path)
        span = self.document.value_span(route.node.origin)
        self._check_no_comment(span)
        added = self._add(target, self._copied_text(route, span))
        while _is_left_empty(route.parent, target):
            route = route.parent
        return [*self._delete(route), added]

    def _move_in_place(self, route: Route, keys: KeyPath) -> list[Replacement]:
        """Renames a key, and wraps it in new tables if there are several keys."""
        origin = route.node.origin
        text = self._key_text(keys[-1], like=self._name_at(origin))
        for key in reversed(keys[:-1]):
            text = self._key_text(key) + self.key_separator + "{" + text
        replacements = [Replacement(origin.name_start, origin.name_end, text)]
        if len(keys) > 1:
            end = self.document.value_span(origin)[1]
            replacements.append(insertion(end, "}" * (len(keys) - 1)))
        return replacements

    def _add(self, target: Route, value_text: str) -> Replacement:
        """Adds the absent keys of a route."""
        if not isinstance(target.node.value, dict):
            raise CannotFix
        entry = self._entry_text(target.absent_keys, value_text)
        return brackets.add_item(self.text, self.document.value_span(target.node.origin), entry)

    def _delete(self, route: Route) -> list[Replacement]:
        span = self.document.entry_span(route.node.origin)
        self._check_no_comment(span)
        return [brackets.remove_item(self.text, span)]

    def _replace_value(self, route: Route, value: Any) -> Replacement:
        start, end = self.document.value_span(route.node.origin)
        self._check_no_comment((start, end))
        return Replacement(start, end, self._value_text(value, like=self.text[start:end]))

    def _copied_text(self, route: Route, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def _entry_text(self, keys: KeyPath, value_text: str) -> str:
        text = self._key_text(keys[-1]) + self.key_separator + value_text
        for key in reversed(keys[:-1]):
            text = self._key_text(key) + self.key_separator + "{" + text + "}"
        return text

    def _key_text(self, key: str | int, like: str = "") -> str:
        """A key as this format writes it, with the quotes of `like` where that is possible."""
        if not isinstance(key, str):
            raise CannotFix
        return json.dumps(key, ensure_ascii=False)

    def _value_text(self, value: Any, like: str = "") -> str:
        """A value as this format writes it, with the quotes of `like` where that is possible."""
        return json.dumps(value, ensure_ascii=False)

    def _check_editable(self, route: Route) -> None:
        """Refuses a route whose text also stands for other values."""

    def _check_no_comment(self, span: Span) -> None:
        """A comment is never deleted or copied with a value: it may hold anything."""
        comments = self.document.comments
        index = bisect_left(comments, (span[0], 0))
        if index < len(comments) and comments[index][0] < span[1]:
            raise CannotFix

    @cached_property
    def _routes(self) -> RouteFinder:
        if self.document.faults:
            raise CannotFix
        return RouteFinder(self.document)

    def _find(self, at: Origin) -> Route | None:
        route = self._routes.find(at)
        if route is not None:
            self._check_editable(route)
        return route

    def _existing(self, at: Origin) -> Route:
        route = self._find(at)
        if route is None or route.absent_keys or not route.path:
            raise CannotFix
        return route

    def _scope_of(self, position: int) -> Span:
        """A name inside a string must be unique there, or in the list that holds the string."""
        scalar = self._scalar_around(position)
        route = scalar and self._find(scalar.origin)
        if not route:
            raise CannotFix
        for node in reversed(route.nodes[-3:]):
            if node.items:
                return self.document.value_span(node.origin)
            if "\n" in node.text:
                break
        return self.document.value_span(route.node.origin)

    def _holds_changes(self, after: Document, changes: Sequence[Change]) -> bool:
        located = []
        for change in changes:
            if isinstance(change, AppendLine | ReplaceText):
                return True
            route = self._routes.find(change.at)
            if route is None:
                return True
            located.append((route, change))
        if not located:
            return True

        expected = []
        for root in self._routes.roots:
            own_changes = [item for item in located if item[0].nodes[0] is root]
            try:
                expected.append(expected_data(root, own_changes))
            except (LookupError, TypeError):
                # One change has removed the table that another one is in.
                return False
        return expected == [comparable(root.to_python()) for root in RouteFinder(after).roots]


def _is_left_empty(table: Route, target: Route) -> bool:
    """Whether a table can go when its only key moves. The target needs a table that has keys."""
    if len(table.node.table) != 1 or target.path[: len(table.path)] == table.path:
        return False
    return table.parent.node is not target.node or len(target.node.table) > 1


def in_quotes_like(text: str, like: str) -> str | None:
    """Text in the same kind of quotes as `like`, in YAML or TOML. None if that has no quotes."""
    if like.startswith("'") and "'" not in text and text.isprintable():
        return f"'{text}'"
    if like.startswith(("'", '"')):
        return json.dumps(text, ensure_ascii=False)
    return None
