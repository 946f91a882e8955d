"""Which tasks a run takes, by `default_run` and by its command line."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from prodgate.model import Fact, Fault, Node, Reference, some_of
from prodgate.tools.sayn.command import SaynCommand
from prodgate.tools.sayn.facts import Referent, SaynFault
from prodgate.tools.sayn.graph import Graph, find_cycle, reachable, reverse
from prodgate.tools.sayn.task_analysis import AnalysedTask

_ARGUMENT = r"(-t|--tasks|-x|--exclude|-u|--upstream-prod)((?: +[a-z][\w:]*)*)"
_KEYS = {"-t": "include", "--tasks": "include", "-x": "exclude", "--exclude": "exclude"}


class SelectedTasks(NamedTuple):
    """The tasks that a run takes."""

    tasks: Sequence[AnalysedTask]
    is_narrowed: bool  # selectors chose them, and no other task can run
    facts: Sequence[Fact]


def parse_default_run(default_run: Node) -> Node:
    """The text of `default_run` as a table of `include`, `exclude` and `upstream_prod`."""
    if default_run.unseen:
        return default_run
    selectors: dict[str, set[str]] = {"include": set(), "exclude": set()}
    upstream_prod = False
    for flag, names in re.findall(_ARGUMENT, default_run.text):
        if flag in _KEYS:
            # SAYN splits at each space, so that two spaces give an empty selector.
            selectors[_KEYS[flag]].update(names.split(" ")[1:])
        else:
            upstream_prod = True
    parsed = {
        "include": sorted(selectors["include"]),
        "exclude": sorted(selectors["exclude"]),
        "upstream_prod": upstream_prod,
    }
    return Node.from_data(parsed, default_run.origin)


def select_tasks(
    tasks: Sequence[AnalysedTask], default_run: Node, command: SaynCommand, *, complete: bool
) -> SelectedTasks:
    """The selection among some tasks. If they are not `complete`, a name may be another's."""
    graph = _dependencies(tasks)
    facts: list[Fact] = list(_graph_facts(tasks, graph, complete=complete))
    include = [*_of_default_run(default_run, "include"), *command.include]
    exclude = [*_of_default_run(default_run, "exclude"), *command.exclude]
    if not include and not exclude:
        return SelectedTasks(tasks, is_narrowed=False, facts=facts)

    by_selector = _tasks_by_selector(tasks)
    names = set(graph)
    if include:
        names = _matching(include, by_selector, graph)
    names -= _matching(exclude, by_selector, graph)
    selected = [task for task in tasks if task.definition.name in names]

    all_match = complete
    for selector in [*include, *exclude]:
        name = selector.text.strip("+")
        all_match = all_match and name in by_selector
        if complete and name:
            detail = Referent.SELECTOR
            facts.append(Reference("selector", name, selector.origin, by_selector, detail=detail))
    is_known = all_match and not command.has_unseen_arguments
    origin = [*include, *exclude][-1].origin
    empty = [node for node in (*include, *exclude) if not node.text]
    both = {node.text for node in include} & {node.text for node in exclude}
    if empty:
        facts.append(Fault(SaynFault.EMPTY_SELECTOR, empty[0].origin))
    elif both:
        facts.append(Fault(SaynFault.SELECTOR_ON_BOTH_SIDES, origin, sorted(both)))
    elif is_known and not selected:
        facts.append(Fault(SaynFault.NO_TASK_SELECTED, origin))
    return SelectedTasks(selected, is_narrowed=is_known, facts=facts)


def _of_default_run(default_run: Node, key: str) -> list[Node]:
    return [Node(item.text, default_run.origin) for item in default_run.at(key).items]


def _dependencies(tasks: Sequence[AnalysedTask]) -> Graph:
    """Each task's parents, with the tasks that write what it reads."""
    writers: dict[tuple[str, str], list[str]] = {}
    for task in tasks:
        for table in task.outputs:
            writers.setdefault(table, []).append(task.definition.name)
    graph = {}
    for task in tasks:
        parents = [parent.text for parent in task.parents]
        for table in sorted(task.sources):
            parents += writers.get(table, [])
        graph[task.definition.name] = parents
    return graph


def _graph_facts(tasks: Sequence[AnalysedTask], graph: Graph, *, complete: bool) -> Iterator[Fact]:
    cycle = find_cycle(graph)
    for task in tasks:
        if cycle and task.definition.name == cycle[0]:
            kind = SaynFault.TASK_CYCLE
            if len(cycle) == 2:
                kind = SaynFault.TASK_WAITS_FOR_ITSELF
            yield Fault(kind, task.definition.origin, [some_of(cycle)])
        for parent in task.parents:
            if complete and not parent.unseen:
                name = str(parent.to_python())
                yield Reference("task", name, parent.origin, graph, detail=Referent.PARENT_TASK)


def _tasks_by_selector(tasks: Sequence[AnalysedTask]) -> dict[str, list[str]]:
    by_selector: dict[str, list[str]] = {}
    for task in tasks:
        name = task.definition.name
        tags = [f"tag:{tag}" for tag in task.tags]
        for selector in (name, f"group:{task.definition.group}", *tags):
            by_selector.setdefault(selector, []).append(name)
    return by_selector


def _matching(selectors: Collection[Node], by_selector: Graph, graph: Graph) -> set[str]:
    """The tasks that some selectors name. `+task` adds its parents, and `task+` its children."""
    names: set[str] = set()
    for selector in selectors:
        named = by_selector.get(selector.text.strip("+"), ())
        names.update(named)
        if selector.text.startswith("+"):
            names |= reachable(graph, named)
        if selector.text.endswith("+"):
            names |= reachable(reverse(graph), named)
    return names
