"""What a project's classes derive from."""

import ast
from collections.abc import Iterator

from prodgate.analysis.python import Codebase, Expr, Module

_MOST_STEPS = 50


def library_name(dotted: str) -> str:
    """`Extract` for `etlantic.pipeline.Extract`; nothing for a name from elsewhere."""
    return dotted.rpartition(".")[2] if dotted.startswith("etlantic.") else ""


class Classes:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self._lineages: dict[Expr, list[Expr]] = {}

    def pipelines_in(self, module: Module) -> Iterator[Expr]:
        return (
            found
            for found in module.definitions
            if type(found.node) is ast.ClassDef and self.is_pipeline(found)
        )

    def is_pipeline(self, definition: Expr) -> bool:
        return "Pipeline" in map(library_name, self.outside_bases(definition))

    def named_by(self, expr: Expr) -> Expr | None:
        """The project's class that an expression stands for."""
        found = self.code.follow(self._bare(expr))
        return found if isinstance(found, Expr) and type(found.node) is ast.ClassDef else None

    def library_classes(self, expr: Expr) -> set[str]:
        """ETLantic's classes that an expression stands for, or derives from."""
        own = self.named_by(expr)
        return set(
            map(
                library_name,
                self.outside_bases(own) if own else [self.code.name_of(self._bare(expr))],
            )
        )

    def outside_bases(self, definition: Expr) -> list[str]:
        """The dotted names of the ancestors that the project does not define; `` for one that is computed."""
        bases = (
            ancestor.part(base)
            for ancestor in self.lineage(definition)
            for base in ancestor.node.bases
        )
        return [self.code.name_of(self._bare(base)) for base in bases if not self.named_by(base)]

    def lineage(self, definition: Expr, depth: int = 0) -> list[Expr]:
        """A class, then its ancestors inside the project. As in Python, each comes after all that derive from it."""
        if definition not in self._lineages:
            self._lineages[definition] = [definition]  # Ends a cycle.
            parents = filter(
                None, (self.named_by(definition.part(base)) for base in definition.node.bases)
            )
            above = [
                c
                for parent in parents
                if depth < _MOST_STEPS
                for c in self.lineage(parent, depth + 1)
            ]
            self._lineages[definition] = [definition, *reversed(dict.fromkeys(reversed(above)))][
                :_MOST_STEPS
            ]
        return self._lineages[definition]

    def _bare(self, expr: Expr) -> Expr:
        """`Extract` for `Extract[Row]`, and for a name that holds it."""
        found = self.code.follow(expr)
        return (
            found.part(found.node.value)
            if isinstance(found, Expr) and type(found.node) is ast.Subscript
            else expr
        )
