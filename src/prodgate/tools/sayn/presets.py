"""Presets: the properties that tasks share."""

from collections import ChainMap
from collections.abc import Iterator

from prodgate.model import Fact, Fault, Node, Reference
from prodgate.tools.sayn.facts import Referent, SaynFault
from prodgate.tools.sayn.graph import find_cycle


class Presets:
    """The presets of one file. A task file also sees those of project.yaml, its `outer` file."""

    def __init__(self, file: Node, outer: "Presets | None" = None) -> None:
        self._own = dict(file.at("presets").table)
        self._outer: dict[str, Node] = {}
        # A preset whose parent is missing is None.
        self._merged: dict[str, Node | None] = {}
        if outer:
            self._outer = outer._own
            self._merged.update(outer._merged)
        self._parent_names: dict[str, str] = {}
        for name, preset in self._own.items():
            self._merged[name] = preset
            if preset.at("preset").value:
                self._parent_names[name] = _preset_name(preset)
                # The parent's own parent is left out, as SAYN loses it.
                self._merged[name] = _over_preset(preset, self._parent_of(name))

    def apply(self, task: Node) -> Node | None:
        """A task over its preset. None if that is missing or broken."""
        if "preset" not in task.table:
            return task
        return _over_preset(task, self._merged.get(_preset_name(task)))

    def named_by(self, task: Node) -> Iterator[Reference]:
        if "preset" in task.table:
            origin = task.at("preset").origin
            name = _preset_name(task)
            yield Reference("preset", name, origin, self._merged, detail=Referent.PRESET)

    def faults(self) -> Iterator[Fact]:
        """The faults of every preset, since SAYN checks them whether or not a task uses them."""
        links = {}
        for name, parent_name in self._parent_names.items():
            if parent_name != name or name not in self._outer:
                links[name] = [parent_name]
        cycle = find_cycle(links)
        if cycle:
            yield Fault(SaynFault.PRESET_CYCLE, self._own[cycle[0]].at("preset").origin)
            return
        for name, parent_name in self._parent_names.items():
            origin = self._own[name].at("preset").origin
            parent = self._parent_of(name)
            if parent is None:
                visible = self._visible_to(name)
                yield Reference("preset", parent_name, origin, visible, detail=Referent.PRESET)
            elif parent.at("preset").value:
                yield Fault(
                    SaynFault.THIRD_PRESET, origin, [name, parent_name, _preset_name(parent)]
                )

    def _parent_of(self, name: str) -> Node | None:
        return self._visible_to(name).get(self._parent_names[name])

    def _visible_to(self, name: str) -> ChainMap[str, Node]:
        # A preset that names itself means the outer one of that name.
        if self._parent_names[name] == name:
            return ChainMap(self._outer)
        return ChainMap(self._own, self._outer)


def _preset_name(task: Node) -> str:
    return str(task.at("preset").to_python())


def _over_preset(properties: Node, preset: Node | None) -> Node | None:
    if preset is None:
        return None
    return _merge(properties, preset)


def _merge(stronger: Node, weaker: Node | None) -> Node:
    """Two values as SAYN combines them: maps merge, and lists are joined."""
    if weaker and isinstance(stronger.value, dict):
        merged = dict(weaker.table)
        for key, child in stronger.table.items():
            merged[key] = _merge(child, weaker.table.get(key))
        return stronger._replace(value=merged)
    if weaker and isinstance(stronger.value, list):
        return stronger._replace(value=weaker.items + stronger.items)
    return stronger
