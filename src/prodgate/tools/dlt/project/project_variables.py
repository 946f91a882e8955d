"""Expands the variables of a dlt.yml.

They are written `{env.NAME}` and `{data_dir}`. Before dlt-plus 0.7 they were written `${NAME}`.
"""

import re
from collections.abc import Mapping
from string import Formatter

from prodgate.model import Fact, Fault, Need, Node, Origin, Reference, Release, State, Unseen
from prodgate.tools.dlt.facts import DltFault, NameUse, OldVariableSyntax, ProjectVariable
from prodgate.workspace import Environment

_OLD_FIELD = re.compile(r"\$\{(\w+)\}")
_FIELD_NAME = re.compile(r"[A-Za-z_][\w.]*")
_FIRST_WITH_NEW_SYNTAX = (0, 7)

# The pieces of one value's text, and what was learnt of them.
_Pieces = tuple[list[Node], list[Fact]]


class VariableExpander:
    """The variables of one profile, and the syntax of one version of dlt-plus."""

    def __init__(
        self, project: Mapping[str, str], environment: Environment, version: tuple[int, int] | None
    ) -> None:
        self._project = project
        self._environment = environment
        self._is_pinned = version is not None
        self._is_old = version is not None and version < _FIRST_WITH_NEW_SYNTAX

    def expand(self, root: Node) -> tuple[Node, dict[Origin, list[Fact]]]:
        """The values with their variables expanded, and the facts about each such value."""
        facts_by_value: dict[Origin, list[Fact]] = {}

        def expand_scalar(node: Node) -> Node:
            if "{" not in node.text and "}" not in node.text:
                return node
            pieces, facts = self._split(node)
            expanded = _join(pieces, node)
            facts_by_value[expanded.origin] = facts
            return expanded

        return root.mapped(expand_scalar), facts_by_value

    def _split(self, node: Node) -> _Pieces:
        pieces: list[Node] = []
        facts: list[Fact] = []
        for index, text in enumerate(_OLD_FIELD.split(node.text)):
            if index % 2:
                more_pieces, more_facts = self._old_field(text, node.origin)
            else:
                more_pieces, more_facts = self._new_fields(text, node.origin)
            pieces += more_pieces
            facts += more_facts
        return pieces, facts

    def _old_field(self, name: str, origin: Origin) -> _Pieces:
        facts: list[Fact] = []
        if not self._is_old:
            release = Release("dlt-plus 0.7 and later", self._is_pinned)
            facts.append(OldVariableSyntax(f"${{{name}}}", self._new_syntax(name), origin, release))
            if self._is_pinned:
                return [Node(Unseen.COMPUTED)], facts
        own = {**self._project, "tmp_dir": "_storage/"}
        if name in own and name not in self._environment.variables:
            return [Node(own[name])], facts
        pieces, more_facts = self._environment_variable(name, origin)
        return pieces, facts + more_facts

    def _new_syntax(self, name: str) -> str:
        if name == "tmp_dir":
            return "{local_dir}/"
        if name in self._project:
            return f"{{{name}}}"
        return f"{{env.{name}}}"

    def _new_fields(self, text: str, origin: Origin) -> _Pieces:
        if self._is_old:
            return [Node(text)], []
        try:
            fields = list(Formatter().parse(text))
        except ValueError:
            return [Node(text)], [Fault(DltFault.MALFORMED_BRACES, origin)]
        pieces: list[Node] = []
        facts: list[Fact] = []
        for literal, name, format_spec, _ in fields:
            pieces.append(Node(literal))
            if name is None:
                continue
            if format_spec or not _FIELD_NAME.fullmatch(name):
                return [Node(text)], [Fault(DltFault.MALFORMED_BRACES, origin)]
            more_pieces, more_facts = self._new_field(name, origin)
            pieces += more_pieces
            facts += more_facts
        return pieces, facts

    def _new_field(self, name: str, origin: Origin) -> _Pieces:
        if name.startswith("env."):
            return self._environment_variable(name.removeprefix("env."), origin)
        if name in self._project:
            return [Node(self._project[name])], []
        if name.endswith(("_dir", "_profile")) or name.isupper():
            known = list(self._project)
            use = Reference("variable", name, origin, known, detail=NameUse.PROJECT_FIELD)
            return [Node(Unseen.COMPUTED)], [use]
        # Layouts and request paths have fields of their own, which dlt leaves in place.
        return [Node(f"{{{name}}}")], []

    def _environment_variable(self, name: str, origin: Origin) -> _Pieces:
        state = self._environment.state(name)
        at = origin._replace(variable=name)
        need = Need(name, at, (name,), state, detail=ProjectVariable(name))
        value = self._environment.get(name, origin)
        if value:
            return [value], [need]
        if state is State.DECLARED:
            return [Node(Unseen.DECLARED)], [need]
        return [Node(Unseen.COMPUTED)], [need]


def _join(pieces: list[Node], written: Node) -> Node:
    """One value from its pieces. It is unseen if any piece is."""
    variable = next((piece.origin.variable for piece in pieces if piece.origin.variable), None)
    origin = written.origin._replace(variable=variable)
    for piece in pieces:
        if piece.unseen:
            return Node(piece.value, origin, written.overrode)
    return Node("".join(piece.text for piece in pieces), origin, written.overrode)
