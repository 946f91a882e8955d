"""What each command does to its process and its machine. Nothing is ever run."""

import re
from collections.abc import Callable

from prodgate.deployments.commands import builtins, files, make, packages, python, wrappers
from prodgate.deployments.commands.conditions import run_test
from prodgate.deployments.commands.starts import record_run, report_missing
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.machine import SILENT, CommandLine, Process, Result, Status
from prodgate.deployments.text import EMPTY, HOLE, Text
from prodgate.model import Install

Handler = Callable[[Process, CommandLine], Result]

_PYTHON = r"python[\d.]*|py|pypy3?"
_SHELLS = ("sh", "bash", "dash", "ash", "zsh")
# Programs that print nothing, and programs that only read or report.
_SILENT = frozenset([":", "chmod", "chown", "mkdir", "sleep", "trap", "ulimit", "umask", "wait"])
_READERS = frozenset(
    [
        "awk",
        "base64",
        "basename",
        "black",
        "cut",
        "date",
        "df",
        "diff",
        "du",
        "envsubst",
        "find",
        "flake8",
        "free",
        "head",
        "id",
        "isort",
        "jq",
        "ls",
        "mypy",
        "printenv",
        "pylint",
        "pytest",
        "ruff",
        "sort",
        "sqlfluff",
        "tail",
        "tr",
        "tree",
        "uname",
        "wc",
        "whoami",
        "xargs",
    ]
)
_TESTS = frozenset({"grep", "which", "type", "hash", "nc", "pg_isready"})
_SYSTEM_INSTALLERS = frozenset({"apt", "apt-get", "apk", "yum", "dnf", "brew"})
# Programs whose own files may start anything, and write anything.
_TASK_RUNNERS = frozenset({"just", "task", "tox", "nox", "invoke", "poe", "mise", "tar", "unzip"})
# Programs that run their arguments on another machine.
_REMOTE = frozenset({"ssh", "kubectl", "gcloud", "aws", "az", "heroku", "fly", "flyctl", "modal"})


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("cd", "pushd", "popd"), builtins.change_directory),
    **dict.fromkeys(("exit", "return"), builtins.leave),
    **dict.fromkeys(("source", "."), builtins.source),
    **dict.fromkeys(_SHELLS, builtins.start_shell),
    **dict.fromkeys(("cp", "mv", "ln", "install"), files.copy),
    **dict.fromkeys(("dirname", "realpath", "readlink"), files.print_path),
    **dict.fromkeys(("sed", "yq", "perl"), files.edit),
    **dict.fromkeys(("pip", "pip3"), packages.pip),
    **dict.fromkeys(("uvx", "pipx"), packages.run_tool),
    **dict.fromkeys(("poetry", "pipenv", "pdm", "rye"), packages.manage_project),
    **dict.fromkeys(("conda", "mamba", "micromamba", "pixi", "hatch"), packages.manage_environment),
    **dict.fromkeys(wrappers.WRAPPERS, wrappers.unwrap),
    "cat": files.cat,
    "dotenv": wrappers.with_env_file,
    "echo": files.echo,
    "env": wrappers.with_variables,
    "eval": builtins.evaluate,
    "exec": builtins.replace_process,
    "export": builtins.export,
    "false": lambda process, command: Result(Status.FAILURE, EMPTY),
    "make": make.make,
    "printf": files.printf,
    "pwd": files.print_directory,
    "read": builtins.read_variables,
    "rm": files.remove,
    "set": builtins.set_options,
    "shift": builtins.shift,
    "tee": files.tee,
    "test": run_test,
    "touch": files.touch,
    "true": lambda process, command: Result(Status.SUCCESS, EMPTY),
    "uv": packages.uv,
}


def run_command(process: Process, command: CommandLine) -> Result:
    process.depth += 1
    result = _handler(process, command)(process, command)
    process.depth -= 1
    if command.program in ("cp", "mv", "tee"):
        process.machine.history.append(Text.join(command.arguments, " ").value)
    return result


def _handler(process: Process, command: CommandLine) -> Handler:
    repository = process.machine.repository
    name, path = command.program, command.words[0]
    if "/" in path.value and process.read(path) is not None:
        return _run_executable
    if name in repository.programs:
        return _run_tool
    if re.fullmatch(_PYTHON, name):
        return python.run_python
    if name in _HANDLERS:
        return _HANDLERS[name]
    if name in _SILENT:
        return lambda process, command: SILENT
    if name in _READERS:
        return lambda process, command: Result()
    if name in _TESTS:
        return lambda process, command: Result(Status.UNKNOWN)
    if name in repository.console_scripts:
        return python.run_console_script
    return _run_unknown


def _run_tool(process: Process, command: CommandLine) -> Result:
    record_run(process, command, command.program, command.arguments)
    return Result()


def _run_executable(process: Process, command: CommandLine) -> Result:
    """A file of the repository, whose first line says what runs it."""
    first_line = (process.read(command.words[0]) or EMPTY).value.partition("\n")[0]
    if command.program.endswith(".py") or re.match(r"#!.*\b(?:python|uv run)", first_line):
        return python.run_file(process, command)
    if not first_line.startswith("#!") or re.search(r"\b(?:ba|da|a|z)?sh\b", first_line):
        return builtins.run_shell_file(process, command)
    process.machine.add_unseen_step(command.origin)
    return Result()


def _run_unknown(process: Process, command: CommandLine) -> Result:
    machine = process.machine
    name = command.program
    start = _wrapped_command(process, command)
    if start:
        return wrappers.with_unseen_variables(process, command, start)
    if HOLE in name:
        return _run_computed(process, command)
    if name in _SYSTEM_INSTALLERS:
        if any(re.match(r"py(?:thon)?3-(?!pip|venv|dev)", word.value) for word in command.words):
            machine.installs.append(Install(command.origin, unseen=True))
        return Result()
    on_path = Text.plain(f"/usr/local/bin/{name}")
    if process.read(on_path) is not None:
        return _run_executable(process, command.with_words([on_path, *command.arguments]))
    is_script = name.endswith((".py", ".sh"))
    if is_script and "/" in command.words[0].value:
        report_missing(process, command, command.words[0])
    if is_script or name in _TASK_RUNNERS:
        machine.add_unseen_step(command.origin)
    files.note_unseen_writes(process, command, command.arguments)
    machine.has_unseen_files = True
    if name in ("curl", "wget"):
        machine.history.append(Text.join(command.arguments, " ").value.replace(HOLE, "x"))
    else:
        machine.history.append(HOLE)
    return Result()


def _run_computed(process: Process, command: CommandLine) -> Result:
    """A program whose name is in a variable, such as `$(PYTHON) load.py`."""
    first = next(iter(command.arguments), EMPTY).value
    if first.endswith(".py") or first == "-m":
        words = [Text.plain("python"), *command.arguments]
        return wrappers.with_unseen_variables(process, command.with_words(words), 0)
    if command.program.endswith(".py"):
        process.cannot_follow(command.origin, Obstacle.COMPUTED_SCRIPT)
    process.machine.add_unseen_step(command.origin)
    return Result()


def _wrapped_command(process: Process, command: CommandLine) -> int | None:
    """Where a command begins that an unknown program starts, as in `doppler run -- python x.py`."""
    if command.program in _REMOTE or command.program in _SYSTEM_INSTALLERS:
        return None
    words = [word.value for word in command.words]
    is_manager = command.program in wrappers.SECRETS_MANAGERS
    for index, word in enumerate(words[1:-1], start=1):
        if word == "--" and (is_manager or words[index + 1] in process.machine.repository.programs):
            return index + 1
        if re.fullmatch(_PYTHON, word) and re.fullmatch(r".*\.py|-m|-u", words[index + 1]):
            return index
    return None
