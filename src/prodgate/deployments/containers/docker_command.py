"""The `docker` command in a job: `build`, `run`, and `compose run`, `exec` or `up`."""

import posixpath
import re

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.options import Options
from prodgate.deployments.containers.compose import Service
from prodgate.deployments.containers.compose_files import base_file, override_files, read_services
from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.image import Build
from prodgate.deployments.containers.images import Images, image_name
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import EMPTY, HOLE, Text, first_or
from prodgate.model import NO_DOUBTS, Unknown
from prodgate.workspace.env_files import Dialect

_BUILD_VALUES = (
    "-t --tag -f --file --target --build-arg --platform --label --secret --ssh --network "
    "--cache-from --cache-to -o --output --progress --builder"
)
_RUN_VALUES = (
    "-e --env --env-file --env-from-file -v --volume --mount -w --workdir --entrypoint --name -p "
    "--publish --network --net -u --user --platform --pull -m --memory --cpus -l --label "
    "--add-host --restart --shm-size -h --hostname --log-driver --log-opt --gpus --ulimit "
    "--tmpfs --dns --cap-add --cap-drop --security-opt --volumes-from"
)
_COMPOSE_VALUES = "-f --file -p --project-name --env-file --profile --project-directory --progress"


def docker(process: Process, command: CommandLine, images: Images) -> Result:
    words = list(command.arguments)
    if command.program == "docker-compose":
        words.insert(0, Text.plain("compose"))
    if words and words[0].value in ("buildx", "image", "container"):
        del words[0]
    action = first_or(words, EMPTY).value
    if action == "build":
        _build(process, Options(words[1:], _BUILD_VALUES, anywhere=True), images)
    elif action == "tag" and len(words) == 3 and image_name(words[1].value) in images.builds:
        images.builds[image_name(words[2].value)] = images.builds[image_name(words[1].value)]
    elif action == "run":
        _run(process, command, Options(words[1:], _RUN_VALUES), images)
    elif action == "compose":
        _compose(process, command, Options(words[1:], _COMPOSE_VALUES), images)
    if action in ("run", "compose", "cp", "exec"):
        process.machine.doubt(command.origin, "this container may write files", Unknown.FILES)
    process.machine.run_unread_code(command.origin, "this container may make files")
    return Result()


def _build(process: Process, options: Options, images: Images) -> None:
    files = process.machine.files
    context = files.find_folder(process.absolute(options.subcommand) or "/")
    if context is None:
        return
    dockerfile = join_path(context, "Dockerfile")
    for path in options.values("-f", "--file"):
        dockerfile = files.locate(process.absolute(path.value) or "/")
    arguments = {}
    for argument in options.values("--build-arg"):
        name, value = argument.partition("=")
        arguments[name.value] = value or process.get(name.value) or EMPTY
    build = Build(
        dockerfile,
        context,
        (options.last("--target") or EMPTY).value.lower(),
        arguments,
        written={files.locate(path): content for path, content in files.written.items()},
        is_checkout=True,
        doubt=process.machine.doubts.about(Unknown.VARIABLES),
    )
    for tag in options.values("-t", "--tag"):
        images.builds[image_name(tag.value)] = build


def _run(process: Process, command: CommandLine, options: Options, images: Images) -> None:
    if not options.rest:
        return
    container = Container(process.job, process.caller or command.origin)
    _apply_options(process, options, container)
    reference = options.rest[0]
    near = join_path(process.machine.files.mounts[0].source, "Dockerfile")
    # Before the image's name, a word out of sight may be any options at all.
    if reference.value == HOLE and HOLE not in images.builds:
        container.doubt(command.origin, "this word may hold options", Unknown.VARIABLES)
    process.machine.runs += images.start_named(container, reference, near)


def _apply_options(process: Process, options: Options, container: Container) -> None:
    container.host = process
    container.command = options.rest[1:] or container.command
    container.directory = options.last("-w", "--workdir") or container.directory
    for entrypoint in options.values("--entrypoint"):
        container.entrypoint = entrypoint.split()
    _add_variables(process, options, container)
    _add_volumes(process, options, container)


def _add_variables(process: Process, options: Options, container: Container) -> None:
    host = process.subshell()
    host.doubts = NO_DOUBTS
    for path in options.values("--env-file", "--env-from-file"):
        container.variables |= load_env_file(host, path, Dialect.DOCKER)
    container.doubts |= host.doubts
    for entry in options.values("-e", "--env"):
        name, value = entry.partition("=")
        if not name.is_known:
            container.doubt(entry.origin, "this variable's name is computed", Unknown.VARIABLES)
        elif value is not None:
            container.variables[name.value] = Variable.assigned(name, value)
        elif name.value in process.exported():
            container.variables[name.value] = process.variables[name.value]
        elif process.get(name.value) is not None:
            container.variables[name.value] = Variable.assigned(name, Text.declared())


def _add_volumes(process: Process, options: Options, container: Container) -> None:
    for volume in options.values("-v", "--volume"):
        source, _, target = volume.value.partition(":")
        container.bind(process, source, target.partition(":")[0], volume.origin)
    for other in options.values("--volumes-from"):
        container.doubt(other.origin, "these volumes may hold settings", Unknown.VARIABLES)
    for mount in options.values("--mount"):
        source = "".join(re.findall(r"\b(?:source|src)=([^,]*)", mount.value))
        target = "".join(re.findall(r"\b(?:target|dst|destination)=([^,]*)", mount.value))
        container.bind(process, source, target, mount.origin)


def _compose(process: Process, command: CommandLine, outer: Options, images: Images) -> None:
    paths = _compose_files(process, outer)
    if outer.subcommand not in ("run", "exec", "up") or not paths:
        return
    options = Options(outer.rest[1:], f"{_RUN_VALUES} --exit-code-from")
    services = read_services(images.repository, paths)
    names = [options.subcommand]
    if outer.subcommand == "up":
        unprofiled = [name for name, node in services.items() if not node.get("profiles")]
        names = [word.value for word in options.rest] or unprofiled
    host = process.subshell()
    dotenv = outer.last("--env-file") or Text.plain(".env")
    if outer.has("--env-file") or host.read(dotenv) is not None:
        host.variables = load_env_file(host, dotenv, Dialect.COMPOSE) | host.variables
    for name in names:
        if name not in services:
            continue
        service = Service(images, paths[0], name, services[name], host)
        container = service.container()
        container.job = process.job
        container.origin = process.caller or command.origin
        container.host = process
        if outer.subcommand == "exec":
            container.entrypoint = []
            why = "the container's own command may have written settings by now"
            container.doubt(command.origin, why, Unknown.VARIABLES)
        if outer.subcommand != "up":
            _apply_options(process, options, container)
        _allow_for_written_files(process, container)
        process.machine.runs += service.start(container)
        if outer.subcommand != "exec":
            images.started_services.update((path, name) for path in paths)


def _allow_for_written_files(process: Process, container: Container) -> None:
    for path, file in process.machine.files.written_files().items():
        if posixpath.basename(path) != ".env":
            container.doubt(file.origin, "this file may get into the image", Unknown.VARIABLES)


def _compose_files(process: Process, options: Options) -> list[str]:
    files = process.machine.files
    named = options.values("-f", "--file")
    if not named and "COMPOSE_FILE" in process.variables:
        named = process.variables["COMPOSE_FILE"].text.split(r"[^:]+")
    if named:
        found = [files.find_file(process.absolute(path.value) or "/") or "" for path in named]
        if not all(found):
            return []
        return found
    folder = files.find_folder(process.directory or "/")
    if folder is None:
        return []
    base = base_file(files.repository, folder)
    if base is None:
        return []
    return [base, *override_files(files.repository, base)]
