"""Finds the runs of a scratch repository, and writes small workflows for it."""

import textwrap

from prodgate.deployments import find_runs
from prodgate.model import Fault, Unseen
from prodgate.workspace import Snapshot, View
from tests.projects import INSTALL

WORKFLOW = ".github/workflows/daily.yml"
DECLARED = Unseen.DECLARED
COMPUTED = Unseen.COMPUTED


def deployments(scratch, files, searched=()):
    scratch.write({"load.py": "", **files})
    snapshot = Snapshot(str(scratch.root), View.DEFAULT, [".dlt"])
    try:
        return find_runs(snapshot, ["dbt", "sayn"], searched)
    finally:
        snapshot.close()


def runs(scratch, files):
    return deployments(scratch, files).runs


def only_run(scratch, files):
    (run,) = runs(scratch, files)
    return run


def obstacles(scratch, files):
    return [computed.detail for computed in deployments(scratch, files).unreadable]


def workflow(steps, job="", top="on: schedule", runner="ubuntu-latest"):
    """One job, called `load`. Each argument is YAML without its indentation."""
    if "actions/checkout" not in steps:
        steps = "- uses: actions/checkout@v4\n" + textwrap.dedent(steps).strip("\n")
    lines = [
        textwrap.dedent(top).strip(),
        "jobs:",
        "  load:",
        f"    runs-on: {runner}",
        _indented(job, 4),
        "    steps:",
        _indented(steps, 6),
    ]
    return {WORKFLOW: "\n".join(lines) + "\n"}


def script(text, **options):
    """A workflow whose only step is this shell script."""
    return workflow("- run: |\n" + _indented(text, 4), **options)


def installed_workflow(steps, job="", **options):
    """A workflow whose job first installs packages that are out of sight."""
    return workflow(f"- run: {INSTALL}\n" + textwrap.dedent(steps).strip("\n"), job, **options)


def installed_script(text, **options):
    return script(f"{INSTALL}\n{text}", **options)


def values(run):
    return {name: node.value for name, node in run.variables.items()}


def arguments(run):
    return [node.value for node in run.arguments]


def text_at(origin):
    return origin.source.text[origin.start : origin.end]


def line_at(origin):
    return origin.source.text.split("\n")[origin.source.line_of(origin.start) - 1].strip()


def _indented(text, spaces):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), " " * spaces)


def causes(run):
    return [fact.kind for fact in run.facts if isinstance(fact, Fault)]
