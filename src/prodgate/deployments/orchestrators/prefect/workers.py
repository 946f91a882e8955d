"""The workers of Prefect's pools, and the steps that prepare one for a flow."""

import posixpath
import re
from collections.abc import Sequence

from prodgate.deployments.base_images import base_image
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.image import Build
from prodgate.deployments.filesystem import below
from prodgate.deployments.orchestrators.paths import missing_run, mount
from prodgate.deployments.orchestrators.prefect.flows import Deployment
from prodgate.deployments.orchestrators.workers import (
    REPOSITORY_FOLDER,
    Rank,
    Worker,
    best,
    hosted_worker,
    process_of,
    servers,
    unseen_worker,
    worker_of,
)
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.process import Job, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Node, Unknown

_TEMPLATE = r"\{\{.*?\}\}"
_CLONE_FOLDER = r"\{\{\s*[\w-]+\.directory\s*\}\}"


def pool_workers(platforms: Platforms, deployment: Deployment) -> list[Worker]:
    """The job's image, or else the process workers of its pool."""
    settings, origin = deployment.settings, deployment.origin
    pool = settings.at("work_pool", "name").text
    job = settings.at("work_pool", "job_variables")
    workers = []
    for run, words in servers(platforms, "prefect"):
        is_process = not re.search(r"(?:--type|-t)[ =](?!process)", words)
        if "worker start" in words and pool in re.split("[ =]", words) and is_process:
            workers.append(worker_of(run))
    if job.get("image"):
        workers = _image_workers(platforms, deployment, _text(job.at("image")))
    elif job.get("pip_packages") and not workers:
        # Only a managed pool takes these, and it runs Prefect's own image.
        workers = _image_workers(platforms, deployment, Text.plain("prefecthq/prefect"))
    folder = posixpath.dirname(origin.path)
    if origin.path.endswith(".py"):
        folder = ""
    workers = best(workers) or [unseen_worker(platforms, origin, folder)]
    return [_prepared(worker, deployment, folder) for worker in workers]


def _image_workers(platforms: Platforms, deployment: Deployment, image: Text) -> list[Worker]:
    origin, images = deployment.origin, platforms.images
    container = Container(Job(origin.path), origin)
    container.entrypoint = [Text.plain("prefect")]
    step = dict(_steps(deployment.settings.at("build"))).get("build_docker_image")
    dockerfile = (step or deployment.settings).at("dockerfile").text
    folder = posixpath.dirname(origin.path)
    build = Build(join_path(folder, dockerfile or "Dockerfile"), folder)
    if (step or dockerfile) and platforms.repository.snapshot.has(build.dockerfile):
        runs = images.start_built(container, build)
    elif base_image(image.value).packages:
        runs = images.start_named(container, image.placed_at(origin), origin.path)
    elif likely := images.likely_build(image, origin.path, is_job=False):
        runs = images.start_built(container, likely)
    else:
        return []
    return [hosted_worker(process_of(run), origin, "the work pool") for run in runs[-1:]]


def _prepared(worker: Worker, deployment: Deployment, folder: str) -> Worker:
    """A worker after its job's variables and pull steps. `folder` is the deployment's."""
    process, job = worker.process, deployment.settings.at("work_pool", "job_variables")
    process.doubt(deployment.origin, "the work pool may set more variables", Unknown.VARIABLES)
    for name, node in job.at("env").table.items():
        process.variables[name] = Variable(_deployed(worker.platforms, node), node.origin)
    _install(worker, [_text(node) for node in job.at("pip_packages").items])
    if "EXTRA_PIP_PACKAGES" in process.variables:
        _install(worker, process.variables["EXTRA_PIP_PACKAGES"].text.split())
    steps = _steps(deployment.settings.at("pull"))
    if deployment.settings.get("source"):
        steps = [("git_clone", deployment.settings)]
    for name, step in steps:
        given = Text.of_node(step.at("directory"))
        given = given.substitute(_CLONE_FOLDER, lambda _: Text.plain(REPOSITORY_FOLDER))
        directory = process.absolute(given.substitute(_TEMPLATE, lambda _: COMPUTED).value or ".")
        if name == "git_clone":
            mount(process, "", REPOSITORY_FOLDER)
            process.directory = REPOSITORY_FOLDER
            worker = worker._replace(knows_folder=True)
        elif name == "set_working_directory":
            _enter(worker, directory, step.at("directory"), folder)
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


def _enter(worker: Worker, directory: str | None, named: Node, folder: str) -> None:
    """A folder that is not in sight stands for the deployment's own."""
    process, machine = worker.process, worker.process.machine
    if directory and machine.files.find_folder(directory) is None:
        is_unseen = any(below(one, directory) is not None for one in machine.unseen_folders)
        # A clone's folder is named after its repository, which is not known.
        is_unseen = is_unseen or machine.has_unseen_files or not named.text.startswith("/")
        if machine.files.mounts and not is_unseen and not machine.files.is_folder(directory):
            worker.platforms.runs.append(missing_run(process, named.origin, directory))
        machine.doubt(named.origin, "this folder is out of sight", Unknown.FILES)
        mount(process, folder, directory)
    process.directory = directory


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


def _install(worker: Worker, words: Sequence[Text]) -> None:
    if not words:
        return
    if worker.rank is Rank.UNSEEN:
        worker.process.machine.add_unseen_packages(worker.origin, "its worker is out of sight")
    command = [Text.plain("pip"), Text.plain("install"), *words]
    worker.process.run_command(CommandLine(command, words[0].origin))
