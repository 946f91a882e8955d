"""What a project's classes derive from."""

import ast

from prodgate.analysis.python import Codebase, Expr, Module

_MAX_ANCESTORS = 50
_HARMLESS_BASES = ("etlantic.", "typing.", "abc.")


def library_name(dotted: str) -> str:
    """`Extract` for `etlantic.pipeline.Extract`. It is empty for a name from elsewhere."""
    if not dotted.startswith("etlantic."):
        return ""
    return dotted.rpartition(".")[2]


class ClassHierarchy:
    """The project's classes and their ancestors."""

    def __init__(self, code: Codebase) -> None:
        self.code = code
        self._lineages: dict[Expr, list[Expr]] = {}

    def pipelines_in(self, module: Module) -> list[Expr]:
        pipelines = []
        for definition in module.definitions:
            if isinstance(definition.node, ast.ClassDef) and self.is_pipeline(definition):
                pipelines.append(definition)
        return pipelines

    def is_pipeline(self, definition: Expr) -> bool:
        return "Pipeline" in map(library_name, self._outside_bases(definition))

    def has_unknown_base(self, definition: Expr) -> bool:
        return not all(base.startswith(_HARMLESS_BASES) for base in self._outside_bases(definition))

    def class_behind(self, expr: Expr) -> Expr | None:
        """The project's class that an expression stands for."""
        found = self.code.follow(self._without_subscript(expr))
        if isinstance(found, Expr) and isinstance(found.node, ast.ClassDef):
            return found
        return None

    def library_classes(self, expr: Expr) -> set[str]:
        """ETLantic's classes that an expression stands for, or derives from."""
        own_class = self.class_behind(expr)
        if own_class:
            return set(map(library_name, self._outside_bases(own_class)))
        return {library_name(self.code.name_of(self._without_subscript(expr)))}

    def lineage(self, definition: Expr, depth: int = 0) -> list[Expr]:
        """A class and its ancestors in the project. Each comes after all that derive from it."""
        if definition in self._lineages:
            return self._lineages[definition]
        self._lineages[definition] = [definition]  # This ends a cycle.
        ancestors: dict[Expr, None] = {}
        for base in definition.node.bases:
            parent = self.class_behind(definition.part(base))
            if parent is None or depth >= _MAX_ANCESTORS:
                continue
            for ancestor in self.lineage(parent, depth + 1):
                # A shared ancestor moves to the end.
                ancestors.pop(ancestor, None)
                ancestors[ancestor] = None
        self._lineages[definition] = [definition, *ancestors][:_MAX_ANCESTORS]
        return self._lineages[definition]

    def _outside_bases(self, definition: Expr) -> list[str]:
        """The dotted names of the ancestors from elsewhere. A computed one has an empty name."""
        names = []
        for ancestor in self.lineage(definition):
            for node in ancestor.node.bases:
                base = ancestor.part(node)
                if not self.class_behind(base):
                    names.append(self.code.name_of(self._without_subscript(base)))
        return names

    def _without_subscript(self, expr: Expr) -> Expr:
        """`Extract` for `Extract[Row]`, and for a name that holds it."""
        found = self.code.follow(expr)
        if isinstance(found, Expr) and isinstance(found.node, ast.Subscript):
            return found.part(found.node.value)
        return expr
