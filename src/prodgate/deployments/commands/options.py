"""Separates the options of a shell command from its other arguments."""

from collections.abc import Sequence
from functools import cache

from prodgate.arguments import MANY, Arguments, OptionTable, Style, declare
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.process import Process
from prodgate.deployments.text import Text


class Options(Arguments[Text]):
    """Parsed arguments. `with_value` and `flags` list options, in the form that `declare` takes.

    Options end at the first other argument, unless they may stand `anywhere`.
    """

    def __init__(
        self,
        words: Sequence[Text],
        with_value: str = "",
        *,
        flags: str = "",
        anywhere: bool = False,
    ) -> None:
        super().__init__(words, _table(flags, with_value, anywhere))

    def _text(self, word: Text) -> str:
        return word.value

    def _tail(self, word: Text, start: int) -> Text:
        return word.slice(start)


def known_options(
    process: Process,
    command: CommandLine,
    with_value: str = "",
    *,
    flags: str = "",
    anywhere: bool = False,
) -> Options:
    """A command's options. One that is not listed may change anything, so it is a doubt."""
    options = Options(command.arguments, with_value, flags=flags, anywhere=anywhere)
    for option in options.unknown:
        process.add_unknown_form(option.word.origin, "this option is not known")
    return options


@cache
def _table(flags: str, with_value: str, anywhere: bool) -> OptionTable:
    table = OptionTable(declare(flags, values=with_value), Style.PFLAG, mixed_arguments=0)
    if anywhere:
        return table._replace(mixed_arguments=MANY)
    return table
