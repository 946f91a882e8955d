"""Presets: properties that tasks share."""

from collections import ChainMap
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from prodgate.model import Cause, Fact, Ignored, Mismatch, Node, Reference


class Presets:
    """Those of one file. A task file also sees project.yaml's, as its `outer` ones."""

    def __init__(self, file: Node, outer: "Presets | None" = None) -> None:
        self._own = dict(file.at("presets").table)
        self._outer: dict[str, Node] = outer._own if outer else {}
        self._links = {
            name: _link(preset) for name, preset in self._own.items() if preset.at("preset").value
        }
        self._parents = {
            name: self._visible_to(name).get(link) for name, link in self._links.items()
        }
        # A preset whose parent is missing is None. A parent's own parent is left out, as SAYN loses it.
        merged = {
            name: parent and _over(self._own[name], parent)
            for name, parent in self._parents.items()
        }
        self._merged: dict[str, Node | None] = {
            **(outer._merged if outer else {}),
            **self._own,
            **merged,
        }

    def _visible_to(self, name: str) -> ChainMap[str, Node]:
        """A preset that names itself means the outer one of that name."""
        return (
            ChainMap(self._outer) if self._links[name] == name else ChainMap(self._own, self._outer)
        )

    def apply(self, task: Node) -> Node | None:
        """A task over its preset; None if that is missing or broken."""
        if "preset" not in task.table:
            return task
        preset = self._merged.get(_link(task))
        return preset and _over(task, preset)

    def named_by(self, task: Node) -> Iterator[Reference]:
        if "preset" in task.table:
            yield Reference(
                "preset",
                _link(task),
                task.at("preset").origin,
                self._merged,
                "add it under `presets`",
            )

    def facts(self) -> Iterator[Fact]:
        """SAYN checks every preset, whether or not a task uses it."""
        if looping := self._looping():
            yield Mismatch(
                self._own[looping].at("preset").origin,
                "a preset that does not lead back here",
                "delete it",
            )
            return
        for name, parent in self._parents.items():
            link, origin = self._links[name], self._own[name].at("preset").origin
            if parent is None:
                yield Reference(
                    "preset", link, origin, self._visible_to(name), "add it under `presets`"
                )
            elif parent.at("preset").value:
                reason, fix = (
                    "SAYN follows only one link between presets",
                    f"copy its properties into `{link}`",
                )
                yield Ignored(
                    f"for `{name}`, preset `{_link(parent)}`", origin, reason, fix, Cause.PROBABLE
                )

    def _looping(self) -> str | None:
        inner = {
            name: [link]
            for name, link in self._links.items()
            if link != name or name not in self._outer
        }
        try:
            TopologicalSorter(inner).prepare()
        except CycleError as error:
            return str(error.args[1][0])
        return None


def _link(task: Node) -> str:
    return str(task.at("preset").to_python())


def _over(stronger: Node, weaker: Node | None) -> Node:
    """SAYN merges maps and joins lists."""
    if weaker and isinstance(stronger.value, dict):
        merged = {key: _over(child, weaker.table.get(key)) for key, child in stronger.table.items()}
        return stronger._replace(value={**weaker.table, **merged})
    if weaker and isinstance(stronger.value, list):
        return stronger._replace(value=weaker.items + stronger.items)
    return stronger
