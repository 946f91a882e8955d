"""Edits of TOML. Where it can, a move rewrites a key or a header and leaves the value in place."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from prodgate.fixes import secret_guard
from prodgate.fixes.edits import (
    CannotFix,
    Replacement,
    indent_at,
    insertion,
    line_end,
    lines_at_end,
    removal,
)
from prodgate.fixes.routes import Route
from prodgate.fixes.toml_layout import Section, Statement, TomlLayout, names_of
from prodgate.fixes.tree_editor import TreeEditor, in_quotes_like
from prodgate.model import KeyPath, Node, toml_key


class TomlEditor(TreeEditor):
    """The editor of TOML. What is written in braces is edited as JSON is."""

    key_separator = " = "

    @cached_property
    def _layout(self) -> TomlLayout:
        return TomlLayout(self.text)

    def _move(self, route: Route, target: Route) -> list[Replacement]:
        statements = self._layout.statements_below(route.path)
        if not statements or self._is_inline(target):
            self._check_one_span(route)
            return super()._move(route, target)
        self._check_room(route, target)
        if route.path[:-1] != target.path[:-1] and target.path != names_of(target.path):
            raise CannotFix

        replacements = []
        pairs = []
        old_names, new_names = names_of(route.path), names_of(target.path)
        for statement in statements:
            names = (*new_names, *statement.names[len(old_names) :])
            if statement.is_header:
                replacements.append(self._rewrite_key(statement, names))
            elif len(statement.outer_names) < len(old_names):
                pairs.append((statement, (*target.path, *statement.path[len(route.path) :])))
        if pairs:
            replacements += self._move_pairs(pairs, route)
        return replacements

    def _check_room(self, route: Route, target: Route) -> None:
        """A table may join one that exists, if they share no key and no header."""
        if target.absent_keys:
            if not isinstance(target.node.value, dict):
                raise CannotFix
            return
        for node in (route.node, target.node):
            if not isinstance(node.value, dict) or self._has_brackets(node):
                raise CannotFix
        sections = [self._layout.section_of.get(path) for path in (route.path, target.path)]
        if None not in sections and sections[0] is not sections[1]:
            raise CannotFix
        for key in route.node.table:
            self._check_room(route.toward((*route.path, key)), route.toward((*target.path, key)))

    def _move_pairs(
        self, pairs: Sequence[tuple[Statement, KeyPath]], route: Route
    ) -> list[Replacement]:
        """Gives new paths to pairs of one section."""
        section = pairs[0][0].section
        table = _common_table([path for _, path in pairs])
        if self._can_define(section, table):
            return self._rewrite_keys(pairs, section.path)

        statements = [statement for statement, _ in pairs]
        is_whole_section = len(statements) == len(section.pairs)
        if table not in self._layout.section_of:
            if is_whole_section and section.header and section.path == names_of(section.path):
                return [self._rewrite_key(section.header, table), *self._rewrite_keys(pairs, table)]
            if section.pairs[-len(statements) :] == statements:
                header = insertion(statements[0].span[0], f"\n[{self._dotted(table)}]\n")
                return [header, *self._rewrite_keys(pairs, table)]

        entries = [(path, self._carried_text(statement, path, route)) for statement, path in pairs]
        if is_whole_section and section.header and section.path == names_of(section.path):
            statements.insert(0, section.header)
        return [*self._remove(statements), self._add_entries(table, entries)]

    def _can_define(self, section: Section, table: KeyPath) -> bool:
        """Whether a dotted key in a section may give keys to a table."""
        if table[: len(section.path)] != section.path:
            return False
        for depth in range(len(section.path) + 1, len(table) + 1):
            owner = self._layout.section_of.get(table[:depth])
            if owner is not section and self._layout.statements_below(table[:depth]):
                return False
        return True

    def _carried_text(self, statement: Statement, path: KeyPath, route: Route) -> str:
        node = route.toward(statement.path).node
        secret_guard.check_copy(node, path)
        start, end = self.document.value_span(node.origin)
        self._check_no_comment((start, end))
        return self.text[start:end]

    def _rewrite_keys(
        self, pairs: Sequence[tuple[Statement, KeyPath]], table: KeyPath
    ) -> list[Replacement]:
        return [self._rewrite_key(statement, path[len(table) :]) for statement, path in pairs]

    def _rewrite_key(self, statement: Statement, names: KeyPath) -> Replacement:
        """Replaces the parts of a key that differ, so that the others keep their spelling."""
        parts, old_names = statement.parts, statement.names[-len(statement.parts) :]
        while len(parts) > 1 and len(names) > 1 and old_names[-1] == names[-1]:
            parts, old_names, names = parts[:-1], old_names[:-1], names[:-1]
        while len(parts) > 1 and len(names) > 1 and old_names[0] == names[0]:
            parts, old_names, names = parts[1:], old_names[1:], names[1:]
        start, end = parts[0][0], parts[-1][1]
        if len(names) == 1:
            return Replacement(start, end, self._key_text(names[0], like=self.text[start:end]))
        return Replacement(start, end, self._dotted(names))

    def _move_in_place(self, route: Route, keys: KeyPath) -> list[Replacement]:
        origin = route.node.origin
        if "." in self._name_at(origin):
            raise CannotFix
        if len(keys) == 1:
            return super()._move_in_place(route, keys)
        return [Replacement(origin.name_start, origin.name_end, self._dotted(keys))]

    def _add(self, target: Route, value_text: str) -> Replacement:
        if self._is_inline(target):
            if not self._has_brackets(target.node):
                raise CannotFix
            return super()._add(target, value_text)
        if not isinstance(target.node.value, dict):
            raise CannotFix
        return self._add_entries(target.path[:-1], [(target.path, value_text)])

    def _add_entries(self, table: KeyPath, entries: Sequence[tuple[KeyPath, str]]) -> Replacement:
        """Adds pairs to the section that defines a table, or else to a new one."""
        section = self._layout.section_of.get(table)
        depth = len(section.path if section else table)
        lines = [self._entry_text(path[depth:], value_text) for path, value_text in entries]
        if section is None:
            lines.insert(0, f"[{self._dotted(table)}]")
            if self.text.strip():
                lines.insert(0, "")
            return lines_at_end(self.text, "\n".join(lines))

        last = section.pairs[-1] if section.pairs else section.header
        if last is None:
            return insertion(0, "".join(f"{line}\n" for line in lines))
        start, end = last.span
        indent = indent_at(self.text, start)
        return insertion(line_end(self.text, end), "".join(f"\n{indent}{line}" for line in lines))

    def _delete(self, route: Route) -> list[Replacement]:
        statements = self._layout.statements_below(route.path)
        if statements:
            return self._remove(statements)
        self._check_one_span(route)
        return super()._delete(route)

    def _remove(self, statements: Sequence[Statement]) -> list[Replacement]:
        """Removes statements. A whole section takes one blank line with it."""
        replacements = []
        for statement in statements:
            self._check_no_comment(statement.span)
            replacement = removal(self.text, *statement.span)
            if statement.is_header and self._is_between_blank_lines(statement, replacement):
                replacement = Replacement(replacement.start - 1, replacement.end)
            replacements.append(replacement)
        return replacements

    def _is_between_blank_lines(self, header: Statement, removed: Replacement) -> bool:
        last = (header.section.pairs or [header])[-1]
        next_line = line_end(self.text, last.span[1]) + 1
        return (
            self.text.endswith("\n\n", 0, removed.start)
            and self.text[removed.end - 1] == "\n"
            and self.text[next_line : next_line + 1] in ("", "\n")
        )

    def _replace_value(self, route: Route, value: Any) -> Replacement:
        node = route.node
        if not isinstance(node.value, dict | list) or self._has_brackets(node):
            return super()._replace_value(route, value)
        if node.value or not isinstance(value, dict):
            raise CannotFix
        entries = [((*route.path, key), self._value_text(item)) for key, item in value.items()]
        return self._add_entries(route.path, entries)

    def _is_inline(self, route: Route) -> bool:
        """Whether a route leads into braces or square brackets."""
        return any(map(self._has_brackets, route.nodes[1 : len(route.path)]))

    def _has_brackets(self, node: Node) -> bool:
        start, _ = self.document.value_span(node.origin)
        is_container = isinstance(node.value, dict | list)
        return is_container and start >= node.origin.name_end and self.text[start] in "[{"

    def _check_one_span(self, route: Route) -> None:
        """Refuses a table that headers or dotted keys define."""
        if isinstance(route.node.value, dict | list) and not self._has_brackets(route.node):
            raise CannotFix

    def _entry_text(self, keys: KeyPath, value_text: str) -> str:
        return f"{self._dotted(keys)} = {value_text}"

    def _dotted(self, keys: KeyPath) -> str:
        return ".".join(map(self._key_text, keys))

    def _key_text(self, key: str | int, like: str = "") -> str:
        if not isinstance(key, str):
            raise CannotFix
        return in_quotes_like(key, like) or toml_key(key)

    def _value_text(self, value: Any, like: str = "") -> str:
        if value is None:
            raise CannotFix
        if isinstance(value, str):
            return in_quotes_like(value, like) or json.dumps(value, ensure_ascii=False)
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self._value_text, value)) + "]"
        if isinstance(value, dict) and value:
            pairs = [f"{toml_key(key)} = {self._value_text(item)}" for key, item in value.items()]
            return "{ " + ", ".join(pairs) + " }"
        return json.dumps(value)


def _common_table(paths: Sequence[KeyPath]) -> KeyPath:
    """The deepest table that holds every path."""
    table = paths[0][:-1]
    for path in paths:
        while path[:-1][: len(table)] != table:
            table = table[:-1]
    return table
