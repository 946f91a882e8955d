"""Which functions of a project may be called from outside, and what they then find set."""

import ast
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from prodgate.analysis.python.interpreter.functions import ProjectFunction
from prodgate.analysis.python.interpreter.imports import ProjectModule
from prodgate.analysis.python.interpreter.syntax import main_guards
from prodgate.analysis.python.interpreter.values import Value
from prodgate.analysis.python.module import Module


def is_entry(function: ProjectFunction, *, is_mentioned: bool) -> bool:
    """Whether a scheduler, a platform or another repository may call a function."""
    if function.is_decorated or function.was_named:
        return True
    scope = function.definition.scope
    if scope.parent or is_mentioned:
        return False
    return function.name.endswith("handler") or not main_guards(scope.module)


class References:
    """Tells whether any code outside a function mentions its name."""

    def __init__(self, modules: Sequence[Module]) -> None:
        self._imported: set[str] = set()
        self._use_counts: Counter[str] = Counter()
        for module in modules:
            self._imported.update(name.dotted.rpartition(".")[2] for name in module.imports)
            for name, uses in module.uses.items():
                self._use_counts[name] += len(uses)

    def is_mentioned(self, function: ProjectFunction) -> bool:
        if function.is_method:
            return function.name in self._use_counts
        definition = function.definition
        module = definition.scope.module
        body = module.scopes[definition.node]
        own = module.uses.get(function.name, [])
        if function.name in self._imported:
            inside = sum(body in use.scope.outward() for use in own)
            return self._use_counts[function.name] > inside
        names = [use for use in own if isinstance(use.node, ast.Name)]
        return any(body not in use.scope.outward() for use in names)


class OuterState:
    """What the scripts that import a module have stored in the process by then."""

    def __init__(self) -> None:
        self._by_module: dict[Module, dict[Hashable, Value]] = {}

    def of(self, module: Module) -> Mapping[Hashable, Value]:
        return self._by_module.get(module, {})

    def spread(self, script: ProjectModule, process: Mapping[Hashable, Value]) -> None:
        pending = [script]
        for loaded in pending:
            known = self._by_module.setdefault(loaded.module, {})
            if not process.keys() <= known.keys():
                for key, value in process.items():
                    known.setdefault(key, value)
                pending += loaded.imported
