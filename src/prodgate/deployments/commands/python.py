"""The commands that start Python: on a file, a module, inline code or a console script."""

import ast
import re
from collections.abc import Iterator, Sequence

from prodgate.analysis.python import PYTHON, Module, last_name, module_of
from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.files import note_unseen_writes
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.python_effects import (
    child_processes,
    may_configure,
    script_may_configure,
)
from prodgate.deployments.commands.python_modules import (
    is_well_known,
    may_be_installed,
    module_file,
)
from prodgate.deployments.commands.starts import record_run, report_missing, report_missing_name
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import below
from prodgate.deployments.process import Process
from prodgate.deployments.text import HOLE, Text
from prodgate.documents import parse_text
from prodgate.model import PYTHON_PROGRAM, Source, Unknown
from prodgate.workspace.console_scripts import lacks_function

PYTHON_NAME = r"python[\d.]*|py|pypy3?"

PROFILERS = ("cProfile", "debugpy", "pdb", "trace")

# The modules that are followed like the programs of their names.
_PROGRAMS = (
    "pip",
    "uv",
    "poetry",
    "pipenv",
    "pdm",
    "pipx",
    "hatch",
    "dotenv",
    "piptools",
    *PROFILERS,
)
_FLAGS = "[bBdEiIOPqRsSuvx]+"


def run_python(process: Process, command: CommandLine) -> Result:
    arguments = list(command.arguments)
    while arguments and re.fullmatch(rf"-[WX].*|-{_FLAGS}|-3[\d.]*", arguments[0].value):
        if arguments.pop(0).value in ("-W", "-X"):
            del arguments[:1]
    if arguments:
        # Flags may share a word with the last option, as in `-um`.
        arguments[0] = arguments[0].without(rf"(?<=^-){_FLAGS}(?=[mc]$)")
    first = Options(arguments[:2], "-m -c")
    rest = arguments[2 - len(first.rest) :]
    module, code = first.last("-m"), first.last("-c")
    if module:
        return run_module(process, command, module, rest)
    if code:
        _run_inline(process, command, code)
    elif not arguments or arguments[0].value == "-":
        _run_inline(process, command, command.stdin)
    elif not arguments[0].value.startswith("-"):
        run_file(process, command.with_words(arguments))
    elif not re.fullmatch(r"-V+|-[hmc]|--version|--help", arguments[0].value):
        process.cannot_follow(arguments[0].origin, Obstacle.UNKNOWN_FORM)
    return Result()


def run_file(process: Process, command: CommandLine) -> Result:
    """The command's first word is the script."""
    files = process.files
    path = command.words[0]
    absolute = process.absolute(path.value)
    if absolute is None:
        process.cannot_follow(command.origin, Obstacle.COMPUTED_SCRIPT)
        return Result()
    script = files.find_file(absolute) or files.find_file(f"{absolute}/__main__.py")
    if script and command.program == "setup.py":
        process.machine.add_unseen_packages(command.origin, "what this installs is not read")
    elif script:
        _start(process, command, command.arguments, script)
    elif absolute in files.written:
        _run_inline(process, command, files.written[absolute].text)
    else:
        report_missing(process, command, path)
        if _is_copy_elsewhere(process, absolute):
            process.report(command.origin, Obstacle.OUTSIDE_CHECKOUT)
        process.machine.run_unread_code(command.origin, "this script is out of sight")
    return Result()


def _is_copy_elsewhere(process: Process, path: str) -> bool:
    """Whether a job starts a script outside its checkout, as in `/opt/app`, that is also in it."""
    files = process.files
    is_job = bool(files.mounts) and files.mounts[0].origin.source is None
    if not is_job or not files.locate(path).startswith(("/", "~")):
        return False
    parts = path.split("/")
    return any(files.snapshot.has("/".join(parts[index:])) for index in range(1, len(parts)))


def run_module(
    process: Process, command: CommandLine, module: Text, arguments: Sequence[Text]
) -> Result:
    if not module.is_known or process.directory is None:
        process.cannot_follow(command.origin, Obstacle.COMPUTED_SCRIPT)
        return Result()
    package = module.value.partition(".")[0]
    is_tool = package in process.machine.repository.programs
    script = module_file(process, module.value, as_main=True)
    if script:
        _start(process, command, arguments, script, as_module=True)
    elif is_tool or package in _PROGRAMS:
        return process.run_command(command.with_words([Text.plain(package), *arguments]))
    elif not may_be_installed(process, module.value):
        report_missing_name(process, command, module.value, module.value.rpartition(".")[2])
    elif not is_well_known(package):
        # A package that is not known is like any other program.
        process.machine.doubt(command.origin, "this module may write any file", Unknown.FILES)
        process.machine.run_unread_code(command.origin, "this module is out of sight")
        note_unseen_writes(process, command, arguments)
    return Result()


def run_console_script(process: Process, command: CommandLine) -> Result:
    """Takes the nearest package that defines the command."""
    repository = process.machine.repository
    directory = process.files.locate(process.directory or "/")
    scripts = repository.console_scripts[command.program]
    around = [script for script in scripts if below(script.folder, directory) is not None]
    entry = (around or scripts)[-1]
    if all(lacks_function(repository.snapshot, script) for script in scripts):
        name = f"{entry.module}:{entry.function}"
        record_run(process, command, PYTHON_PROGRAM, (), missing_script=name)
    elif entry.script:
        _start(process, command, command.arguments, entry.script, entry.function)
    else:
        process.machine.run_unread_code(command.origin, "this script is out of sight")
    return Result()


def _start(
    process: Process,
    command: CommandLine,
    arguments: Sequence[Text],
    script: str,
    function: str | None = None,
    *,
    as_module: bool = False,
) -> None:
    repository = process.machine.repository
    record_run(
        process,
        command,
        PYTHON_PROGRAM,
        arguments,
        script=script,
        function=function,
        as_module=as_module,
    )
    run = process.machine.runs[-1]
    if script_may_configure(repository, script):
        process.machine.doubt(command.origin, "this script may write settings", Unknown.VARIABLES)
    note_unseen_writes(process, command, arguments)
    if script in process.parent_scripts:
        return
    children = child_processes(repository, run)
    if children:
        from prodgate.deployments.commands.python_children import run_children

        parent = process.child(command)
        parent.parent_scripts |= {script}
        run_children(parent, command, children)


def _run_inline(process: Process, command: CommandLine, code: Text) -> None:
    module = module_of(parse_text(Source("", code.value.replace(HOLE, "_")), PYTHON))
    match module and module.scope.node.body:
        case [
            ast.ImportFrom(str(dotted), [ast.alias(name, None)], 0),
            ast.Expr(ast.Call(ast.Name(called), [], [])),
        ] if called == name and (script := module_file(process, dotted)):
            _start(process, command, (), script, name)
            return
    process.machine.run_unread_code(command.origin, "this code may make files")
    process.machine.doubt(command.origin, "this code may make modules", Unknown.MODULES)
    if module is None or may_configure(module):
        process.machine.doubt(command.origin, "this code may write settings", Unknown.VARIABLES)
    if module and any(map(_calls_pipeline, _with_imports(process, module))):
        process.report(command.origin, Obstacle.INLINE_CODE)


def _with_imports(process: Process, module: Module) -> Iterator[Module]:
    yield module
    repository = process.machine.repository
    for name in module.imports:
        for dotted in (name.dotted, name.dotted.rpartition(".")[0]):
            path = dotted and module_file(process, dotted)
            if path and name.package not in repository.programs:
                yield from filter(None, [module_of(repository.snapshot.document(path, PYTHON))])


def _calls_pipeline(module: Module) -> bool:
    names = [call.node.func for call in module.calls]
    names += [name.value for name in names if getattr(name, "attr", "") == "run"]
    return any(last_name(name).endswith("pipeline") for name in names)
