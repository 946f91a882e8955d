"""Finds Prefect's deployments, and follows the flow of each on its worker."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from prodgate.analysis.python import find_module, import_folders
from prodgate.analysis.python.interpreter.values import UNKNOWN, Value, new_dict, new_list
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.image import Build
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.orchestrators.prefect.flows import Deployment, PrefectCode
from prodgate.deployments.orchestrators.tasks import missing_run, report_unread
from prodgate.deployments.orchestrators.workers import (
    REPOSITORY_FOLDER,
    Rank,
    Worker,
    best,
    hosted_worker,
    mount,
    process_of,
    servers,
    supply_code,
    unseen_worker,
    worker_of,
)
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.process import Job, Process, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Node, Run, Unknown, is_development_name
from prodgate.workspace import Snapshot, is_script

_TEMPLATE = r"\{\{.*?\}\}"
_CLONE_FOLDER = r"\{\{\s*[\w-]+\.directory\s*\}\}"


def prefect_runs(platforms: Platforms, paths: Sequence[str]) -> list[Run]:
    scripts = [path for path in paths if path.endswith(".py")]
    runs: list[Run] = []
    unread = set(scripts)
    deployments: dict[object, Deployment] = {}
    served_by: dict[object, list[Worker]] = {}
    for path in sorted(set(paths) - unread):
        deployments |= {one.origin: one for one in _listed(platforms, path)}
    for path in dict.fromkeys([*scripts, *_deploying_scripts(platforms)]):
        for worker, run in _starters(platforms, path):
            code = PrefectCode.follow(
                platforms, worker, partial(PrefectCode.load_script, path=path)
            )
            if run and code.deployments:
                # The command that serves a flow is no second run.
                platforms.runs = [one for one in platforms.runs if one.origin != run.origin]
                worker = worker_of(run)
            elif run:
                runs += code.runs
                unread.difference_update(code.runtime.importer.modules)
            for deployment in code.deployments:
                key = (deployment.origin, deployment.settings.at("name").text)
                deployments[key] = deployment
                served_by.setdefault(key, []).extend([worker] * deployment.is_served)
    for known_as, deployment in deployments.items():
        unread.discard(deployment.origin.path)
        for worker in best(served_by.get(known_as, ())) or _pool_workers(platforms, deployment):
            runs += _flow_runs(platforms, deployment, worker, unread)
    report_unread(platforms, sorted(unread), r"@(?:prefect\.)?flow\b")
    return runs


def _deploying_scripts(platforms: Platforms) -> Iterator[str]:
    """A script that serves a flow needs no import of Prefect."""
    snapshot = platforms.repository.snapshot
    for path in snapshot.files_below(""):
        if path.endswith(".py") and is_script(snapshot, path, "") and _deploys(snapshot, path):
            yield path


def _deploys(snapshot: Snapshot, path: str) -> bool:
    return bool(re.search(r"\b(?:a?serve|deploy)\(", snapshot.peek(path) or ""))


def _starters(platforms: Platforms, path: str) -> list[tuple[Worker, Run | None]]:
    """What starts a script. One that deploys flows is followed even if nothing in sight does."""
    found: list[tuple[Worker, Run | None]] = []
    for run in platforms.runs:
        if run.script == path and run.process:
            found.append((Worker(process_of(run), run.origin, Rank.IMAGE), run))
    if not found and _deploys(platforms.repository.snapshot, path):
        origin = platforms.origin_of(path)
        found.append((unseen_worker(platforms, origin, ""), None))
    return found


def _listed(platforms: Platforms, path: str) -> Iterator[Deployment]:
    root = platforms.repository.read_yaml(path) or Node(None)
    for node in root.at("deployments").items:
        if node.at("entrypoint").text:
            # A deployment's own steps replace those of the file.
            table = {key: node.get(key) or root.at(key) for key in ("build", "pull")}
            settings = Node({**node.table, **table}, node.origin)
            yield Deployment(node.at("entrypoint").origin, settings, _value(node.at("parameters")))


def _value(node: Node) -> Value:
    if isinstance(node.value, dict):
        return new_dict({key: _value(child) for key, child in node.table.items()})
    if isinstance(node.value, list):
        return new_list(map(_value, node.items))
    if "{{" in node.text or not Value(node.value).is_scalar:
        return UNKNOWN
    return Value(node.value)


def _flow_runs(
    platforms: Platforms, deployment: Deployment, worker: Worker, unread: set[str]
) -> list[Run]:
    entrypoint = deployment.settings.at("entrypoint")
    file, colon, name = entrypoint.text.rpartition(":")
    path = deployment.script or _flow_file(deployment, worker.process, file)
    if not colon:
        module, _, name = entrypoint.text.rpartition(".")
        folders = import_folders(posixpath.dirname(deployment.origin.path))
        path = find_module(module, folders, platforms.repository.snapshot.has) or ""
    if path:
        supply_code(worker, path)
        load = partial(PrefectCode.load_flow, deployment=deployment, path=path, name=name)
        code = PrefectCode.follow(platforms, worker, load)
        unread.difference_update(code.runtime.importer.modules)
        if code.has_flow:
            return code.runs
    # The code of `from_source` may be in another repository.
    if not colon or deployment.settings.get("source"):
        platforms.repository.cannot_follow(deployment.origin, Obstacle.MISSING_FILE)
        return []
    run = missing_run(worker, deployment.origin, entrypoint.text)
    return [run._replace(production=not is_development_name(deployment.settings.at("name").text))]


def _flow_file(deployment: Deployment, process: Process, file: str) -> str:
    files = process.machine.files
    beside = join_path(posixpath.dirname(deployment.origin.path), file)
    for path in (files.find_file(process.absolute(file) or "/"), beside, join_path("", file)):
        if path and files.snapshot.has(path):
            return path
    return ""


def _pool_workers(platforms: Platforms, deployment: Deployment) -> list[Worker]:
    """The job's image, or else the process workers of its pool."""
    settings, origin = deployment.settings, deployment.origin
    pool = settings.at("work_pool", "name").text
    job = settings.at("work_pool", "job_variables")
    workers = []
    if job.get("image"):
        workers += _image_workers(platforms, deployment, job.at("image"))
    else:
        for run, words in servers(platforms, "prefect"):
            is_process = not re.search(r"(?:--type|-t)[ =](?!process)", words)
            if "worker start" in words and pool in re.split("[ =]", words) and is_process:
                workers.append(worker_of(run))
    folder = posixpath.dirname(origin.path)
    if origin.path.endswith(".py"):
        folder = ""
    prepared = []
    for worker in best(workers) or [unseen_worker(platforms, origin, folder)]:
        process = worker.process
        process.doubt(origin, "the work pool may set more variables", Unknown.VARIABLES)
        for name, node in job.at("env").table.items():
            process.variables[name] = Variable(_deployed(platforms, node), node.origin)
        _install(worker, [_text(node) for node in job.at("pip_packages").items])
        if "EXTRA_PIP_PACKAGES" in process.variables:
            _install(worker, process.variables["EXTRA_PIP_PACKAGES"].text.split())
        steps = _steps(settings.at("pull"))
        if settings.get("source"):
            steps = [("git_clone", settings)]
        for name, step in steps:
            worker = _pull(worker, name, step, folder)
        prepared.append(worker)
    return prepared


def _text(node: Node) -> Text:
    """A template is filled in when deploying, from a variable or a block."""
    return Text.of_node(node).substitute(_TEMPLATE, lambda _: Text.declared())


def _deployed(platforms: Platforms, node: Node) -> Text:
    """`{{ $NAME }}` is empty if the job that runs `prefect deploy` lacks that variable."""
    jobs = [run for run, words in servers(platforms, "prefect") if "deploy" in words.split()]
    variable = re.fullmatch(r"\{\{\s*\$(\w+)\s*\}\}", node.text)
    if variable and jobs and all(process_of(run).get(variable[1]) is None for run in jobs):
        return Text.plain("").placed_at(node.origin)
    return _text(node)


def _steps(node: Node) -> list[tuple[str, Node]]:
    steps = [pair for item in node.items for pair in item.table.items()]
    return [(name.rpartition(".")[2], step) for name, step in steps]


def _image_workers(platforms: Platforms, deployment: Deployment, image: Node) -> list[Worker]:
    origin, images = deployment.origin, platforms.images
    container = Container(Job(origin.path), origin)
    container.entrypoint = [Text.plain("prefect")]
    steps = dict(_steps(deployment.settings.at("build")))
    step = steps.get("build_docker_image") or deployment.settings
    dockerfile = step.at("dockerfile").text or "Dockerfile"
    folder = posixpath.dirname(origin.path)
    build = Build(join_path(folder, dockerfile), folder)
    is_built = step is not deployment.settings or step.at("dockerfile").text
    if is_built and platforms.repository.snapshot.has(build.dockerfile):
        runs = images.start_built(container, build)
    elif likely := images.likely_build(_text(image), origin.path, is_job=False):
        runs = images.start_built(container, likely)
    else:
        return []
    return [hosted_worker(process_of(run), origin, "the work pool") for run in runs[-1:]]


def _install(worker: Worker, words: Sequence[Text]) -> None:
    if not words:
        return
    if worker.rank is Rank.UNSEEN:
        worker.process.machine.add_unseen_packages(worker.origin, "its worker is out of sight")
    command = [Text.plain("pip"), Text.plain("install"), *words]
    worker.process.run_command(CommandLine(command, words[0].origin))


def _pull(worker: Worker, name: str, step: Node, folder: str) -> Worker:
    """One pull step. `folder` is that of the deployment's file."""
    process = worker.process
    given = Text.of_node(step.at("directory"))
    given = given.substitute(_CLONE_FOLDER, lambda _: Text.plain(REPOSITORY_FOLDER))
    directory = process.absolute(given.substitute(_TEMPLATE, lambda _: COMPUTED).value or ".")
    if name == "git_clone":
        mount(process, "", REPOSITORY_FOLDER)
        process.directory = REPOSITORY_FOLDER
        return worker._replace(knows_folder=True)
    if name == "set_working_directory":
        process.directory = directory
        if directory and process.machine.files.find_folder(directory) is None:
            process.machine.doubt(step.origin, "this folder is out of sight", Unknown.FILES)
            mount(process, folder, directory)
    elif name == "pip_install_requirements":
        file = step.get("requirements_file") or Node("requirements.txt", step.origin)
        path = Text.plain(posixpath.join(directory or "", file.text)).placed_at(file.origin)
        _install(worker, [Text.plain("-r"), path])
    elif name == "run_shell_script":
        shell = process.subshell()
        shell.directory = directory
        shell.run_script(_text(step.at("script")))
    else:
        process.machine.add_unseen_step(step.origin, "this step is not followed")
    return worker
