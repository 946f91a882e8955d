"""The shell's commands that set variables and arguments."""

import re

from prodgate.deployments.command_line import SUCCESS, CommandLine, Result, Status
from prodgate.deployments.commands.options import Options, known_options
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, Text, first_or

_FAILURE = Result(Status.FAILURE, EMPTY)
_UNKNOWN = Result(Status.UNKNOWN, EMPTY)


def declare(process: Process, command: CommandLine) -> Result:
    """`export`, `local`, `declare` and `readonly`."""
    options = known_options(process, command, flags="-x -g -r -a -A -i -p -f -F")
    exports = command.program == "export" or options.has("-x")
    is_local = command.program not in ("export", "readonly") and not options.has("-g")
    for word in options.rest:
        name, value = word.partition("=")
        if options.has("-f", "-F", "-p"):
            if exports:
                process.exported_functions |= {name.value}
            continue
        if is_local and process.shadowed is not None:
            _shadow(process, name)
        if value and options.has("-i") and not value.value.isdecimal():
            value = COMPUTED
        if value or not name.is_known:
            process.assign(name, value or COMPUTED, export=exports)
        elif exports:
            process.export(name.value)
    return SUCCESS


def _shadow(process: Process, name: Text) -> None:
    if process.shadowed is None or name.value in process.shadowed:
        return
    process.shadowed[name.value] = process.variables.get(name.value)
    _clear(process, name)


def _clear(process: Process, name: Text) -> None:
    process.put(name.value, None)
    outer = (process.shadowed or {}).get(name.value)
    if outer and outer.exported:
        # A local without a value is empty in the shell, and has the outer value in a program.
        process.assign(name, COMPUTED, export=True)


def unset(process: Process, command: CommandLine) -> Result:
    options = known_options(process, command, flags="-v -f")
    for name in options.rest:
        if options.has("-f"):
            process.functions.pop(name.value, None)
        elif name.value.isidentifier():
            _clear(process, name)
            process.to_export -= {name.value}
        else:
            process.assign(name.partition("[")[0], COMPUTED)
    return SUCCESS


def shift(process: Process, command: CommandLine) -> Result:
    count = first_or(command.arguments, Text.plain("1")).value
    if not re.fullmatch("[0-9]{1,9}", count):
        process.arguments = [process.script_name, COMPUTED]
    elif int(count) < len(process.arguments[1:]) + process.knows_arguments:
        process.arguments = [process.script_name, *process.arguments[1 + int(count) :]]
        return SUCCESS
    elif process.knows_arguments:
        return _FAILURE
    else:
        process.arguments = [process.script_name, COMPUTED]
    return _UNKNOWN


def read_line(process: Process, command: CommandLine) -> Result:
    """`read`. Its other forms, and `mapfile`, give unseen values."""
    options = Options(command.arguments, "-a -p -d -t -n -N -u", flags="-r")
    names = options.rest or [Text.plain("REPLY")]
    line, rest = process.stdin.partition("\n")
    separators = process.separators
    is_plain = command.program == "read" and all(one.name == "-r" for one in options.given)
    has_escapes = "\\" in line.value and not options.has("-r")
    if not is_plain or has_escapes or not line.is_certain or not separators.is_known:
        for name in [*names, *command.arguments[-1:], *options.values("-a")]:
            if name.value.isidentifier():
                process.assign(name, COMPUTED)
        process.stdin = COMPUTED
        return _UNKNOWN
    process.stdin = rest or EMPTY
    # The NUL keeps a class of characters from being empty.
    each = re.escape(separators.value + "\0")
    space = re.escape(re.sub(r"\S", "", separators.value) + "\0")
    line = line.without(rf"^[{space}]+|(?<![{space}])[{space}]+$")
    for name in names[:-1]:
        field = re.match(rf"([^{each}]*)[{space}]*[{each}]?[{space}]*", line.value)
        assert field, "every part of the pattern is optional"
        process.assign(name, line.slice(0, field.end(1)))
        line = line.slice(field.end())
    if re.fullmatch(rf"[^{each}]*[{space}]*[{each}]", line.value):
        line = line.without(rf"[{space}]*[{each}]$")
    process.assign(names[-1], line)
    if rest is None:
        return _FAILURE
    return SUCCESS


def get_option(process: Process, command: CommandLine) -> Result:
    """`getopts`, for the options that it knows, each in a word of its own."""
    letters, name, *given = [*command.arguments, *[COMPUTED] * (2 - len(command.arguments))]
    index = process.value_of("OPTIND", Text.plain("1")).value
    words = [COMPUTED]
    if re.fullmatch("[1-9][0-9]?", index) and letters.is_known:
        words = list(given or process.arguments[1:])[int(index) - 1 :]
    word = first_or(words, EMPTY)
    if word.is_known and (word.value == "--" or not re.match("-.", word.value)):
        index = str(int(index) + (word.value == "--"))
        process.put("OPTIND", Variable(Text.plain(index), exported=False))
        process.assign(name, Text.plain("?"))
        return _FAILURE
    letter, value, count = word.slice(1, 2), word.slice(2), 1
    takes_value = f"{letter.value}:" in letters.value
    if takes_value and not value.value:
        value, count = first_or(words[1:], COMPUTED), 2
    is_known = letter.value.isalnum() and letter.value in letters.value and count <= len(words)
    result, following = _UNKNOWN, COMPUTED
    if is_known and (takes_value or not value.value):
        result, following = SUCCESS, Text.plain(str(int(index) + count))
    else:
        letter = value = COMPUTED
    process.assign(name, letter)
    process.put("OPTARG", Variable(value, exported=False))
    process.put("OPTIND", Variable(following, exported=False))
    return result
