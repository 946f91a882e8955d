"""Finds Dagster's workers, and follows the definitions that each one loads."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from prodgate.analysis.python import find_module
from prodgate.arguments import OptionTable, RunArguments, declare
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.starts import python_path
from prodgate.deployments.containers.container import Container
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.orchestrators.dagster.definitions import DagsterCode
from prodgate.deployments.orchestrators.tasks import missing_run, report_unread
from prodgate.deployments.orchestrators.workers import (
    Rank,
    Worker,
    best,
    chart_values,
    env_entries,
    env_entry,
    hosted_worker,
    new_container,
    path_on,
    process_of,
    servers,
    supply_code,
    unseen_worker,
    without_laptop_values,
    worker_of,
)
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.process import Job, Process, Variable
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Node, Run, Unknown
from prodgate.workspace import ancestors

_SERVES = r"api grpc|code-server start|(?:^| )dev\b|^run\b"
_LAUNCHES = r"^(?:asset materialize|job execute|launch)\b"
_OPTIONS = OptionTable(
    declare(
        values="-m|--module-name -f|--python-file --package-name -d|--working-directory "
        "-w|--workspace -h|--host -p|--port -a|--attribute --select --assets -j|--job"
    )
)
_STARTS_TASK = r"@(?:\w+\.)?(?:dbt|dlt)_assets\b|\.cli\(|\bdlt\.pipeline\("
_DEFINES = r"\bDefinitions\b[.(]|@(?:\w+\.)?(?:definitions|repository)\b"
_MOST_IMAGES = 20


class _Entry(NamedTuple):
    """The code that a location names. Paths are as its worker sees them."""

    name: Node  # of a module or a file
    folder: str = ""  # its `working_directory`, which only extends the import path


class _Location(NamedTuple):
    """A file or a folder of definitions, and a worker that loads it."""

    path: str
    worker: Worker
    folders: Sequence[str]
    selection: Sequence[str] = ()


def dagster_runs(platforms: Platforms, paths: Sequence[str]) -> list[Run]:
    scripts = [path for path in paths if path.endswith(".py")]
    others = [path for path in paths if not path.endswith(".py")]
    finder = _Finder(platforms, scripts)
    launches = list(finder.launches())
    served = [*finder.started(others), *finder.in_charts(others), *finder.hosted(others)]
    taken = {one.path for one in served}
    taken |= {one.path for one in launches if one.worker.process.job.production}
    if not taken and not finder.missing:
        served = finder.unseen()
    chosen = list(launches)
    for location in served:
        workers = best([one.worker for one in served if one.path == location.path])
        if location.worker in workers:
            chosen.append(location)
    runs = list(finder.missing)
    unread = set(scripts)
    for path, worker, folders, selection in chosen:
        load = partial(DagsterCode.load, path=path, folders=folders, selection=selection)
        code = DagsterCode.follow(platforms, worker, load)
        runs += code.runs
        unread -= code.runtime.importer.modules.keys()
    if not finder.missing:
        report_unread(platforms, sorted(unread), _STARTS_TASK)
    return runs


class _Finder:
    """Finds the code locations of a repository."""

    def __init__(self, platforms: Platforms, scripts: Sequence[str]) -> None:
        self.platforms = platforms
        self.repository = platforms.repository
        self.snapshot = platforms.repository.snapshot
        self.scripts = scripts
        self.missing: list[Run] = []  # the servers whose code is gone

    def launches(self) -> Iterator[_Location]:
        """The commands that run assets at once, and so keep their own job."""
        for run, words in servers(self.platforms, "dagster", "dg"):
            if re.search(_LAUNCHES, words):
                process = process_of(run)
                options = RunArguments(run.arguments, _OPTIONS)
                asked = options.last("--select", "--assets", "--job") or Node("*")
                if asked.text != "*":
                    why = "this command may leave the asset out"
                    process.doubt(asked.origin, why, Unknown.VARIABLES, Unknown.REACH)
                selection = re.findall(r"\w+", asked.text)
                for found in self._of_command(
                    Worker(process, run.origin, Rank.IMAGE), run.arguments
                ):
                    yield found._replace(selection=selection)

    def started(self, paths: Sequence[str]) -> Iterator[_Location]:
        for run, words in servers(self.platforms, "dagster", "dg", "dagster-daemon"):
            if re.search(_SERVES, words):
                worker = worker_of(run)
                if re.search(r"(?:^| )dev\b", words):
                    worker.process.variables["DAGSTER_IS_DEV_CLI"] = Variable(Text.plain("1"))
                found = list(self._of_command(worker, run.arguments))
                for path in paths:
                    if found and posixpath.basename(path) == "dagster.yaml":
                        self._apply_launcher(worker, path)
                yield from found

    def _apply_launcher(self, worker: Worker, path: str) -> None:
        """With Docker's launcher, a run has only its image's variables and the listed ones."""
        launcher = (self.repository.read_yaml(path) or Node(None)).at("run_launcher")
        process, kind = worker.process, launcher.at("class")
        daemons = [run for run, _ in servers(self.platforms, "dagster-daemon")]
        daemons = [run for run in daemons if worker_of(run).rank is worker.rank]
        is_used = any(path_on(process_of(run), path) for run in daemons)
        if kind.text in ("", "DefaultRunLauncher"):
            return
        if kind.text != "DockerRunLauncher" or not is_used or len(launcher.at("config").table) > 2:
            process.doubt(kind.origin, "this launcher may give a run more", Unknown.VARIABLES)
        if kind.text != "DockerRunLauncher" or not is_used:
            return
        daemon = worker_of(daemons[0]).process
        process.doubts = daemon.doubts | process.doubts
        dockerfiles = self.repository.deployment_files["dockerfile"]
        variables = {
            name: one for name, one in process.variables.items() if one.origin.path in dockerfiles
        }
        for item in launcher.at("config", "env_vars").items:
            name, value = Text.of_node(item).partition("=")
            if value is not None:
                variables[name.value] = Variable.assigned(name, value)
            elif name.value in daemon.variables:
                variables[name.value] = daemon.variables[name.value]
        process.variables = variables

    def in_charts(self, paths: Sequence[str]) -> Iterator[_Location]:
        for path, root in chart_values(self.platforms, paths, lambda one: bool(_deployments(one))):
            for node in _deployments(root):
                sources = [
                    Node({"secretRef": one}, one.origin) for one in node.at("envSecrets").items
                ]
                for one in node.at("envConfigMaps").items:
                    sources.append(Node({"configMapRef": one}, one.origin))
                env = env_entries(node.at("env"))
                container = new_container(
                    self.platforms, Job(path), node.origin, env=env, envFrom=sources
                )
                if node.at("volumeMounts").items:
                    container.doubt(node.origin, "its volumes may hold settings", Unknown.FILES)
                arguments = node.get("dagsterApiGrpcArgs") or node.at("codeServerArgs")
                locate = partial(self._of_command, arguments=arguments.items)
                container.origin = self.platforms.origin_of(path)
                dockerfiles = self.repository.deployment_files["dockerfile"][:_MOST_IMAGES]
                yield from self._in_image(container, dockerfiles, "", "the chart", locate)

    def hosted(self, paths: Sequence[str]) -> Iterator[_Location]:
        """The locations of Dagster+. Only a hybrid one is built from a Dockerfile."""
        for path in paths:
            root = self.repository.read_yaml(path) or Node(None)
            for node in root.at("locations").items:
                container = new_container(
                    self.platforms, Job(path), node.origin, env=list(_hosted_variables(node))
                )
                folder = posixpath.dirname(path)
                if not self.snapshot.has(join_path(folder, "pyproject.toml")):
                    folder = _project_around(self.repository, path)
                folder = join_path(folder, node.at("build", "directory").text)
                dockerfiles = []
                if node.get("image") or node.get("build", "registry"):
                    dockerfiles = list(filter(self.snapshot.has, [join_path(folder, "Dockerfile")]))
                # What the deploying job is given is most likely given to the platform too.
                deploys = servers(self.platforms, "dagster-cloud")
                container.platform_variables = [
                    name for run, _ in deploys for name in run.variables
                ]
                locate = partial(self._of_location, node=node)
                yield from self._in_image(container, dockerfiles, folder, "Dagster+", locate)

    def _of_location(self, worker: Worker, node: Node) -> Iterator[_Location]:
        for name in node.at("code_source").table.values():
            yield from self._located(worker, _Entry(name, node.at("working_directory").text))

    def _in_image(
        self,
        container: Container,
        dockerfiles: Sequence[str],
        folder: str,
        platform: str,
        locate: Callable[[Worker], Iterator[_Location]],
    ) -> list[_Location]:
        """The code on the only image that has it, or else on a worker that is out of sight."""
        origin = container.origin
        process = unseen_worker(self.platforms, origin, folder).process
        process.variables = container.variables
        process.machine.platform_variables += container.platform_variables
        unseen = list(locate(hosted_worker(process, origin, platform)._replace(knows_folder=False)))
        container.entrypoint = [Text.plain("dagster")]
        holders = []
        for image in filter(None, map(self.platforms.images.image_of, dockerfiles)):
            if unseen and all(path_on(image.process, one.path) for one in unseen):
                holders.append(process_of(container.start(image)[-1]))
        if len(holders) == 1:
            return list(locate(hosted_worker(holders[0], origin, platform)))
        return unseen

    def unseen(self) -> list[_Location]:
        """With no worker in sight: what the project's files name, or else what defines anything."""
        found: list[_Location] = []
        for folder in sorted({_project_around(self.repository, path) for path in self.scripts}):
            origin = self.platforms.origin_of(self.scripts[0])
            found += self._of_command(unseen_worker(self.platforms, origin, folder), ())
        if found:
            return list({one.path: one for one in found}.values())
        for path in list(filter(self._defines, self.scripts)) or self.scripts:
            origin = self.platforms.origin_of(path)
            worker = unseen_worker(self.platforms, origin, _project_around(self.repository, path))
            found.append(_Location(path, worker, ()))
        return found

    def _of_command(self, worker: Worker, arguments: Sequence[Node]) -> Iterator[_Location]:
        """The code that a command's options name, or else the files in its folder."""
        process = worker.process
        _load_dotenv(worker)
        options = RunArguments(arguments, _OPTIONS)
        folder = (options.last("--working-directory") or Node("")).text
        entries = [
            _Entry(one, folder)
            for one in options.values("--module-name", "--python-file", "--package-name")
        ]
        if not entries:
            entries += _workspace(
                process, (options.last("--workspace") or Node("workspace.yaml")).text
            )
        for entry in entries or _project_entries(process):
            yield from self._located(worker, entry)

    def _located(self, worker: Worker, entry: _Entry) -> Iterator[_Location]:
        process, files = worker.process, worker.process.machine.files
        folders = python_path(process)
        for name in (entry.folder or ".", "."):
            found = files.find_folder(process.absolute(name) or "/")
            if found is not None:
                folders += [found, join_path(found, "src")]
        named = entry.name.text
        if named.endswith(".py"):
            path = files.find_file(process.absolute(named) or "/")
            endings = [posixpath.normpath(named).lstrip("./").split("/", 1)[-1]]
        else:
            path = find_module(named, folders, self.snapshot.has)
            endings = [named.replace(".", "/") + ending for ending in (".py", "/__init__.py")]
        # An installed package may lie anywhere in the repository.
        for ending in endings:
            path = path or next(
                (one for one in self.scripts if f"/{one}".endswith(f"/{ending}")), None
            )
        if path is None:
            self._note_missing(worker, entry.name, folders)
            return
        supply_code(worker, path)
        if path.endswith("defs/__init__.py") and not self._defines(path):
            yield _Location(posixpath.dirname(path), worker, folders)
        else:
            yield _Location(path, worker, folders)

    def _defines(self, path: str) -> bool:
        return bool(re.search(_DEFINES, self.snapshot.peek(path) or ""))

    def _note_missing(self, worker: Worker, name: Node, folders: Sequence[str]) -> None:
        """A module of another package may be installed, and so is not known to be gone."""
        package = find_module(name.text.partition(".")[0], folders, self.snapshot.has)
        is_own = name.text.endswith(".py") or package is not None
        if is_own and worker.is_blamed and not worker.process.machine.has_unseen_files:
            self.missing.append(missing_run(worker, name.origin, name.text))
        elif worker.rank is not Rank.UNSEEN:
            self.repository.cannot_follow(name.origin, Obstacle.MISSING_FILE)


def _project_around(repository: RepositoryScan, path: str) -> str:
    for folder in ancestors(posixpath.dirname(path)):
        if {"pyproject.toml", "workspace.yaml"} & repository.snapshot.names(folder):
            return folder
    return ""


def _load_dotenv(worker: Worker) -> None:
    """Dagster loads the `.env` of its folder, over the variables that are set."""
    process = worker.process
    if process.machine.files.has_file(process.absolute(".env") or "/"):
        path = Text.plain(".env").placed_at(worker.origin)
        variables = load_env_file(process, path, Format.DOTENV)
        if not worker.knows_folder:
            variables = without_laptop_values(variables) | process.variables
        process.variables |= variables


def _read(process: Process, path: str, form: Format) -> Node:
    source = process.machine.files.find_file(process.absolute(path) or "/")
    if source is None:
        return Node(None)
    document = process.machine.repository.read_deployment(source, form)
    if document is None or document.root is None:
        return Node(None)
    return document.root


def _workspace(process: Process, path: str) -> Iterator[_Entry]:
    folder = posixpath.dirname(path)
    for item in _read(process, path, Format.YAML).at("load_from").items:
        for kind, node in item.table.items():
            directory = join_path(folder, node.at("working_directory").text)
            name = node.get("module_name") or node.get("package_name") or node.get("relative_path")
            name = name or node
            if kind == "python_file":
                yield _Entry(name._replace(value=join_path(folder, name.text)), directory)
            elif kind.startswith("python_"):
                yield _Entry(name, directory)


def _project_entries(process: Process) -> Iterator[_Entry]:
    tool = _read(process, "pyproject.toml", Format.TOML).at("tool")
    project = tool.get("dg", "project") or _read(process, "dg.toml", Format.TOML).at("project")
    module = project.get("code_location_target_module") or tool.get("dagster", "module_name")
    root = project.get("root_module")
    if module is None and root:
        module = root._replace(value=f"{root.text}.definitions")
    modules = [module, *(one.get("name") for one in tool.at("dagster", "modules").items)]
    for one in filter(None, modules):
        yield _Entry(one)


def _deployments(root: Node) -> list[Node]:
    values = root.get("dagster") or root
    values = values.get("dagster-user-deployments") or values
    return [node for node in values.at("deployments").items if node.get("image")]


def _hosted_variables(location: Node) -> Iterator[Node]:
    for context in location.at("container_context").table.values():
        for item in context.at("env_vars").items:
            name, equals, value = item.text.partition("=")
            if equals:
                yield env_entry(Node(name, item.origin), Node(value, item.origin))
            else:
                yield env_entry(Node(name, item.origin))
        yield from context.at("env").items
        yield from context.at("run_k8s_config", "container_config", "env").items
        yield from (env_entry(secret.at("name")) for secret in context.at("secrets").items)
