"""Expands the variables of a dlt.yml.

They are written `{env.NAME}` and `{data_dir}`. Before dlt-plus 0.7 they were written `${NAME}`.
"""

import re
from collections.abc import Mapping
from string import Formatter

from prodgate.model import (
    Fact,
    Fault,
    Need,
    Node,
    Origin,
    Reference,
    Release,
    ReplaceText,
    State,
    Unseen,
)
from prodgate.tools.dlt.facts import DltFault, NameUse, ProjectVariable
from prodgate.workspace import Environment

_OLD_FIELD = re.compile(r"\$\{(\w+)\}")
_FIELD_NAME = re.compile(r"[A-Za-z_][\w.]*")
_FIRST_WITH_NEW_SYNTAX = (0, 7)


class VariableExpander:
    """The variables of one profile, and the syntax of one version of dlt-plus."""

    def __init__(
        self, project: Mapping[str, str], environment: Environment, version: tuple[int, int] | None
    ) -> None:
        self._project = project
        self._environment = environment
        self._is_pinned = version is not None
        self._is_old = version is not None and version < _FIRST_WITH_NEW_SYNTAX
        self.facts_by_value: dict[Origin, list[Fact]] = {}

    def expand(self, node: Node) -> Node:
        """One value with its variables expanded."""
        if "{" not in node.text and "}" not in node.text:
            return node
        facts: list[Fact] = []
        pieces: list[Node] = []
        for index, text in enumerate(_OLD_FIELD.split(node.text)):
            if index % 2:
                pieces.append(self._old_field(text, node.origin, facts))
            else:
                pieces += self._new_fields(text, node.origin, facts)
        expanded = _join(pieces, node)
        self.facts_by_value[expanded.origin] = facts
        return expanded

    def _old_field(self, name: str, origin: Origin, facts: list[Fact]) -> Node:
        if not self._is_old:
            release = Release("dlt-plus 0.7 and later", self._is_pinned)
            names = [f"${{{name}}}", self._new_syntax(name), release.versions]
            changes = _respelt(origin, names[0], names[1])
            fault = Fault(DltFault.OLD_VARIABLE_SYNTAX, origin, names, release, changes=changes)
            facts.append(fault)
            if self._is_pinned:
                return Node(Unseen.COMPUTED)
        own = {**self._project, "tmp_dir": "_storage/"}
        if name in own and name not in self._environment.variables:
            return Node(own[name])
        return self._environment_variable(name, origin, facts)

    def _new_syntax(self, name: str) -> str:
        if name == "tmp_dir":
            return "{local_dir}/"
        if name in self._project:
            return f"{{{name}}}"
        return f"{{env.{name}}}"

    def _new_fields(self, text: str, origin: Origin, facts: list[Fact]) -> list[Node]:
        if self._is_old:
            return [Node(text)]
        fields = _fields_in(text)
        if fields is None:
            facts.append(Fault(DltFault.MALFORMED_BRACES, origin))
            return [Node(text)]
        pieces = []
        for literal, name in fields:
            pieces.append(Node(literal))
            if name is not None:
                pieces.append(self._new_field(name, origin, facts))
        return pieces

    def _new_field(self, name: str, origin: Origin, facts: list[Fact]) -> Node:
        if name.startswith("env."):
            return self._environment_variable(name.removeprefix("env."), origin, facts)
        if name in self._project:
            return Node(self._project[name])
        if name.endswith(("_dir", "_profile")) or name.isupper():
            use = NameUse.PROJECT_FIELD
            facts.append(Reference("variable", name, origin, self._project, detail=use))
            return Node(Unseen.COMPUTED)
        # Layouts and request paths have fields of their own, which dlt leaves in place.
        return Node(f"{{{name}}}")

    def _environment_variable(self, name: str, origin: Origin, facts: list[Fact]) -> Node:
        state = self._environment.state(name)
        at = origin._replace(variable=name)
        facts.append(Need(name, at, (name,), state, detail=ProjectVariable(name)))
        if value := self._environment.get(name, origin):
            return value
        if state is State.DECLARED:
            return Node(Unseen.DECLARED)
        return Node(Unseen.COMPUTED)


def _fields_in(text: str) -> list[tuple[str, str | None]] | None:
    """Each literal part, with the name that follows it. None if some braces hold no name."""
    fields = []
    try:
        for literal, name, format_spec, _ in Formatter().parse(text):
            if format_spec or (name is not None and not _FIELD_NAME.fullmatch(name)):
                return None
            fields.append((literal, name))
    except ValueError:
        return None
    return fields


def _respelt(origin: Origin, old: str, new: str) -> list[ReplaceText]:
    """The changes that replace a part of a value."""
    offset = origin.written.find(old)
    start = origin.start + offset
    if offset > 0:
        return [ReplaceText(origin._replace(start=start, end=start + len(old)), new)]
    if offset < 0 or '"' in origin.written or "\\" in origin.written:
        return []
    # YAML takes a plain value that starts with a brace for a map.
    opening = ReplaceText(origin._replace(end=start + len(old)), f'"{new}')
    return [opening, ReplaceText(origin._replace(start=origin.end), '"')]


def _join(pieces: list[Node], written: Node) -> Node:
    """One value from its pieces. It is unseen if any piece is."""
    variable = next((piece.origin.variable for piece in pieces if piece.origin.variable), None)
    origin = written.origin._replace(variable=variable)
    for piece in pieces:
        if piece.unseen:
            return Node(piece.value, origin, written.overrode)
    return Node("".join(piece.text for piece in pieces), origin, written.overrode)
