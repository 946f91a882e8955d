"""The commands that start Python: on a file, a module, inline code or a console script."""

import posixpath
import re
from collections.abc import Sequence

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.files import note_unseen_writes
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.python_effects import ScriptEffects, may_configure, read_effects
from prodgate.deployments.commands.python_modules import (
    is_well_known,
    may_be_installed,
    module_file,
)
from prodgate.deployments.commands.starts import (
    record_run,
    report_missing,
    report_missing_name,
)
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import below
from prodgate.deployments.process import Process
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import COMPUTED, HOLE, Text
from prodgate.model import PYTHON_PROGRAM, Install, Unknown

PYTHON_NAME = r"python[\d.]*|py|pypy3?"

_INSTALLERS = frozenset({"pip", "uv", "poetry", "pipenv", "pdm", "pipx", "hatch", "dotenv"})
_CALLS_PIPELINE = r"pipeline(?:\.run)?\("
_IMPORT = r"(?m)(?:^|;)[ \t]*(?:from|import) +([\w.]+)"
_IMPORT_AND_CALL = r"\s*from +([\w.]+) +import +(\w+)\s*[;\n]\s*\2\(\)[;\s]*"


def run_python(process: Process, command: CommandLine) -> Result:
    arguments = list(command.arguments)
    while arguments and re.fullmatch(r"-[WX].*|-[bBdEIOqsSuv]+|-3[\d.]*", arguments[0].value):
        if arguments.pop(0).value in ("-W", "-X"):
            del arguments[:1]
    if arguments:
        # Flags may share a word with the last option, as in `-um`.
        arguments[0] = arguments[0].without(r"(?<=^-)[bBdEIOqsSuv]+(?=[mc]$)")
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
    return Result()


def run_file(process: Process, command: CommandLine) -> Result:
    """The command's first word is the script."""
    files = process.machine.files
    path = command.words[0]
    absolute = process.absolute(path.value)
    if absolute is None:
        process.cannot_follow(command.origin, Obstacle.COMPUTED_SCRIPT)
        return Result()
    script = files.find_file(absolute) or files.find_file(f"{absolute}/__main__.py")
    if script and command.program == "setup.py":
        process.machine.installs.append(Install(command.origin, unseen=True))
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
    files = process.machine.files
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
    elif is_tool or package in _INSTALLERS:
        return process.run_command(command.with_words([Text.plain(package), *arguments]))
    elif package == "piptools":
        process.machine.doubt(command.origin, "this module may write any file", Unknown.FILES)
        process.machine.installs.append(Install(command.origin, unseen=True))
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
    directory = process.machine.files.locate(process.directory or "/")
    scripts = repository.console_scripts[command.program]
    around = [script for script in scripts if below(script.folder, directory) is not None]
    entry = (around or scripts)[-1]
    if entry.script:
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
    snapshot = process.machine.repository.snapshot
    record_run(
        process,
        command,
        PYTHON_PROGRAM,
        arguments,
        script=script,
        function=function,
        as_module=as_module,
    )
    effects = snapshot.cached((read_effects, script), lambda: read_effects(snapshot.peek(script)))
    if effects.may_configure:
        process.machine.doubt(command.origin, "this script may write settings", Unknown.VARIABLES)
    note_unseen_writes(process, command, arguments)
    _run_children(process, command, script, effects)


def _run_children(
    process: Process, command: CommandLine, script: str, effects: ScriptEffects
) -> None:
    """Follows the commands that a script starts. It may give them any folder and variables."""
    if script in process.parent_scripts:
        return
    for words in effects.children:
        if words[0] != "python" and words[0] not in process.machine.repository.programs:
            continue
        child = process.child(command)
        why = "this script decides what its child process gets"
        child.doubt(command.origin, why, Unknown.VARIABLES, Unknown.REACH)
        # A child that may never start gives only warnings.
        child.may_fail = process.may_fail or effects.has_options
        child.parent_scripts |= {script}
        texts = [_child_word(child, script, word) for word in words]
        child.run_command(CommandLine(texts, command.origin))


def _child_word(process: Process, parent: str, word: str) -> Text:
    """A script may name another by its path from its own folder."""
    if word == HOLE:
        return COMPUTED
    if word.endswith(".py") and process.read(Text.plain(word)) is None:
        here = process.machine.files.locate(process.directory or "/")
        beside = join_path(posixpath.dirname(parent), word)
        return Text.plain(below(here, beside) or word)
    return Text.plain(word)


def _run_inline(process: Process, command: CommandLine, code: Text) -> None:
    call = re.fullmatch(_IMPORT_AND_CALL, code.value)
    if call:
        script = module_file(process, call[1])
        if script:
            _start(process, command, (), script, call[2])
            return
    process.machine.run_unread_code(command.origin, "this code may make files")
    process.machine.doubt(command.origin, "this code may make modules", Unknown.MODULES)
    if may_configure(code.value):
        process.machine.doubt(command.origin, "this code may write settings", Unknown.VARIABLES)
    repository = process.machine.repository
    texts = [code.value]
    for module in re.findall(_IMPORT, code.value):
        path = module_file(process, module)
        if path and module.partition(".")[0] not in repository.programs:
            texts.append(repository.snapshot.peek(path) or "")
    if any(re.search(_CALLS_PIPELINE, text) for text in texts):
        process.report(command.origin, Obstacle.INLINE_CODE)
