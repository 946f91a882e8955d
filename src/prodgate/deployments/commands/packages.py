"""The package managers: what they install, and the commands that they start."""

import posixpath
import re
from collections.abc import Sequence

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.python import run_file, run_module
from prodgate.deployments.commands.starts import report_missing
from prodgate.deployments.commands.virtual_environments import note_installs
from prodgate.deployments.filesystem import Content
from prodgate.deployments.process import Process
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Install, Node, Unknown
from prodgate.workspace.env_files import Dialect

_PIP_VALUES = (
    "-r --requirement --requirements -c --constraint -e --editable -i --index-url --index -f "
    "--extra-index-url --find-links -t --target --prefix --root --trusted-host --cache-dir -p "
    "--python --timeout --default-timeout --retries --only-binary --no-binary --upgrade-strategy "
    "--progress-bar --root-user-action --platform --python-version --extra --group --link-mode"
)
_UV_VALUES = (
    f"{_PIP_VALUES} --with -w --with-requirements --with-editable --project --directory --package "
    "--env-file --only-group --no-group --no-extra --from --spec --default-index --config-file "
    "--prerelease --resolution --exclude-newer --color --index-strategy"
)
_MANAGER_VALUES = (
    "-C --directory -P --project -E --extras -G --group --with --without --only --python "
    "--categories -n --name -p --prefix -e --environment -r --requirements"
)
_EXTRA_OPTIONS = ("--extra", "--extras", "-E", "--group", "-G", "--only-group", "--only")
_ALL_EXTRAS = ("--all-extras", "--all-groups", "--all-packages")
_DEFAULT_GROUPS = "dev"
_WITHOUT_DEFAULTS = ("--no-dev", "--no-default-groups", "--only", "--only-group", "--prod")
_PROJECT_FILES = ("pyproject.toml", "Pipfile", "setup.py", "setup.cfg")
# For each manager, the file and the table that hold a project's own commands.
_SCRIPT_TABLES = {
    "pdm": ("pyproject.toml", ("tool", "pdm", "scripts")),
    "rye": ("pyproject.toml", ("tool", "rye", "scripts")),
    "pipenv": ("Pipfile", ("scripts",)),
}
_OUTPUT_OPTIONS = ("-o", "--output", "--output-file")
_STANDARD_INPUT = ("-", "/dev/stdin")
_REQUIREMENT = r"[A-Za-z0-9][\w.-]*(?:\[[^\]]*\])?\s*(?:[<>=!~;].*)?"


def pip(process: Process, command: CommandLine) -> Result:
    return _pip(process, command, command.arguments)


def _pip(process: Process, command: CommandLine, arguments: Sequence[Text]) -> Result:
    options = Options(arguments, _PIP_VALUES, anywhere=True)
    if options.subcommand in ("install", "sync"):
        files = options.values("-r", "--requirement", "--requirements")
        packages = [*options.values("-e", "--editable"), *options.rest[1:]]
        if options.subcommand == "sync":
            files, packages = packages, []
        install = _install(process, command, packages, files, _extras(options))
        note_installs(process, command, [install])
        for path in files:
            _check_list(process, command, path)
    _write_list(process, command)
    return Result()


def _check_list(process: Process, command: CommandLine, path: Text) -> None:
    """Reports a requirements file that is absent, unless an earlier program may have made it."""
    machine = process.machine
    if process.read(path) is not None or path.value in _STANDARD_INPUT:
        return
    if process.condition or machine.generator or machine.runs:
        return
    report_missing(process, command, path)
    absolute = process.absolute(path.value)
    if absolute is None or "://" in path.value or "*" in absolute:
        return
    name = posixpath.basename(absolute)
    if not (process.is_guarded or process.may_fail or machine.may_have_made(name)):
        machine.absent_lists[absolute] = path.value


def _write_list(process: Process, command: CommandLine) -> None:
    """Notes the requirements file that a command such as `uv export -o FILE` writes."""
    if {"export", "compile", "lock"}.isdisjoint(word.value for word in command.arguments):
        return
    options = Options(command.arguments, " ".join(_OUTPUT_OPTIONS), anywhere=True)
    for path in options.values(*_OUTPUT_OPTIONS):
        process.write(path, Content(command.origin))
    # The option may share a word with others, and releases differ on the folder that it means.
    process.machine.note_use(Text.join(command.arguments, " ").value)


def uv(process: Process, command: CommandLine) -> Result:
    outer = Options(command.arguments, _UV_VALUES)
    if outer.subcommand == "pip":
        return _pip(process, command, outer.rest[1:])
    if outer.subcommand == "tool":
        return run_tool(process, command.with_words(outer.rest))
    options = Options(outer.rest[1:], _UV_VALUES, anywhere=outer.subcommand != "run")
    options.given += outer.given
    inner = _in_directory(process, options.last("--directory"))
    installs = []
    if outer.subcommand in ("run", "sync", "add") and not options.has("--no-project"):
        installs += _project_install(inner, command, options, _groups(options))
    if outer.subcommand == "add":
        installs.append(_install(inner, command, options.rest, options.values("-r")))
    note_installs(process, command, installs)
    if outer.subcommand == "run":
        inner.has_launcher = True
        return _uv_run(inner, command, options)
    _write_list(inner, command)
    return Result()


def _uv_run(process: Process, command: CommandLine, options: Options) -> Result:
    _add_temporary_packages(process, command, options, [])
    env_files = options.values("--env-file")
    if "UV_ENV_FILE" in process.variables:
        env_files += process.variables["UV_ENV_FILE"].text.split()
    for path in env_files:
        process.variables = load_env_file(process, path, Dialect.COMPOSE) | process.variables
    if options.rest and options.has("-m", "--module"):
        return run_module(process, command, options.rest[0], options.rest[1:])
    if options.rest and (options.has("--script", "-s") or options.subcommand.endswith(".py")):
        return run_file(process, command.with_words(options.rest))
    return process.run_command(command.with_words(options.rest))


def run_tool(process: Process, command: CommandLine) -> Result:
    """`uvx`, `uv tool` and `pipx`, which give a package an environment of its own."""
    arguments = command.arguments
    action = "run"
    if command.program != "uvx" and arguments:
        action, arguments = arguments[0].value, arguments[1:]
    options = Options(arguments, _UV_VALUES, anywhere=action != "run")
    inner = process.subshell()
    if action in ("install", "inject"):
        _add_temporary_packages(inner, command, options, options.rest)
        process.machine.installs += inner.installs
    elif action == "run" and options.rest:
        program = options.rest[0].partition("@")[0]
        packages = options.values("--from", "--spec") or [program]
        _add_temporary_packages(inner, command, options, packages)
        return inner.run_command(command.with_words([program, *options.rest[1:]]))
    return Result()


def manage_project(process: Process, command: CommandLine) -> Result:
    """Poetry, Pipenv, PDM and Rye."""
    outer = Options(command.arguments, _MANAGER_VALUES)
    options = Options(outer.rest[1:], _MANAGER_VALUES, anywhere=outer.subcommand != "run")
    options.given += outer.given
    inner = _in_directory(process, options.last("-C", "--directory"))
    if outer.subcommand == "run":
        inner.has_launcher = True
        dotenv = Text.plain(".env")
        if command.program == "pipenv" and inner.read(dotenv) is not None:
            inner.variables |= load_env_file(inner, dotenv, Dialect.PYTHON_DOTENV)
        return inner.run_command(command.with_words(_with_script(inner, command, options.rest)))
    _write_list(inner, command)
    if command.program == "rye":
        process.machine.note_use("requirements.lock requirements-dev.lock")
    if outer.subcommand == "self" and "dotenv" in Text.join(options.rest, " ").value:
        why = "with this plugin, Poetry loads `.env` by itself"
        process.machine.doubt(command.origin, why, Unknown.VARIABLES)
    if outer.subcommand in ("install", "sync", "add", "update"):
        extras = _groups(options, "--with", "--categories")
        if command.program == "pipenv" and not options.has("--dev", "-d"):
            extras = [extra for extra in extras if extra != _DEFAULT_GROUPS]
        note_installs(process, command, _project_install(inner, command, options, extras))
        files = options.values("-r", "--requirements")
        if options.rest or files:
            process.machine.installs.append(_install(inner, command, options.rest, files))
    return Result()


def _with_script(process: Process, command: CommandLine, words: list[Text]) -> list[Text]:
    """A command line, with the name of one of the project's scripts replaced by its command."""
    if command.program not in _SCRIPT_TABLES or not words:
        return words
    name, table = _SCRIPT_TABLES[command.program]
    path = process.machine.files.find_file(process.absolute(name) or "")
    if path is None:
        return words
    scripts = (process.machine.repository.read(path, Format.TOML).root or Node({})).at(*table)
    script = scripts.at(words[0].value)
    if script.table or scripts.get("_"):
        why = "the table of this script may set variables, or name an env file"
        process.doubt(command.origin, why, Unknown.VARIABLES)
    text = Text.of_node(script.get("cmd") or script.get("shell") or script)
    if not text.value:
        return words
    process.caller = process.caller or command.origin
    line = Text.join([text.without(r"\{args\}"), Text.plain('"$@"')], " ")
    return [Text.plain("sh"), Text.plain("-c"), line, *words]


def manage_environment(process: Process, command: CommandLine) -> Result:
    """Conda, Pixi, Hatch and their like, whose lists of packages are not read."""
    outer = Options(command.arguments, _MANAGER_VALUES)
    process.machine.installs.append(Install(command.origin, unseen=True))
    if outer.subcommand != "run":
        _write_list(process, command)
        return Result()
    inner = process.subshell()
    inner.doubt(command.origin, "the files of this manager may set variables", Unknown.VARIABLES)
    return inner.run_command(command.with_words(Options(outer.rest[1:], _MANAGER_VALUES).rest))


def _in_directory(process: Process, directory: Text | None) -> Process:
    inner = process.subshell()
    if directory:
        inner.directory = process.absolute(directory.value)
    return inner


def _extras(options: Options, *more: str) -> list[str]:
    extras = []
    for value in options.values(*_EXTRA_OPTIONS, *more):
        extras += re.findall(r"[^\s,]+", value.value)
        if not value.is_known:
            extras.append("*")
    if options.has(*_ALL_EXTRAS):
        extras.append("*")
    return extras


def _groups(options: Options, *more: str) -> list[str]:
    """The extras and groups that a manager installs, with its default groups."""
    if options.has(*_WITHOUT_DEFAULTS):
        return _extras(options, *more)
    return [*_extras(options, *more), _DEFAULT_GROUPS]


def _add_temporary_packages(
    process: Process, command: CommandLine, options: Options, packages: Sequence[Text]
) -> None:
    packages = list(packages)
    for value in options.values("--with", "-w", "--with-editable"):
        # A comma separates packages, unless it is among extras or before another version.
        packages += value.split(r"(?:\[[^\]]*\]|,(?=\s*[<>=!~])|[^,])+")
    files = options.values("--with-requirements")
    if packages or files:
        process.installs = [*process.installs, _install(process, command, packages, files)]


def _project_install(
    process: Process, command: CommandLine, options: Options, extras: list[str]
) -> list[Install]:
    """The project that a manager finds in its working folder, or above it."""
    folder = process.absolute((options.last("--project", "-P") or Text.plain(".")).value)
    if folder is None or options.has("--package", "--all-packages"):
        return [Install(command.origin, unseen=True)]
    while True:
        project = _project_in(process, folder)
        if project is not None:
            return [Install(command.origin, projects=[project], extras=extras)]
        if folder == "/":
            return [Install(command.origin)]
        folder = posixpath.dirname(folder)


def _project_in(process: Process, folder: str | None) -> str | None:
    if folder is None:
        return None
    for name in _PROJECT_FILES:
        found = process.machine.files.find_file(posixpath.join(folder, name))
        if found:
            return posixpath.dirname(found)
    return None


def _install(
    process: Process,
    command: CommandLine,
    packages: Sequence[Text],
    file_paths: Sequence[Text],
    extras: Sequence[str] = (),
) -> Install:
    requirements: list[Node] = []
    files: list[str] = []
    projects: list[str] = []
    extras = list(extras)
    unseen = False
    for path in file_paths:
        found = process.machine.files.find_file(process.absolute(path.value) or "")
        if found is None:
            unseen = True
        elif posixpath.basename(found) in _PROJECT_FILES:
            projects.append(posixpath.dirname(found))
        else:
            files.append(found)
    for package in packages:
        name, _, wanted = package.value.partition("[")
        project = None
        if name.startswith(".") or "/" in name:
            project = _project_in(process, process.absolute(name))
        if project is not None:
            projects.append(project)
            extras += re.findall(r"[\w.-]+", wanted)
        elif _is_requirement(package):
            requirements.append(Node(package.value.strip(), package.origin))
        elif not _names_prodgate(package):
            unseen = True
    return Install(command.origin, requirements, files, projects, extras, unseen)


def _is_requirement(package: Text) -> bool:
    if not package.is_known or package.value.endswith((".whl", ".tar.gz", ".zip")):
        return False
    return re.fullmatch(_REQUIREMENT, package.value.strip()) is not None


def _names_prodgate(package: Text) -> bool:
    """Whether a URL, or the variable that holds one, is that of this program."""
    origin = package.origin
    typed = package.value
    if origin.source and not package.is_known:
        typed = origin.source.text[origin.start : origin.end]
    return "prodgate" in typed.lower().rpartition("/")[2]
