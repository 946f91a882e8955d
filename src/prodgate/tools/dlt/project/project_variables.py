"""Expands the variables of a dlt.yml: `{env.NAME}` and `{data_dir}` today, `${NAME}` before dlt-plus 0.7."""

import re
from collections.abc import Mapping
from string import Formatter

from prodgate.model import (
    Fact,
    Mismatch,
    Need,
    Node,
    Origin,
    Reference,
    Release,
    Role,
    Spelling,
    State,
    Unseen,
)
from prodgate.workspace import Environment

_OLD_FIELD = re.compile(r"\$\{(\w+)\}")
_NEW_SPELLINGS = {"tmp_dir": "{local_dir}/"}


class Expansion:
    """`pinned` is dlt-plus's version, if known. Facts wait in `pending` until something uses their value."""

    def __init__(
        self, project: Mapping[str, str], environment: Environment, pinned: tuple[int, int] | None
    ) -> None:
        self.project, self.environment, self.pinned = project, environment, pinned
        self.is_old = bool(pinned and pinned < (0, 7))
        self.pending: dict[Origin, list[Fact]] = {}
        self.faults: list[Mismatch] = []

    def expand(self, node: Node) -> Node:
        return node.mapped(
            lambda scalar: (
                self._text(scalar) if "{" in scalar.text or "}" in scalar.text else scalar
            )
        )

    def _text(self, node: Node) -> Node:
        facts: list[Fact] = []
        parts: list[Node] = []
        for index, piece in enumerate(_OLD_FIELD.split(node.text)):
            parts += (
                [self._old_field(piece, node.origin, facts)]
                if index % 2
                else self._new_fields(piece, node, facts)
            )
        variable = next((part.origin.variable for part in parts if part.origin.variable), None)
        unseen = next((part.value for part in parts if part.unseen), None)
        origin = node.origin._replace(variable=variable)
        self.pending[origin] = facts
        return Node(unseen or "".join(part.text for part in parts), origin, node.overrode)

    def _old_field(self, name: str, origin: Origin, facts: list[Fact]) -> Node:
        if not self.is_old:
            right = _NEW_SPELLINGS.get(name) or (
                f"{{{name}}}" if name in self.project else f"{{env.{name}}}"
            )
            release = Release("dlt-plus 0.7 and later", pinned=bool(self.pinned))
            facts.append(
                Spelling(
                    f"${{{name}}}",
                    origin,
                    release,
                    "not expanded",
                    f"write `{right}`",
                    refused=True,
                )
            )
            if self.pinned:
                return Node(Unseen.COMPUTED)
        own = {**self.project, "tmp_dir": "_storage/"}
        if name in own and name not in self.environment.variables:
            return Node(own[name])
        return self._variable(name, origin, facts)

    def _new_fields(self, text: str, node: Node, facts: list[Fact]) -> list[Node]:
        if self.is_old:
            return [Node(text)]
        try:
            fields = list(Formatter().parse(text))
        except ValueError:
            fields = [("", "", None, None)]
        parts = []
        for literal, name, spec, _ in fields:
            parts.append(Node(literal))
            if name is not None and (spec or not re.fullmatch(r"[A-Za-z_][\w.]*", name)):
                fix = "dlt reads braces as variables: move this value to a TOML file"
                self.faults.append(
                    Mismatch(node.origin, "text whose braces hold variable names", fix, stops=True)
                )
                return [Node(text)]
            if name:
                parts.append(self._new_field(name, node, facts))
        return parts

    def _new_field(self, name: str, node: Node, facts: list[Fact]) -> Node:
        if name.startswith("env."):
            return self._variable(name.removeprefix("env."), node.origin, facts)
        if name in self.project:
            return Node(self.project[name])
        # Layouts and request paths have fields of their own, which dlt leaves in place.
        if name.endswith(("_dir", "_profile")) or name.isupper():
            fix = f"for an environment variable, write `{{env.{name}}}`"
            facts.append(Reference("variable", name, node.origin, list(self.project), fix))
            return Node(Unseen.COMPUTED)
        return Node(f"{{{name}}}")

    def _variable(self, name: str, origin: Origin, facts: list[Fact]) -> Node:
        state = self.environment.state(name)
        fix = f"set `{name}` where the pipeline runs: dlt puts empty text in its place"
        facts.append(
            Need(
                f"variable `{name}`",
                origin._replace(variable=name),
                (name,),
                state,
                fix,
                Role.VARIABLE,
            )
        )
        return self.environment.get(name, origin) or Node(
            Unseen.DECLARED if state is State.DECLARED else Unseen.COMPUTED
        )
