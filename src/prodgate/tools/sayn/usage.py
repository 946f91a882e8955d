"""What a project's tasks make of the values of a profile."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from prodgate.model import Fact, Node, Setting
from prodgate.secrets import find_secret
from prodgate.tools.protocol import ProfileRequest
from prodgate.tools.sayn.command import SaynCommand
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.selection import select_tasks
from prodgate.tools.sayn.task_analysis import AnalysedTask, TaskAnalyser, template_names
from prodgate.tools.sayn.tasks import find_tasks


class TaskUsage(NamedTuple):
    """The credentials that a project's tasks use, and what was learnt of the tasks."""

    facts: Sequence[Fact]
    used: Collection[str]  # by the selected tasks
    written: Collection[str]  # by any task
    is_narrowed: bool  # selectors chose the tasks, so that no other credential is used
    shows_every_use: bool  # there are tasks, all are known, and none is written in Python
    has_tasks: bool


def task_usage(
    layout: SaynLayout, values: Node, command: SaynCommand, request: ProfileRequest
) -> TaskUsage:
    found = find_tasks(layout, template_names(values, full_load=command.full_load))
    analyser = TaskAnalyser(
        layout, values, full_load=command.full_load, with_tests=command.with_tests
    )
    analysed = [analyser.analyse(task) for task in found.tasks]
    facts = list(found.facts)
    for task in analysed:
        facts += task.facts
    facts += _parameters_in_use(layout, values, analysed)

    has_project = layout.project_path is not None
    runnable = [task for task in analysed if task.definition.kind != "test" or command.with_tests]
    has_unknown_tags = any(task.has_unknown_tags for task in analysed)
    complete = has_project and found.complete and not has_unknown_tags
    selected = select_tasks(runnable, values.at("default_run"), command, complete=complete)
    running = [task.definition for task in selected.tasks if not command.has_unseen_arguments]
    if any(task.script for task in found.tasks):
        # This loads the interpreter, which a project of SQL never needs.
        from prodgate.tools.sayn.task_code import task_code_facts

        facts += task_code_facts(layout, request, values, found.tasks, running)
    used: set[str] = set()
    for task in selected.tasks:
        used.update(task.credentials)
    written = {values.at("default_db").text, *filter(None, (task.writes_to for task in runnable))}
    if not runnable:
        written.update(values.at("credentials").table)
    is_plain = complete and bool(runnable) and not any(task.script for task in found.tasks)
    return TaskUsage(
        [*facts, *selected.facts],
        used,
        written,
        selected.is_narrowed,
        is_plain,
        bool(found.tasks) or not found.complete,
    )


def _parameters_in_use(
    layout: SaynLayout, values: Node, tasks: Sequence[AnalysedTask]
) -> Iterator[Setting]:
    """The parameters that a template reads or a profile sets, and those that may be read."""
    names_read: set[str] = set()
    for task in tasks:
        names_read.update(task.names_read)
    # Python may read any parameter, and without tasks nothing tells which ones matter.
    any_may_be_read = bool(layout.files.scripts) or not tasks
    for name, node in values.at("parameters").table.items():
        is_used = name in names_read or node.overrode is not None
        for path, leaf in node.leaves(("parameters", name)):
            # A guess that a value is used must not outrank the certainty that it holds a secret.
            if is_used or (any_may_be_read and not find_secret(path, leaf.text)):
                yield Setting(path, leaf)
