"""`prodgate init`: writes the configuration, the hook and the workflow, or says what to add to those that exist."""

import json
import os
import posixpath
import re
import shlex
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from prodgate.engine.config import FILE_NAME, Config
from prodgate.engine.project import OpenProject
from prodgate.engine.session import Request, jobs_for
from prodgate.model import Need, Profile, State, printable, toml_key
from prodgate.reports.style import escape_ci_commands
from prodgate.secrets import mask_text
from prodgate.terminal import write_whole
from prodgate.workspace import Snapshot, View

_HOOK_FILE = ".pre-commit-config.yaml"
_WORKFLOW_FILE = ".github/workflows/prodgate.yml"

_PREAMBLE, _HOOK, _WORKFLOW = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("preamble.toml", "hook.yaml", "workflow.yml")
)

# A project's files may ask for any text at all, and a `*` in it would vouch for other variables.
_VARIABLE_NAME = re.compile(r"[\w.:/-]+")

# Variables' names, by profile.
_Needs = dict[str, set[str]]


class _File(NamedTuple):
    """`additions` is what the file lacks, should it exist: each a place in it, with the lines that go there."""

    path: str
    text: str
    additions: Sequence[tuple[str, str]]


def scaffold() -> str:
    """Set up the whole repository around the working folder, since that is what its hook checks."""
    with jobs_for(Request([Snapshot.root_for(os.getcwd())], view=View.CLONE)) as jobs:
        projects = [OpenProject(job) for job in jobs]
        snapshot = projects[0].snapshot
        configs = list(_configs(projects))
        files = [*configs, _hook(snapshot), _workflow(snapshot)]
        outcomes = [_write(snapshot, file) for file in files]
        steps = _next_steps(
            projects, [file.path for file in files], any(file.additions for file in configs)
        )
        listed = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    lines = f"{''.join(outcomes).rstrip()}\n\nNext:\n{listed}".split("\n")
    return escape_ci_commands("\n".join(map(printable, lines)))


def _configs(projects: Sequence[OpenProject]) -> Iterator[_File]:
    """Each configuration that is in use, and one new one for all the projects that have none."""
    by_path: dict[str | None, list[OpenProject]] = {}
    for project in projects:
        document = project.config.document
        by_path.setdefault(document.source.path if document else None, []).append(project)
    for path, served in by_path.items():
        config, needs = served[0].config, _needs(served)
        folder = posixpath.commonpath([project.project_files.root for project in served])
        tables = (f"\n{_header(config, name)}\n{_provides(names)}" for name, names in needs.items())
        additions = [_addition(config, name, names) for name, names in needs.items() if names]
        yield _File(
            path or posixpath.join(folder, FILE_NAME), _PREAMBLE + "".join(tables), additions
        )


def _needs(projects: Iterable[OpenProject]) -> _Needs:
    """What production lacks, under the name of the table that declares for it."""
    needs: _Needs = {}
    for project in projects:
        for profile in project.checked:
            if profile.production:
                key = project.config.profile(profile.name, project.profile_list.defined).origin.key
                needs.setdefault(str(key[-1]) if key else profile.name, set()).update(
                    _missing(profile)
                )
    return needs


def _missing(profile: Profile) -> list[str]:
    names = (
        name
        for need in profile.facts(Need)
        if need.state is State.MISSING
        for name in need.variables
    )
    return [name for name in names if _VARIABLE_NAME.fullmatch(name) and mask_text(name) == name]


def _header(config: Config, profile: str) -> str:
    return (
        f"[{'.'.join(toml_key(str(key)) for key in (*config.root.origin.key, 'profile', profile))}]"
    )


def _provides(names: Iterable[str]) -> str:
    lines = "".join(f"    {json.dumps(name, ensure_ascii=False)},\n" for name in sorted(names))
    return f"provides = [\n{lines}]\n" if lines else "provides = []\n"


def _addition(config: Config, profile: str, names: set[str]) -> tuple[str, str]:
    if (table := config.root.get("profile", profile)) is None:
        return "At its end, add", f"{_header(config, profile)}\n{_provides(names)}"
    declared = {name.text for name in table.at("provides").items}
    return f"Under {_header(config, profile)}, set", mask_text(_provides(declared | names))


def _hook(snapshot: Snapshot) -> _File:
    present = snapshot.peek(_HOOK_FILE) or ""
    item = re.search(r"(?m)^( *)- +repo:", present)
    addition = ("Under `repos:`, add", textwrap.indent(_HOOK, item[1] if item else "  "))
    has_hook = re.search(r"(?m)^[^#\n]*\bid: *[\"']?prodgate\b", present)
    return _File(
        _HOOK_FILE, f"repos:\n{textwrap.indent(_HOOK, '  ')}", [] if has_hook else [addition]
    )


def _workflow(snapshot: Snapshot) -> _File:
    runs_prodgate = re.search(
        r"prodgate validate|uses:.*prodgate", snapshot.peek(_WORKFLOW_FILE) or ""
    )
    return _File(_WORKFLOW_FILE, _WORKFLOW, [] if runs_prodgate else [("Make it say", _WORKFLOW)])


def _write(snapshot: Snapshot, file: _File) -> str:
    path, shown = Path(snapshot.root, file.path), _shown(snapshot, file.path)
    if os.path.lexists(path):
        advice = "".join(f"{place}:\n\n{lines}\n" for place, lines in file.additions)
        return f"Kept {shown}.\n{advice}" if advice else f"Kept {shown}: there is nothing to add.\n"
    if path.parent.resolve() != path.parent:
        return f"Did not write {shown} through a link.\nIt should say:\n\n{file.text}\n"
    write_whole(path, file.text)
    return f"Wrote {shown}.\n"


def _next_steps(
    projects: Sequence[OpenProject], paths: Sequence[str], declares: bool
) -> Iterator[str]:
    if declares:
        yield "Check that production really sets each variable under `provides`."
    yield _step(
        "Stage the files, as the hook sees only what is staged:", *_staging(projects, paths)
    )
    yield _step("Run the check, and fix what it finds:", "prodgate validate --committed")
    yield _step(
        "Install the hook. It needs pre-commit, and prodgate on your PATH:", "pre-commit install"
    )
    yield (
        "On GitHub, set the repository variable PRODGATE_SOURCE to what the workflow\n"
        "   should `pip install`: a git URL or ./path of your copy of prodgate."
    )


def _step(text: str, *commands: str) -> str:
    return text + "".join(f"\n     {command}" for command in commands)


def _staging(projects: Sequence[OpenProject], paths: Sequence[str]) -> Iterator[str]:
    """The commands that stage our files, and each project of which git tracks nothing yet."""
    snapshot = projects[0].snapshot
    if not snapshot.in_git:
        yield "git init"
    untracked = {
        p.project_files.root
        for p in projects
        if snapshot.tracked.keys().isdisjoint(p.project_files.files)
    }
    for path in [*paths, *sorted(untracked)]:
        force = ["--force"] if path in paths and snapshot.ignores(path) else []
        yield shlex.join(["git", "add", *force, "--", _shown(snapshot, path)])


def _shown(snapshot: Snapshot, path: str) -> str:
    """A path as it is typed in the working folder."""
    return Path(os.path.relpath(os.path.join(snapshot.root, path))).as_posix()
