"""The commands that change the shell itself, or start another one."""

import re

from prodgate.deployments.command_line import SILENT, CommandLine, Result, Status
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.starts import report_missing
from prodgate.deployments.commands.virtual_environments import activate
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, Text, first_or
from prodgate.model import Install, Unknown

# Scripts that change only where programs are found.
_HARMLESS_SOURCE = r"(?:^|/)(?:activate|\.cargo/env|\.local/bin/env|conda\.sh)$"


def change_directory(process: Process, command: CommandLine) -> Result:
    target = first_or(Options(command.arguments).rest, Text.plain("~"))
    previous = process.variables.get("OLDPWD", Variable(COMPUTED)).text
    here = process.get("PWD") or COMPUTED
    if command.program == "pushd":
        process.pushed_folders = [*process.pushed_folders, here]
    elif command.program == "popd":
        *process.pushed_folders, target = process.pushed_folders or [here]
    if target.value == "-":
        target = previous
    process.put("OLDPWD", Variable(here, exported=False))
    process.directory = process.absolute(target.value)
    return SILENT


def export(process: Process, command: CommandLine) -> Result:
    for word in Options(command.arguments).rest:
        name, value = word.partition("=")
        if value is None and name.is_known:
            process.export(name.value)
        else:
            process.assign(name, value or COMPUTED, export=True)
    return SILENT


def set_options(process: Process, command: CommandLine) -> Result:
    typed = Text.join(command.arguments, " ").value
    if typed.partition(" ")[0] == "--":
        process.arguments = [process.script_name, *command.arguments[1:]]
    else:
        _note_allexport(process, typed)
    return SILENT


def _note_allexport(process: Process, options: str) -> None:
    for sign in re.findall(r"(?<!\S)([-+])(?:[b-z]*a|[a-z]*o allexport)", options):
        process.exports_all = sign == "-"


def shift(process: Process, command: CommandLine) -> Result:
    count = first_or(command.arguments, Text.plain("1")).value
    rest = [COMPUTED]
    if re.fullmatch("[0-9]", count):
        rest = list(process.arguments[1 + int(count) :])
    process.arguments = [*process.arguments[:1], *rest]
    return SILENT


def read_variables(process: Process, command: CommandLine) -> Result:
    for name in Options(command.arguments, "-p -d -t -n").rest:
        process.assign(name, COMPUTED)
    return Result(Status.UNKNOWN, EMPTY)


def leave(process: Process, command: CommandLine) -> Result:
    """A guard that fails is passed over, so that the command which it guards is still checked."""
    status = first_or(command.arguments, Text.plain("0"))
    if status.value == "0" or process.is_guarded:
        process.has_ended = True
    return SILENT


def replace_process(process: Process, command: CommandLine) -> Result:
    result = process.run_command(command.with_words(command.arguments))
    process.has_ended = bool(command.arguments)
    return result


def source(process: Process, command: CommandLine) -> Result:
    if not command.arguments:
        return SILENT
    script = process.read(command.arguments[0])
    # A step may have added its own variables to a harmless script.
    is_written = process.absolute(command.arguments[0].value) in process.machine.files.written
    if re.search(_HARMLESS_SOURCE, command.arguments[0].value) and not is_written:
        if command.arguments[0].value.endswith("activate"):
            activate(process)
        return SILENT
    if script is not None:
        caller, sourced_file = process.caller, process.sourced_file
        process.caller = caller or command.origin
        process.sourced_file = command.arguments[0]
        process.run_script(script)
        process.caller, process.sourced_file = caller, sourced_file
        process.has_ended = False
    process.doubt(command.origin, "this file may set any variable", Unknown.VARIABLES)
    return SILENT


def evaluate(process: Process, command: CommandLine) -> Result:
    script = Text.join(command.arguments, " ")
    process.doubt(command.origin, "`eval` may set any variable", Unknown.VARIABLES)
    if script.value.strip() == COMPUTED.value:
        return Result()
    return process.run_script(script)


def start_shell(process: Process, command: CommandLine) -> Result:
    """`bash script.sh`, `sh -c '...'`, or a script on standard input."""
    # In a group such as `-euo pipefail`, the `o` takes the next word.
    groups = [word.value for word in command.arguments if re.fullmatch(r"-[a-z]*o", word.value)]
    options = Options(command.arguments, " ".join(groups))
    if options.has_letter("c") and options.rest:
        shell = process.child(command)
        shell.arguments = options.rest[1:]
        if options.rest[0].origin.source is command.origin.source:
            shell.caller = process.caller
        return shell.run_script(options.rest[0])
    if options.rest and not options.has_letter("s") and options.subcommand != "-":
        return run_shell_file(process, command.with_words(options.rest))
    if command.stdin.is_known:
        return process.child(command).run_script(command.stdin)
    # An installer, as in `curl ... | sh`.
    process.machine.installs.append(Install(command.origin, unseen=True))
    return Result()


def run_shell_file(process: Process, command: CommandLine) -> Result:
    """The command's first word is the script."""
    script = process.read(command.words[0])
    if script is None:
        report_missing(process, command, command.words[0])
    if script is None or script.value.strip() == COMPUTED.value:
        process.machine.add_unseen_step(command.origin, "this script is out of sight")
        return Result()
    shell = process.child(command)
    shell.arguments = command.words
    if re.match(r"#!.* -[a-z]*a", script.value):
        shell.exports_all = True
    return Result(output=shell.run_script(script).output)
