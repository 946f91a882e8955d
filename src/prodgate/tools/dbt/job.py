"""Finds what a job fails to provide for dbt: packages, git, a key file and an earlier state."""

import posixpath
from collections.abc import Iterator

from prodgate.analysis.jinja import has_jinja
from prodgate.model import Fault, Node, Run, Unknown
from prodgate.tools.dbt.command import (
    Command,
    is_literal,
    project_folder,
    project_option,
    read_command,
)
from prodgate.tools.dbt.detect import NAME, PROJECT_FILE
from prodgate.tools.dbt.facts import Flaw
from prodgate.tools.dbt.invocation import Invocation
from prodgate.tools.dbt.names.selectors import Criterion
from prodgate.tools.dbt.provided import is_absent, lacks_git, path_for
from prodgate.tools.dbt.usage import usage_fault
from prodgate.tools.dbt.variables import is_on
from prodgate.workspace import ancestors

_DEFERRING = ("build", "compile", "run", "seed", "snapshot", "test")


def setup_faults(invocation: Invocation, run: Run) -> Iterator[Fault]:
    """The faults of the commands that prepare a run, such as `dbt deps`, or of their absence."""
    project = invocation.project
    is_settled = False  # whether the packages are installed, or their absence is reported
    is_cleaned = False
    for earlier in reversed(run.earlier_runs()):
        command = None
        if earlier.program == NAME:
            command = read_command(earlier)
        if command is None:
            continue
        is_own = _is_for(project.root, earlier)
        if command.connects and command.reads_project and is_own:
            # That run reports the commands before it.
            is_settled = is_settled or not is_cleaned
            break
        faults = list(_offline_faults(invocation, earlier, command))
        yield from faults
        if command.name == "clean" and is_own and not is_settled:
            is_cleaned = is_cleaned or _cleans_packages(invocation)
        if command.name == "deps" and not is_cleaned:
            is_settled = is_settled or is_own or bool(faults)
    if not is_settled and project.package_entries and invocation.version.is_known:
        yield from _missing_packages(invocation, run, is_cleaned=is_cleaned)


def _is_for(root: str, run: Run) -> bool:
    folder = project_folder(run)
    return folder is None or root in ancestors(folder)


def _cleans_packages(invocation: Invocation) -> bool:
    project = invocation.project
    targets = project.written.at("clean-targets").items
    return project.packages_folder in [project.files.path(target.text) for target in targets]


def _offline_faults(invocation: Invocation, run: Run, command: Command) -> Iterator[Fault]:
    if command.connects:
        return
    fault = usage_fault(run, command, invocation.version)
    if fault is None and command.name == "deps":
        fault = _deps_fault(invocation, run)
    if fault is not None:
        yield fault._replace(is_harmless=run.may_fail)


def _deps_fault(invocation: Invocation, run: Run) -> Fault | None:
    project = invocation.project
    option = project_option(run)
    paths = [posixpath.join("../" * count, PROJECT_FILE) for count in range(6)]
    if option is not None:
        paths = [posixpath.join(option.text, PROJECT_FILE)]
    if (option is None or is_literal(option)) and all(is_absent(run, path) for path in paths):
        return Fault(Flaw.NO_PROJECT_YET, run.origin, ["deps", project.root or "."])
    for entry in project.package_entries:
        address = entry.get("git") or entry.get("private")
        if address and _is_for(project.root, run) and lacks_git(run):
            return Fault(Flaw.NO_GIT, run.origin, [run.base_image], related=address.origin)
    return None


def _missing_packages(invocation: Invocation, run: Run, *, is_cleaned: bool) -> Iterator[Fault]:
    project = invocation.project
    folder = project.packages_folder
    if has_jinja(folder) or folder.startswith("/") or run.doubts.about(Unknown.COMMAND):
        return
    if not is_cleaned:
        is_there = any(map(invocation.files.has, invocation.files.snapshot.files_below(folder)))
        path = path_for(run, posixpath.join(folder, "package", PROJECT_FILE))
        # Whatever installs dbt out of sight most likely installs its packages too.
        if is_there or not run.installs or run.doubts.about(Unknown.PACKAGES):
            return
        if path is None or run.may_find(path):
            return
        if any(posixpath.basename(folder) in line for line in run.earlier_commands()):
            return
    yield Fault(Flaw.NO_DEPS, run.origin, doubt=run.doubts.about(Unknown.FILES))


def key_file_faults(run: Run, fields: Node) -> Iterator[Fault]:
    key = fields.at("private_key_path")
    if fields.at("method").value == "service-account":
        key = fields.at("keyfile")
    if is_literal(key) and not key.text.startswith("~") and is_absent(run, key.text):
        yield Fault(Flaw.NO_KEY_FILE, run.origin, [key.text], related=key.origin)


def state_faults(invocation: Invocation, run: Run, criterion: Criterion | None) -> Iterator[Fault]:
    """`criterion` is one of the selection that compares with an earlier run."""
    command = invocation.command
    assert command is not None
    state = invocation.option("state") or invocation.option("artifact-state-path")
    defer = invocation.option("defer") or invocation.option("defer-to-state")
    if criterion is not None:
        need = Node(f"{criterion.method}:{criterion.value}", criterion.origin)
    elif command.name == "clone":
        need = Node("dbt clone", command.word.origin)
    elif command.name in _DEFERRING and defer and is_on(defer):
        need = Node("--defer", defer.origin)
    else:
        return
    if criterion is None:
        state = invocation.option("defer-state") or state
    if state is None and not command.unknown_argument and "--no-defer" not in command.options:
        doubt = run.doubts.about(Unknown.VARIABLES)
        yield Fault(Flaw.NO_STATE, need.origin, [need.text], doubt=doubt)
    elif state is not None and is_literal(state) and not _may_have_written_state(run):
        manifest = posixpath.join(state.text, "manifest.json")
        if run.directory == invocation.project.root and is_absent(run, manifest):
            yield Fault(Flaw.NO_STATE_FOLDER, state.origin, [state.text])


def _may_have_written_state(run: Run) -> bool:
    for earlier in reversed(run.earlier_runs()):
        if not any(argument.text in ("deps", "debug") for argument in earlier.arguments):
            return True
    return False
