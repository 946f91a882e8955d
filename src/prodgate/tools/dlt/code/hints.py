"""What code says of each resource's table, such as its `write_disposition`."""

from collections.abc import Iterator, Mapping

from prodgate.analysis.python.interpreter.functions import ProjectFunction
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.values import NONE, PythonCall
from prodgate.model import Node

_NAMES = ("write_disposition", "file_format", "table_format")


class TableHints:
    """The last hints of each resource. dlt looks at no others, as it checks them when it runs."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._by_resource: dict[object, dict[str, Node]] = {}
        self._with_hint: dict[str, list[dict[str, Node]]] = {name: [] for name in _NAMES}

    def note(self, resource: object, call: PythonCall) -> None:
        hints = self._by_resource.setdefault(resource, {})
        for name in _NAMES:
            if call.keywords.get(name, NONE).data is not None:
                hints[name] = to_node(call.keywords[name], call.expr, name)
                self._with_hint[name].append(hints)

    def note_for_any(self, call: PythonCall) -> None:
        """Hints for resources that cannot be told apart, so they may replace any earlier one."""
        for name in _NAMES:
            if call.keywords.get(name, NONE).data is None:
                continue
            for hints in self._with_hint[name]:
                hints.pop(name, None)
            self._with_hint[name] = []
        self.note(call.expr, call)

    def in_force(self) -> Iterator[Mapping[str, Node]]:
        """The hints of each resource that is used."""
        if "apply_hints" in self._runtime.unknown_methods:
            return
        for resource, hints in self._by_resource.items():
            if not isinstance(resource, ProjectFunction) or resource.was_called:
                yield hints
