"""uv, uvx and pipx: what they install, and the commands that they start."""

import posixpath
from collections.abc import Sequence

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands import packages
from prodgate.deployments.commands.env_files import load_env_file, require_env_file
from prodgate.deployments.commands.installer_faults import check_lock, check_project, check_python
from prodgate.deployments.commands.installer_options import (
    PIPX,
    UV,
    UV_PIP,
    read_launcher,
    read_options,
    without_subcommand,
)
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.packages import names_in
from prodgate.deployments.commands.python import run_file, run_module
from prodgate.deployments.commands.virtual_environments import (
    TEMPORARY,
    TOOLS,
    active_environment,
    add_installs,
    nearest_environment,
)
from prodgate.deployments.process import Process, Variable, absolute_path
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Install, Selection, Unknown
from prodgate.workspace.dependencies import normalised
from prodgate.workspace.dependencies.installed import script_packages
from prodgate.workspace.dependencies.workspaces import project_in, workspace_of

_WITHOUT_PROJECT = Selection("uv pip")


def uv(process: Process, command: CommandLine) -> Result:
    action, words = without_subcommand(process, command.arguments, UV)
    if action == "pip":
        return _pip(process, command, words)
    if action == "tool":
        return run_tool(process, command.with_words([command.words[0], *words]))
    if action == "run":
        inner = process.subshell()
        options = read_launcher(inner, words, UV)
        return _run(packages.in_directory(inner, options), command, options)
    if action == "venv":
        path = (Options(words, UV.values, anywhere=True).rest or [Text.plain(".venv")])[0]
        add_installs(process, [Install(command.origin)], process.absolute(path.value))
    elif action == "lock":
        process.machine.note_use("uv.lock")
    elif action == "init":
        process.machine.run_unread_code(command.origin, "this command makes a project")
    elif action in ("sync", "add", "export"):
        options = read_options(process, words, UV)
        return _manage(packages.in_directory(process, options), command, action, options)
    elif action == "remove":
        process.machine.add_unseen_packages(command.origin, "this takes packages away")
    return Result()


def _pip(process: Process, command: CommandLine, words: Sequence[Text]) -> Result:
    action, words = without_subcommand(process, words, UV_PIP)
    if action == "compile":
        options = Options(words, UV_PIP.values, anywhere=True)
        return packages.export(process, command, options.values("--output-file"))
    if action == "uninstall":
        process.machine.add_unseen_packages(command.origin, "this takes packages away")
    if action not in ("install", "sync"):
        return Result()
    options = read_options(process, words, UV_PIP)
    inner = packages.in_directory(process, options)
    if action == "sync":
        # Its arguments are lists, and it installs no more than they name.
        lists = [each for path in options.rest for each in (Text.plain("-r"), path)]
        options.given += read_options(process, [Text.plain("--no-deps"), *lists], UV_PIP).given
        options.rest = []
    environment = nearest_environment(inner) or None
    if options.has(*packages.ELSEWHERE):
        environment = None
    if not options.has("--dry-run"):
        installs = packages.pip_installs(inner, command, options, _WITHOUT_PROJECT.manager)
        add_installs(inner, installs, environment, exact=action == "sync" or options.has("--exact"))
    return Result()


def _manage(process: Process, command: CommandLine, action: str, options: Options) -> Result:
    """`uv sync`, `uv add` and `uv export`."""
    installs, environment = _project(process, command, options)
    if options.has("--script"):
        process.machine.add_unseen_packages(command.origin, "this script's packages are not read")
        installs = []
    if action != "add" and installs:
        _check(process, command, options, installs[0])
    if action == "export":
        return packages.export(process, command, options.values("--output-file"), installs)
    if action == "add":
        # They are in the project from now on, so no later command takes them away.
        files = options.values("--requirements")
        added = packages.named_installs(process, command, options.rest, files, _WITHOUT_PROJECT)
        add_installs(process, added, None)
        process.machine.note_use("uv.lock")
    if not options.has("--dry-run", "--check"):
        is_exact = action == "sync" and not options.has("--inexact")
        add_installs(process, installs, environment, exact=is_exact)
    return Result()


def _project(
    process: Process, command: CommandLine, options: Options
) -> tuple[list[Install], str | None]:
    """What uv installs of the project that it finds, and the environment of that project."""
    snapshot = process.files.snapshot
    found = packages.find_project(process, command, options)
    project = found and project_in(snapshot, found[1])
    if not found or not project or not project.is_for_uv:
        return [], nearest_environment(process)
    root = posixpath.relpath(f"/{workspace_of(snapshot, project).root.folder}", f"/{found[1]}")
    name = process.exported().get("UV_PROJECT_ENVIRONMENT", Variable(Text.plain(".venv"))).text
    environment = absolute_path(posixpath.join(root, name.value), found[0])
    # Such a folder may be that of the machine's own Python.
    if name.value != ".venv" or options.has("--active"):
        environment = None
    selection = _selection(options)
    if not options.has("--frozen", "--locked"):
        process.machine.note_use("uv.lock")
    elif not options.has("--locked") and not process.machine.may_have_made("uv.lock"):
        selection = selection._replace(frozen=True)
    return [Install(command.origin, projects=[found[1]], selection=selection)], environment


def _check(process: Process, command: CommandLine, options: Options, install: Install) -> None:
    sections = options.values("--group", "--only-group", "--extra")
    check_project(process, install.projects[0], sections)
    if " export" not in command.line:
        check_python(process, command, install.projects[0])
    if options.has("--frozen", "--locked"):
        check_lock(process, command, install.projects[0])


def _selection(options: Options) -> Selection:
    groups = names_in(options, "--group", "--only-group", every="--all-groups")
    without = options.values("--no-group")
    dev = [each.name for each in options.given if each.name in ("--dev", "--no-dev", "--only-dev")]
    if dev[-1:] == ["--no-dev"]:
        without.append(Text.plain("dev"))
    elif dev:
        groups.append("dev")
    only_groups = options.has("--only-group") or dev[-1:] == ["--only-dev"]
    return Selection(
        "uv",
        extras=names_in(options, "--extra", every="--all-extras"),
        groups=groups,
        without_extras=[extra.value for extra in options.values("--no-extra")],
        without_groups=[group.value for group in without],
        default_groups=not (only_groups or options.has("--no-default-groups")),
        only_groups=only_groups,
        members=[
            normalised(name) for name in names_in(options, "--package", every="--all-packages")
        ],
    )


def _run(process: Process, command: CommandLine, options: Options) -> Result:
    is_script = options.has("--script") or options.subcommand.endswith(".py")
    if not (is_script and _launch_script(process, command, options)):
        _launch_project(process, command, options)
    _add_temporary_packages(process, command, options, [])
    if options.rest and options.has("--module"):
        return run_module(process, command, options.rest[0], options.rest[1:])
    if options.rest and is_script:
        return run_file(process, command.with_words(options.rest))
    return process.run_command(command.with_words(options.rest))


def _launch_script(process: Process, command: CommandLine, options: Options) -> bool:
    """A script that lists its own dependencies gets no others. False if it lists none."""
    files = process.files
    script = process.find_file(options.subcommand)
    if script is None or script_packages(files.snapshot, script) is None:
        return False
    environment: str | None = TEMPORARY
    if options.has("--active"):
        environment = active_environment(process)
    process.launched_in = environment
    process.installs = [Install(command.origin, script=script)]
    return True


def _launch_project(process: Process, command: CommandLine, options: Options) -> None:
    installs: list[Install] = []
    environment = nearest_environment(process)
    if not options.has("--no-project"):
        installs, environment = _project(process, command, options)
        installs += _project_of_script(process, command, options, installs)
    if options.has("--no-sync"):
        installs = []
    if len(installs) == 1 and not process.doubts.about(Unknown.PACKAGES):
        _check(process, command, options, installs[0])
    if options.has("--isolated"):
        process.launched_in, process.installs = TEMPORARY, installs
        return
    add_installs(process, installs, environment, exact=options.has("--exact"))
    process.launched_in = environment


def _project_of_script(
    process: Process, command: CommandLine, options: Options, installs: list[Install]
) -> list[Install]:
    """New releases of uv look for the project from the script's folder, and old ones do not."""
    if options.has("--project") or not options.subcommand.endswith(".py"):
        return []
    beside = process.subshell()
    beside.directory = process.absolute(posixpath.dirname(options.subcommand))
    others = _project(beside, command, options)[0]
    if [each.projects for each in others] == [each.projects for each in installs]:
        return []
    why = "the release of uv decides whether the script's folder or the working folder counts"
    process.doubt(command.origin, why, Unknown.PACKAGES)
    return others


def run_tool(process: Process, command: CommandLine) -> Result:
    """`uvx`, `uv tool` and `pipx`, which give a package an environment of its own."""
    syntax = UV
    if command.program == "pipx":
        syntax = PIPX
    action, words = "run", list(command.arguments)
    if command.program != "uvx":
        action, words = without_subcommand(process, words, syntax)
    inner = process.subshell()
    inner.installs = ()
    if action in ("install", "inject"):
        options = read_options(inner, words, syntax)
        _add_temporary_packages(inner, command, options, options.values("--spec") or options.rest)
        add_installs(process, inner.installs, TOOLS)
    elif action == "runpip":
        process.machine.add_unseen_packages(command.origin)
    elif action == "run":
        options = read_launcher(inner, words, syntax)
        return _run_tool(packages.in_directory(inner, options), command, options)
    return Result()


def _run_tool(process: Process, command: CommandLine, options: Options) -> Result:
    if not options.rest:
        return Result()
    process.launched_in = TEMPORARY
    if command.program == "pipx" and options.subcommand.endswith(".py"):
        _launch_script(process, command, options)
        return run_file(process, command.with_words(options.rest))
    program, at, version = options.subcommand.partition("@")
    package = options.rest[0].partition("@")[0]
    if at and version[:1].isdigit():
        package = Text.plain(f"{program}=={version}").placed_at(options.rest[0].origin)
    named = options.values("--spec", "--from") or [package][: program != "python"]
    _add_temporary_packages(process, command, options, named)
    name = options.rest[0].split(r"^[^\[@=<>]*")
    return process.run_command(command.with_words([*name, *options.rest[1:]]))


def _add_temporary_packages(
    process: Process, command: CommandLine, options: Options, named: Sequence[Text]
) -> None:
    """Adds what one command gets beside its environment: packages, and the variables of files."""
    named = list(named)
    for value in options.values("--with", "--with-editable"):
        # A comma separates packages, unless it is among extras or before another version.
        named += value.split(r"(?:\[[^\]]*\]|,(?=\s*[<>=!~])|[^,])+")
    files = options.values("--with-requirements")
    if named or files:
        added = packages.named_installs(process, command, named, files, _WITHOUT_PROJECT)
        process.installs = [*process.installs, *added]
    if options.has("--no-env-file"):
        return
    for path in reversed(options.values("--env-file")):
        if " " not in path.value:  # uv takes such a value for several paths.
            process.facts = [*process.facts, *require_env_file(process, path)]
        loaded = load_env_file(process, path, Format.COMPOSE_ENV)
        process.variables = process.variables | loaded | process.exported()
