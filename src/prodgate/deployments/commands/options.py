"""Separates the options of a command from its other arguments."""

from collections.abc import Sequence

from prodgate.deployments.text import EMPTY, Text, first_or


class Options:
    """Parsed arguments. `with_value` lists, between spaces, the options that take a value.

    Options end at the first other argument, unless they may stand `anywhere`.
    """

    def __init__(self, words: Sequence[Text], with_value: str = "", *, anywhere: bool = False):
        self.given: list[tuple[str, Text]] = []
        self.rest: list[Text] = []
        takes_value = with_value.split()
        remaining = iter(words)
        for word in remaining:
            if word.value == "--":
                self.rest += remaining
            elif not word.value.startswith("-") or word.value == "-":
                self.rest.append(word)
                if not anywhere:
                    self.rest += remaining
            elif word.value in takes_value:
                self.given.append((word.value, next(remaining, EMPTY)))
            elif word.value[:2] in takes_value:
                self.given.append((word.value[:2], word.slice(2).without("^=")))
            else:
                name, value = word.partition("=")
                self.given.append((name.value, value or EMPTY))

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.given)

    def has_letter(self, letter: str) -> bool:
        """Whether a short option is given, alone or with others as in `-ec`."""
        return any(letter in name and not name.startswith("--") for name, _ in self.given)

    def values(self, *names: str) -> list[Text]:
        return [value for name, value in self.given if name in names]

    def last(self, *names: str) -> Text | None:
        values = self.values(*names)
        if not values:
            return None
        return values[-1]

    @property
    def subcommand(self) -> str:
        return first_or(self.rest, EMPTY).value
