"""Finds the code that a worker of Dagster is told to load."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.analysis.python import find_module
from prodgate.arguments import OptionTable, RunArguments, declare
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.starts import python_path
from prodgate.deployments.facts import Cause, Obstacle
from prodgate.deployments.orchestrators.workers import Rank, Worker, without_laptop_values
from prodgate.deployments.process import Process
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Fault, Node, Origin, is_development_name, is_production_name
from prodgate.workspace import Snapshot

OPTIONS = OptionTable(
    declare(
        values="-m|--module-name -f|--python-file --package-name -d|--working-directory "
        "-w|--workspace -h|--host -p|--port -a|--attribute --select --assets -j|--job"
    )
)
_DEFINES = r"\bDefinitions\b[.(]|@(?:\w+\.)?(?:definitions|repository)\b"


class Location(NamedTuple):
    """A file or a folder of definitions, and a worker that loads it."""

    path: str
    worker: Worker
    folders: Sequence[str] = ()  # those on its import path
    selection: Sequence[str] = ()  # the names that a launch asks for
    missing_at: Origin | None = None  # where it is named, if it is gone


def locations_of(worker: Worker, arguments: Sequence[Node]) -> Iterator[Location]:
    """The code that a command's options name, or else the files in its folder."""
    _load_dotenv(worker)
    options = RunArguments(arguments, OPTIONS)
    folder = (options.last("--working-directory") or Node("")).text
    names = options.values("--module-name", "--python-file", "--package-name")
    entries = [(name, folder) for name in names]
    if not entries:
        workspace = options.last("--workspace") or Node("workspace.yaml")
        entries = _entries_of_files(worker.process, workspace.text)
    for name, folder in entries:
        yield from locate(worker, name, folder)


def locate(worker: Worker, name: Node, folder: str) -> Iterator[Location]:
    """A module or a file. `folder` is its `working_directory`, which extends the import path."""
    process, files = worker.process, worker.process.files
    repository = worker.platforms.repository
    folders = python_path(process)
    for one in (folder or ".", "."):
        found = files.find_folder(process.absolute(one) or "/")
        if found is not None:
            folders += [found, join_path(found, "src")]
    path, is_own = _find_code(worker, name.text, folders)
    if path is not None:
        worker.supply_code(path)
        if path.endswith("defs/__init__.py") and not has_definitions(files.snapshot, path):
            path = posixpath.dirname(path)
        yield Location(path, worker, folders)
    elif is_own and worker.is_blamed:
        yield Location(name.text, worker, missing_at=name.origin)
    elif worker.rank is not Rank.UNSEEN:
        repository.cannot_follow(name.origin, Obstacle.MISSING_FILE)


def has_definitions(snapshot: Snapshot, path: str) -> bool:
    return re.search(_DEFINES, snapshot.peek(path) or "") is not None


def _find_code(worker: Worker, name: str, folders: Sequence[str]) -> tuple[str | None, bool]:
    """Its file, and whether it should be in this repository. Other code may be installed."""
    machine = worker.process.machine
    scripts = machine.repository.deployment_files["dagster"]
    if name.endswith(".py"):
        path = worker.process.find_file(name)
        if path or not machine.has_unseen_files:
            return path, True
        endings = [posixpath.normpath(name).lstrip("./").split("/", 1)[-1]]
        package = posixpath.basename(posixpath.dirname(name))
    else:
        path = find_module(name, folders, machine.files.snapshot.has)
        endings = [name.replace(".", "/") + ending for ending in (".py", "/__init__.py")]
        package = name.rpartition(".")[0].partition(".")[0]
    # An installed package may lie anywhere in the repository.
    for ending in endings:
        path = path or next((one for one in scripts if f"/{one}".endswith(f"/{ending}")), None)
    return path, any(package in one.split("/") for one in scripts)


def _load_dotenv(worker: Worker) -> None:
    """Dagster loads the `.env` of its folder, over the variables that are set."""
    process = worker.process
    if not process.files.has_file(process.absolute(".env") or "/"):
        return
    path = Text.plain(".env").placed_at(worker.origin)
    variables = load_env_file(process, path, Format.DOTENV)
    if not worker.knows_folder:
        variables = without_laptop_values(variables) | process.variables
    for name, new in variables.items():
        old = process.variables.get(name, new)
        if is_development_name(new.text.value) and is_production_name(old.text.value):
            process.facts = [*process.facts, Fault(Cause.DOTENV_WINS, new.origin, [name])]
    process.variables |= variables


def _entries_of_files(process: Process, workspace: str) -> list[tuple[Node, str]]:
    """Each name with its folder. The code of a workspace's `grpc_server` runs on that server."""
    items = _read(process, workspace, Format.YAML).at("load_from").items
    if not items:
        return [(module, "") for module in _project_modules(process)]
    entries = []
    folder = posixpath.dirname(workspace)
    for kind, node in (pair for item in items for pair in item.table.items()):
        name = node.get("module_name") or node.get("package_name") or node.get("relative_path")
        name = name or node
        if kind == "python_file":
            name = name._replace(value=join_path(folder, name.text))
        if kind.startswith("python_"):
            entries.append((name, join_path(folder, node.at("working_directory").text)))
    return entries


def _project_modules(process: Process) -> Iterator[Node]:
    tool = _read(process, "pyproject.toml", Format.TOML).at("tool")
    project = tool.get("dg", "project") or _read(process, "dg.toml", Format.TOML).at("project")
    module = project.get("code_location_target_module") or tool.get("dagster", "module_name")
    root = project.get("root_module")
    if module is None and root:
        module = root._replace(value=f"{root.text}.definitions")
    modules = [module, *(one.get("name") for one in tool.at("dagster", "modules").items)]
    return filter(None, modules)


def _read(process: Process, path: str, form: Format) -> Node:
    source = process.find_file(path)
    document = source and process.machine.repository.read_deployment(source, form)
    if not document or document.root is None:
        return Node(None)
    return document.root
