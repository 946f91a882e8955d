"""Poetry, Pipenv, PDM and the other managers: what they install, and the commands they start."""

import posixpath

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands import packages
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.installer_faults import check_project
from prodgate.deployments.commands.installer_options import (
    PDM,
    PIPENV,
    POETRY,
    read_launcher,
    read_options,
    without_subcommand,
)
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.packages import names_in
from prodgate.deployments.commands.python import run_file
from prodgate.deployments.commands.virtual_environments import add_installs, environment_of_manager
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, Text
from prodgate.documents import Format
from prodgate.model import Install, Node, Selection, Unknown

UNREAD_MANAGERS = ("conda", "mamba", "micromamba", "pixi", "hatch", "rye")

_SYNTAX = {"poetry": POETRY, "pipenv": PIPENV, "pdm": PDM}
_OTHER_VALUES = "-n --name -p --prefix -e --environment --manifest-path"
# For each manager, the file and the table that hold a project's own commands.
_SCRIPT_TABLES = {
    "pdm": ("pyproject.toml", ("tool", "pdm", "scripts")),
    "rye": ("pyproject.toml", ("tool", "rye", "scripts")),
    "pipenv": ("Pipfile", ("scripts",)),
}


def manage_project(process: Process, command: CommandLine) -> Result:
    """Poetry, Pipenv and PDM."""
    syntax = _SYNTAX[command.program]
    action, words = without_subcommand(process, command.arguments, syntax)
    if action == "run":
        inner = process.subshell()
        options = read_launcher(inner, words, syntax)
        return _run(packages.in_directory(inner, options), command, options)
    if action == "self" and "dotenv" in Text.join(words, " ").value:
        why = "with this plugin, Poetry loads `.env` by itself"
        process.machine.doubt(command.origin, why, Unknown.VARIABLES)
    elif action in ("remove", "uninstall", "bundle"):
        process.machine.add_unseen_packages(command.origin, "this changes what is installed")
    elif action in ("install", "sync", "add", "update", "export", "requirements"):
        options = read_options(process, words, syntax)
        return _install(packages.in_directory(process, options), command, action, options)
    return Result()


def _find(process: Process, command: CommandLine, options: Options) -> tuple[str, str] | None:
    if command.program != "pipenv":
        return packages.find_project(process, command, options)
    if "PIPENV_PIPFILE" in process.variables:
        process.machine.add_unknown_form(command.origin, "`PIPENV_PIPFILE` chooses its project")
    return packages.find_project(process, command, options, "Pipfile")


def _install(process: Process, command: CommandLine, action: str, options: Options) -> Result:
    found = _find(process, command, options)
    selection = _selection(command.program, action, options)
    installs = []
    if found:
        installs.append(Install(command.origin, projects=[found[1]], selection=selection))
    elif command.program != "poetry":
        why = "without a project, this may install the packages of another list"
        process.machine.add_unseen_packages(command.origin, why)
    if action in ("export", "requirements"):
        return packages.export(process, command, options.values("--output"), installs)
    if options.has("--dry-run"):
        return Result()
    is_exact = command.program == "poetry" and (action == "sync" or options.has("--sync"))
    if found and command.program == "poetry" and action in ("install", "sync"):
        check_project(process, found[1], options.values("--with", "--only", "--extras"))
    environment = None
    if found and not options.has("--system"):
        environment = environment_of_manager(process, command.program, found[0])
    add_installs(process, installs, environment, exact=is_exact)
    files = options.values("--requirements")
    if options.rest or files:
        # They are in the project from now on, so no later command takes them away.
        added = packages.named_installs(process, command, options.rest, files, Selection())
        add_installs(process, added, None)
    return Result()


def _selection(manager: str, action: str, options: Options) -> Selection:
    without = names_in(options, "--without")
    if manager == "pdm":
        # One option names both extras and groups.
        groups = [name.replace(":all", "*") for name in names_in(options, "--group")]
        extras = groups
        if options.has("--prod"):
            groups = []
        return Selection(manager, extras, groups, without, without, not options.has("--prod"))
    groups = names_in(options, "--with", "--only", "--categories", every="--all-groups")
    groups = [group.replace("dev-packages", "dev").replace("develop", "dev") for group in groups]
    if options.has("--dev"):
        groups.append("dev")
    if options.has("--no-dev"):
        without.append("dev")
    only = names_in(options, "--only", "--categories")
    is_limited = bool(only) or options.has("--only-root")
    has_main = not is_limited or not {"main", "packages", "default", "*"}.isdisjoint(only)
    if only:
        groups, without = [group for group in groups if group in (*only, "dev", "*")], []
    return Selection(
        manager,
        extras=names_in(options, "--extras", every="--all-extras"),
        groups=groups,
        without_groups=[group for group in without if group != "*"],
        default_groups=manager == "poetry" and action != "export" and not is_limited,
        only_groups=not has_main or "main" in without,
    )


def _run(process: Process, command: CommandLine, options: Options) -> Result:
    found = _find(process, command, options)
    folder = process.directory
    environment = None
    if found:
        folder = found[0]
        environment = environment_of_manager(process, command.program, folder)
    process.launched_in = environment
    if command.program == "pipenv":
        _load_dotenv(process, folder)
    words = _with_script(process, command, folder, options.rest)
    if command.program == "pdm" and words and words[0].value.endswith(".py"):
        script = process.find_file(words[0].value)
        process.installs = [*process.installs, Install(command.origin, script=script)]
        return run_file(process, command.with_words(words))
    return process.run_command(command.with_words(words))


def _load_dotenv(process: Process, folder: str | None) -> None:
    """Pipenv loads the `.env` beside its Pipfile, over the variables that it gets."""
    variables = {name: variable.text for name, variable in process.exported().items()}
    if variables.get("PIPENV_DONT_LOAD_ENV", EMPTY).value.lower() in ("1", "true", "yes", "on"):
        return
    path = variables.get("PIPENV_DOTENV_LOCATION", Text.plain(posixpath.join(folder or "", ".env")))
    if process.read(path) is not None or not path.is_known:
        process.variables |= load_env_file(process, path, Format.DOTENV)


def _with_script(
    process: Process, command: CommandLine, folder: str | None, words: list[Text]
) -> list[Text]:
    """A command line, with the name of one of the project's scripts replaced by its command."""
    if command.program not in _SCRIPT_TABLES or not words:
        return words
    name, table = _SCRIPT_TABLES[command.program]
    path = process.files.find_file(posixpath.join(folder or "", name))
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
    """Conda, Pixi, Hatch, Rye and their like, whose lists of packages are not read."""
    outer = Options(command.arguments, _OTHER_VALUES)
    process.machine.add_unseen_packages(command.origin, "what this manager installs is not read")
    if outer.subcommand != "run":
        process.machine.note_use("requirements.lock requirements-dev.lock")
        return packages.export(process, command, [])
    inner = process.subshell()
    if command.program != "rye":
        why = "the files of this manager may set variables"
        inner.doubt(command.origin, why, Unknown.VARIABLES)
    words = _with_script(
        inner, command, inner.directory, Options(outer.rest[1:], _OTHER_VALUES).rest
    )
    return inner.run_command(command.with_words(words))
