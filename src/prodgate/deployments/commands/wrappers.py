"""The commands that start another command: `env`, `timeout` and their like."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from prodgate.deployments.command_line import CommandLine, Result, Status
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.options import Options
from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, Text
from prodgate.workspace.env_files import Dialect


class Wrapper(NamedTuple):
    """What stands between a wrapper's name and the command that it starts."""

    options_with_value: str = ""
    positional_count: int = 0


WRAPPERS = {
    "command": Wrapper(),
    "dumb-init": Wrapper(),
    "flock": Wrapper("-w -E", 1),
    "gosu": Wrapper("", 1),
    "nice": Wrapper("-n"),
    "nohup": Wrapper(),
    "setsid": Wrapper(),
    "stdbuf": Wrapper("-o -e -i"),
    "su-exec": Wrapper("", 1),
    "sudo": Wrapper("-u -g"),
    "time": Wrapper("-f -o"),
    "timeout": Wrapper("-s -k --signal --kill-after", 1),
    "tini": Wrapper(),
    "xvfb-run": Wrapper("-s -n --server-args"),
}


def unwrap(process: Process, command: CommandLine) -> Result:
    wrapper = WRAPPERS[command.program]
    options = Options(command.arguments, wrapper.options_with_value)
    if command.program == "command" and options.has("-v", "-V"):
        return Result(Status.UNKNOWN)
    words = options.rest[wrapper.positional_count :]
    return process.run_command(command.with_words(words))


def with_variables(process: Process, command: CommandLine) -> Result:
    """`env NAME=value command`."""
    options = Options(command.arguments, "-u --unset -C --chdir")
    inner = process.subshell()
    if options.has("-i", "--ignore-environment"):
        inner.variables = {}
    for name in options.values("-u", "--unset"):
        inner.variables.pop(name.value, None)
    for directory in options.values("-C", "--chdir"):
        inner.directory = inner.absolute(directory.value)
    words = options.rest
    while words and ("=" in words[0].value or not words[0].is_known):
        name, value = words.pop(0).partition("=")
        inner.assign(name, value or COMPUTED, export=True)
    if not words:
        return Result()
    return inner.run_command(command.with_words(words))


def with_env_file(process: Process, command: CommandLine) -> Result:
    """`dotenv run`, from python-dotenv."""
    outer = Options(command.arguments, "-f --file -e")
    words = outer.rest
    if outer.subcommand == "run":
        words = Options(outer.rest[1:]).rest
    inner = process.subshell()
    path = outer.last("-f", "--file", "-e") or Text.plain(".env")
    inner.variables |= load_env_file(inner, path, Dialect.PYTHON_DOTENV)
    return inner.run_command(command.with_words(words))


def xargs(process: Process, command: CommandLine) -> Result:
    """It starts a command with arguments that are out of sight."""
    options = Options(command.arguments, "-I -n -P -L -d -a")
    placeholder = options.last("-I")
    words = [*options.rest, COMPUTED]
    if placeholder and placeholder.value:
        words = _with_unseen(options.rest, placeholder.value)
    if options.rest:
        process.subshell().run_command(command.with_words(words))
    return Result()


def find(process: Process, command: CommandLine) -> Result:
    """`find ... -exec command {} ;`."""
    typed = [word.value for word in command.arguments]
    if "-exec" in typed:
        words = command.arguments[typed.index("-exec") + 1 : -1]
        process.subshell().run_command(command.with_words(_with_unseen(words, "{}")))
    return Result()


def _with_unseen(words: Sequence[Text], placeholder: str) -> list[Text]:
    return [word.substitute(re.escape(placeholder), lambda _: COMPUTED) for word in words]
