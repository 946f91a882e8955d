"""Separates the options of a shell command from its other arguments."""

from collections.abc import Sequence
from functools import cache

from prodgate.arguments import MANY, Arguments, OptionTable, Style, declare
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

    def has_letter(self, letter: str) -> bool:
        return any(letter in one.name and one.name[:2] != "--" for one in self.given)

    def _text(self, word: Text) -> str:
        return word.value

    def _tail(self, word: Text, start: int) -> Text:
        return word.slice(start)


@cache
def _table(flags: str, with_value: str, anywhere: bool) -> OptionTable:
    table = OptionTable(declare(flags, values=with_value), Style.PFLAG, mixed_arguments=0)
    if anywhere:
        return table._replace(mixed_arguments=MANY)
    return table
