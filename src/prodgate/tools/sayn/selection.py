"""`default_run`: which tasks a plain `sayn run` takes."""

import re
from collections.abc import Iterator, Sequence

from prodgate.model import Cause, Fact, Ignored, Mismatch, Node, Reference
from prodgate.tools.sayn.tasks import Task

_ARGUMENT = re.compile(r"(-t|--tasks|-x|--exclude|-u|--upstream-prod)((?: +[a-z][\w:]*)*)")
_KEYS = {"-t": "include", "--tasks": "include", "-x": "exclude", "--exclude": "exclude"}


def parse_default_run(default_run: Node) -> Node:
    if default_run.unseen:
        return default_run
    selectors: dict[str, set[str]] = {"include": set(), "exclude": set()}
    arguments = _ARGUMENT.findall(default_run.text)
    for flag, names in arguments:
        if flag in _KEYS:
            selectors[_KEYS[flag]].update(names.split(" ")[1:])
    upstream_prod = any(flag not in _KEYS for flag, _ in arguments)
    parsed = {key: sorted(names) for key, names in selectors.items()}
    return Node.from_data({**parsed, "upstream_prod": upstream_prod}, default_run.origin)


class Selection:
    def __init__(self, default_run: Node) -> None:
        self.origin = default_run.origin
        self.include = {item.text for item in default_run.at("include").items}
        self.exclude = {item.text for item in default_run.at("exclude").items}

    def takes(self, task: Task) -> bool:
        is_included = not self.include or not self.include.isdisjoint(task.selectors())
        return is_included and self.exclude.isdisjoint(task.selectors())

    def facts(self, tasks: Sequence[Task] | None) -> Iterator[Fact]:
        """`tasks` is None if they, or their tags, are not all known."""
        selectors = self.include | self.exclude
        if "" in selectors:
            yield Mismatch(
                self.origin,
                "written with one space before each selector",
                "delete the extra spaces",
            )
        elif self.include & self.exclude:
            yield Mismatch(
                self.origin, "free of selectors that are both included and excluded", "delete one"
            )
        elif selectors and tasks is not None:
            known = {selector for task in tasks for selector in task.selectors()}
            fix = "name a task, `group:` or `tag:` that exists"
            yield from (
                Reference("task selector", name, self.origin, known, fix)
                for name in sorted(selectors)
            )
            if selectors <= known and not any(map(self.takes, tasks)):
                reason = "`default_run` leaves it no task"
                yield Ignored(
                    "`sayn run`", self.origin, reason, "exclude fewer tasks", Cause.PROBABLE
                )
