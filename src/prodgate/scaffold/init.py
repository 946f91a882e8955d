"""Runs `prodgate init`, and words what it found, what it wrote and what comes next."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from prodgate.engine.production.decision import decide
from prodgate.engine.production.resolving import open_task, resolve_profile
from prodgate.engine.production.situation import situation_of
from prodgate.engine.projects.plan import plan
from prodgate.engine.projects.repository import Request
from prodgate.model import printable
from prodgate.reports.style import escape_ci_commands
from prodgate.scaffold.declarations import SurveyedProject, config_files
from prodgate.scaffold.files import VALIDATE, NewFile, hook_file, render_commands, workflow_file
from prodgate.secrets import mask_text
from prodgate.terminal import write_whole
from prodgate.workspace import Snapshot, View


def scaffold() -> str:
    """Set up the whole repository around the working folder, since that is what its hook checks."""
    with plan(Request([Snapshot.root_for(os.getcwd())], view=View.CLONE)) as tasks:
        snapshot = tasks[0].repository.snapshot
        surveyed = []
        for task in tasks:
            project = open_task(task)
            choices = decide(situation_of(task, project)).choices
            profiles = [resolve_profile(task, project, choice) for choice in choices]
            surveyed.append(SurveyedProject(project, profiles))
        configs = list(config_files(surveyed))
        renderers = render_commands(tasks[0].repository.deployments)
        files = [*configs, hook_file(snapshot), workflow_file(snapshot, renderers)]

        text = _runs_found(surveyed)
        text += "".join(_write(snapshot, file) for file in files).rstrip()
        text += "\n\nNext:\n"
        steps = list(_next_steps(_staging_commands(snapshot, surveyed, files), renderers))
        if any(file.additions for file in configs):
            steps.insert(0, "Check that production really sets each variable under `provides`.")
        for number, step in enumerate(steps, 1):
            text += f"{number}. {step}\n"
    return escape_ci_commands("\n".join(printable(line) for line in text.split("\n")))


def _runs_found(surveyed: Sequence[SurveyedProject]) -> str:
    lines: dict[str, None] = {}
    for _, profiles in surveyed:
        for profile in profiles:
            if profile.run is None:
                continue
            line = f"  {profile.run.name} starts {profile.starts or '.'}"
            if not profile.production:
                line += " (not production)"
            elif not profile.run.complete:
                line += " (not all its variables are in sight)"
            lines[printable(mask_text(line))] = None
    if not lines:
        return ""
    heading = "Found these runs. The variables that they set need no declaration."
    return "\n".join([heading, *lines]) + "\n\n"


def _write(snapshot: Snapshot, file: NewFile) -> str:
    path = Path(snapshot.root, file.path)
    shown = _as_typed(snapshot, file.path)
    if os.path.lexists(path):
        if not file.additions:
            return f"Kept {shown}: there is nothing to add.\n"
        advice = "".join(f"{one.instruction}:\n\n{one.lines}\n" for one in file.additions)
        return f"Kept {shown}.\n{advice}"
    if path.parent.resolve() != path.parent:
        return f"Did not write {shown} through a link.\nIt should say:\n\n{file.text}\n"
    write_whole(path, file.text)
    return f"Wrote {shown}.\n"


def _next_steps(staging: Iterable[str], renderers: Sequence[str]) -> Iterator[str]:
    yield _step("Stage the files, as the hook sees only what is staged:", *staging)
    yield _step("Run the check, and fix what it finds:", VALIDATE)
    if renderers:
        commands = [f"{command} | {VALIDATE} --manifests -" for command in renderers]
        yield _step("Check the rendered jobs too. The workflow does, but not the hook:", *commands)
    yield _step(
        "Install the hook. It needs pre-commit, and prodgate on your PATH:", "pre-commit install"
    )
    yield (
        "On GitHub, set the repository variable PRODGATE_SOURCE to what the workflow\n"
        "   should `pip install`: a git URL or ./path of your copy of prodgate."
    )


def _step(text: str, *commands: str) -> str:
    return text + "".join(f"\n     {command}" for command in commands)


def _staging_commands(
    snapshot: Snapshot, surveyed: Sequence[SurveyedProject], files: Sequence[NewFile]
) -> Iterator[str]:
    """The commands that stage the new files, and each project of which git tracks nothing yet."""
    if not snapshot.in_git:
        yield "git init"
    for file in files:
        command = ["git", "add"]
        if snapshot.ignores(file.path):
            command.append("--force")
        yield shlex.join([*command, "--", _as_typed(snapshot, file.path)])
    untracked = set()
    for project, _ in surveyed:
        if not any(path in snapshot.tracked for path in project.files.files):
            untracked.add(project.root.folder)
    for folder in sorted(untracked):
        yield shlex.join(["git", "add", "--", _as_typed(snapshot, folder)])


def _as_typed(snapshot: Snapshot, path: str) -> str:
    """A path as it is typed in the working folder."""
    return Path(os.path.relpath(snapshot.absolute(path))).as_posix()
