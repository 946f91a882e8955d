"""The `docker` command in a job: `build`, `run`, and `compose run`, `exec` or `up`."""

import posixpath
import re

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.env_files import load_env_file, require_env_file
from prodgate.deployments.commands.options import Options
from prodgate.deployments.containers.compose import Service, with_dotenv
from prodgate.deployments.containers.compose_files import ComposeProject, default_files
from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.image import Build
from prodgate.deployments.containers.images import Images, image_name
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.interpolation import split_words
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import EMPTY, HOLE, Text
from prodgate.documents import Format
from prodgate.model import Doubt, Node, Unknown
from prodgate.workspace import ancestors

_GLOBAL_VALUES = "-c|--context -H|--host -l|--log-level --config"
_BUILD_VALUES = (
    "-t|--tag -f|--file -o|--output -m|--memory --add-host --allow --annotation --attest "
    "--build-arg --builder --cache-from --cache-to --iidfile --label --metadata-file --network "
    "--no-cache-filter --platform --progress --provenance --sbom --secret --shm-size --ssh "
    "--target --ulimit"
)
_BUILD_FLAGS = "-q|--quiet --compress --force-rm --load --no-cache --pull --push --rm --squash"
# Those of `docker run`, and of `run`, `exec` and `up` in Compose.
_RUN_VALUES = (
    "-e|--env -v|--volume -w|--workdir -u|--user -p|--publish -m|--memory -l|--label -a|--attach "
    "-h|--hostname -c|--cpu-shares --add-host --cap-add --cap-drop --cgroupns --cidfile --cpus "
    "--cpuset-cpus --device --dns --dns-search --entrypoint --env-file --env-from-file "
    "--exit-code-from --expose --gpus --group-add --health-cmd --health-interval --health-retries "
    "--health-start-period --health-timeout --index --ip --ipc --link --log-driver --log-opt "
    "--memory-reservation --memory-swap --mount --name --net|--network --network-alias "
    "--no-attach --pid --pids-limit --platform --pull --restart --runtime --scale --security-opt "
    "--shm-size --stop-signal --stop-timeout --sysctl --timeout --tmpfs --ulimit --userns "
    "--volumes-from --wait-timeout"
)
_RUN_FLAGS = (
    "-d|--detach -i|--interactive -t|--tty -T|--no-TTY|--no-tty -P|--publish-all|--service-ports "
    "-q|--quiet -V|--renew-anon-volumes --abort-on-container-exit --abort-on-container-failure "
    "--always-recreate-deps --attach-dependencies --build --force-recreate --init --no-build "
    "--no-color --no-deps --no-healthcheck --no-log-prefix --no-recreate --privileged "
    "-y|--yes --menu --quiet-build --quiet-pull --read-only --remove-orphans --rm --timestamps "
    "--use-aliases --wait"
)
_COMPOSE_VALUES = (
    "-f|--file -p|--project-name --ansi --env-file --parallel --profile --progress "
    "--project-directory"
)
_COMPOSE_FLAGS = "--compatibility --no-ansi --verbose"
_UNKNOWN_OPTION = "this option is not one that prodgate knows"


def docker(process: Process, command: CommandLine, images: Images) -> Result:
    words = [Text.plain("compose"), *command.arguments]
    if command.program != "docker-compose":
        words = Options(command.arguments, _GLOBAL_VALUES).rest or [EMPTY]
    if len(words) > 1 and words[0].value in ("buildx", "image", "container"):
        del words[0]
    action, inner = words[0].value, command.with_words(words)
    if action == "build":
        _build(process, inner, images)
    elif action == "tag" and len(words) == 3 and image_name(words[1].value) in images.builds:
        images.builds[image_name(words[2].value)] = images.builds[image_name(words[1].value)]
    elif action == "run":
        _run(process, inner, images)
    elif action == "compose":
        _compose(process, inner, images)
    elif process.machine.repository.names_pipeline(Text.join(words, " ").value):
        process.report(command.origin, Obstacle.ELSEWHERE)
    if action in ("run", "compose", "cp", "exec"):
        process.machine.doubt(command.origin, "this container may write files", Unknown.FILES)
    process.machine.run_unread_code(command.origin, "this container may make files")
    return Result()


def _build(process: Process, command: CommandLine, images: Images) -> None:
    options = Options(command.arguments, _BUILD_VALUES, flags=_BUILD_FLAGS, anywhere=True)
    files = process.files
    folder = (options.rest or [EMPTY])[-1]
    context = files.find_folder(process.absolute(folder.value) or "/")
    if context is None:
        return
    dockerfile = join_path(context, "Dockerfile")
    for path in options.values("--file"):
        dockerfile = files.locate(process.absolute(path.value) or "/")
    arguments = _build_arguments(process, options)
    target = options.last("--target") or EMPTY
    build = Build(dockerfile, context, target.value.lower(), arguments).in_job(process)
    if target.value and target.is_certain and process.must_succeed:
        build = build._replace(target_at=target.origin)
    if len(options.rest) == 1 and HOLE not in "".join(arguments):
        build = build._replace(has_all_arguments=True)
    for given in options.unknown:
        build = build._replace(doubt=Doubt(Unknown.COMMAND, given.word.origin, _UNKNOWN_OPTION))
    for tag in options.values("--tag"):
        images.builds[image_name(tag.value)] = build


def _build_arguments(process: Process, options: Options) -> dict[str, Text]:
    arguments = {}
    for argument in options.values("--build-arg"):
        name, value = argument.partition("=")
        if value := value or process.get(name.value):
            arguments[name.value] = value
    return arguments


def _run(process: Process, command: CommandLine, images: Images) -> None:
    options = Options(command.arguments, _RUN_VALUES, flags=_RUN_FLAGS)
    if not options.rest:
        return
    container = Container(process.job, process.caller or command.origin)
    _apply_options(process, options, container)
    if options.has("--entrypoint"):
        container.entrypoint = [word for word in options.values("--entrypoint")[-1:] if word.value]
    reference = options.rest[0]
    near = join_path(process.files.mounts[0].source, "Dockerfile")
    # Before the image's name, a word out of sight may be any options at all.
    if reference.value == HOLE and HOLE not in images.builds:
        container.doubt(command.origin, "this word may hold options", Unknown.VARIABLES)
    runs = images.start_named(container, reference, near)
    if options.unknown and not runs:
        process.report(command.origin, Obstacle.UNKNOWN_FORM)
    process.machine.runs += runs


def _apply_options(process: Process, options: Options, container: Container) -> None:
    container.host = process
    container.command = options.rest[1:] or container.command
    container.directory = options.last("--workdir") or container.directory
    for user in options.values("--user"):
        container.user = user.value
    for given in options.unknown:
        container.add_unknown_form(given.word.origin, _UNKNOWN_OPTION)
    _add_variables(process, options, container)
    _add_volumes(process, options, container)


def _add_variables(process: Process, options: Options, container: Container) -> None:
    for path in options.values("--env-file"):
        container.facts += require_env_file(process, path)
        container.variables |= load_env_file(process, path, Format.DOCKER_ENV, container)
    for path in options.values("--env-from-file"):
        container.variables |= load_env_file(process, path, Format.COMPOSE_ENV, container)
    for entry in options.values("--env"):
        name, value = entry.partition("=")
        if not name.is_known:
            container.doubt(entry.origin, "this variable's name is computed", Unknown.VARIABLES)
        elif value is not None:
            container.variables[name.value] = Variable.assigned(name, value)
        elif name.value in process.exported():
            container.variables[name.value] = process.variables[name.value]
        elif name.value not in process.variables and process.get(name.value) is not None:
            container.variables[name.value] = Variable.assigned(name, Text.declared())


def _add_volumes(process: Process, options: Options, container: Container) -> None:
    for volume in options.values("--volume"):
        container.add_volume(process, volume.value, volume.origin)
    for other in options.values("--volumes-from"):
        container.doubt(other.origin, "these volumes may hold settings", Unknown.VARIABLES)
    for mount in options.values("--mount"):
        source = "".join(re.findall(r"\b(?:source|src)=([^,]*)", mount.value))
        target = "".join(re.findall(r"\b(?:target|dst|destination)=([^,]*)", mount.value))
        container.add_volume(process, f"{source}:{target}", mount.origin)


def _compose(process: Process, command: CommandLine, images: Images) -> None:
    outer = Options(command.arguments, _COMPOSE_VALUES, flags=_COMPOSE_FLAGS)
    action = outer.subcommand
    options = Options(outer.rest[1:], _RUN_VALUES, flags=_RUN_FLAGS, anywhere=action == "up")
    if outer.unknown or (action == "up" and options.unknown):
        process.report(command.origin, Obstacle.UNKNOWN_FORM)
    if action == "build":
        given = Options(outer.rest[1:], _BUILD_VALUES, anywhere=True)
        process.machine.build_arguments |= _build_arguments(process, given)
    if action not in ("run", "exec", "up"):
        return
    opened = _open_project(process, command, outer)
    if opened is None:
        return
    project, host = opened
    for name in _started_services(project, host, outer, options):
        if name not in project.services:
            process.report(command.origin, Obstacle.MISSING_SERVICE)
            continue
        service = Service(images, project, project.own_paths[0], name, host)
        container = service.container()
        container.job = process.job
        container.origin = process.caller or command.origin
        container.host = process
        if action == "exec":
            container.entrypoint = []
            why = "the container's own command may have written settings by now"
            container.doubt(command.origin, why, Unknown.VARIABLES)
        else:
            images.started_services.update((path, name) for path in project.folders)
        if action != "up" and name == options.subcommand:
            for entrypoint in options.values("--entrypoint"):
                container.entrypoint = split_words(entrypoint)
            _apply_options(process, options, container)
        process.machine.runs += service.start(container)


def _started_services(
    project: ComposeProject, host: Process, outer: Options, options: Options
) -> list[str]:
    """Those that a command names or takes by default, after those that they depend on."""
    names = [options.subcommand]
    if outer.subcommand == "up":
        names = [word.value for word in options.rest if not word.value.isdigit()]
    if not names:
        listed = outer.values("--profile") or [host.value_of("COMPOSE_PROFILES")]
        active = set(Text.join(listed, ",").value.split(","))
        for name, node in project.services.items():
            profiles = {item.text for item in node.at("profiles").items}
            if not profiles or active & {*profiles, "*", HOLE}:
                names.append(name)
    if outer.subcommand == "exec" or options.has("--no-deps"):
        return names
    found = dict.fromkeys(reversed(names))
    while names:
        for needed in Node(project.services).at(names.pop(), "depends_on").table:
            if needed not in found and needed in project.services:
                found[needed] = None
                names.append(needed)
    return list(reversed(found))


def _open_project(
    process: Process, command: CommandLine, options: Options
) -> tuple[ComposeProject, Process] | None:
    """The files that a command reads, and the variables that fill them. None if it finds none."""
    files = process.files
    env_files = [_absolute(process, path) for path in options.values("--env-file")]
    start = process.subshell()
    start.directory = process.absolute((options.last("--project-directory") or EMPTY).value)
    named = options.values("--file")
    named = named or with_dotenv(start, env_files).value_of("COMPOSE_FILE").split(r"[^:]+")
    paths = []
    for path in named:
        found = files.find_file(_absolute(process, path).value)
        if found is None:
            process.report(command.origin, Obstacle.MISSING_SERVICE)
            return None
        paths.append(found)
    folder = files.find_folder(start.directory or "/")
    if folder is not None:
        for above in ancestors(folder):
            paths = paths or default_files(files.repository, above)
    if not paths:
        return None
    if not options.has("--project-directory"):
        folder = posixpath.dirname(paths[0])
    project = ComposeProject(files.repository, paths, folder)
    start.directory = files.place_of(project.folder)
    host = with_dotenv(start, env_files)
    host.directory = process.directory
    return project, host


def _absolute(process: Process, path: Text) -> Text:
    return Text.plain(process.absolute(path.value) or "/").placed_at(path.origin)
