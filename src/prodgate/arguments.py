"""Splits the words of a command line into options and other arguments.

argparse, click and getopt lose where a word was written, and refuse what they do not know.
"""

import re
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from prodgate.model import Node

Word = TypeVar("Word")

MANY = sys.maxsize


class Style(Enum):
    """The library with which a program reads its options."""

    GETOPT = auto()  # and click: `-d=x` gives `=x`
    PFLAG = auto()  # and clap, as in docker and uv: `-d=x` gives `x`
    ARGPARSE = auto()  # `-d=x` gives `x`, `--de` means `--dest`, and `-1` is no option


class Option(NamedTuple):
    """An option, and how many values it takes."""

    name: str
    least: int = 0
    most: int = 0


class OptionTable(NamedTuple):
    """The options that a program knows."""

    options: Mapping[str, Option]  # by each spelling
    style: Style = Style.GETOPT
    # Options end at the first other argument after this many: 0 for `env`, `MANY` for `cp`.
    mixed_arguments: int = MANY

    def find(self, spelling: str) -> Option | None:
        if spelling in self.options:
            return self.options[spelling]
        if self.style is Style.ARGPARSE and spelling.startswith("--"):
            matches = {option for key, option in self.options.items() if key.startswith(spelling)}
            if len(matches) == 1:
                return matches.pop()
        return None

    def is_option(self, text: str) -> bool:
        if self.style is Style.ARGPARSE and re.fullmatch(r"-\d*\.?\d+", text):
            return text in self.options
        return text.startswith("-") and text != "-"


def declare(flags: str = "", *, values: str = "", lists: str = "") -> dict[str, Option]:
    """Options that take no value, one value, or several. `-t|--target` is named `--target`."""
    options: dict[str, Option] = {}
    for declarations, least, most in ((flags, 0, 0), (values, 1, 1), (lists, 1, MANY)):
        for declaration in declarations.split():
            spellings = declaration.split("|")
            options |= dict.fromkeys(spellings, Option(spellings[-1], least, most))
    return options


class Given(NamedTuple, Generic[Word]):
    """One use of an option."""

    name: str
    word: Word  # the word that names it
    values: list[Word]
    position: int  # how many other arguments precede it


class Arguments(ABC, Generic[Word]):
    """A parsed command line. A subclass says how to read its kind of word.

    An option that the table lacks is taken for a flag. It is in `given`, and in `unknown` too,
    since the word after it may really be its value.
    """

    def __init__(self, words: Iterable[Word], table: OptionTable) -> None:
        self.given: list[Given[Word]] = []
        self.unknown: list[Given[Word]] = []
        self.rest: list[Word] = []
        self._table = table
        self._words = deque(words)
        while self._words:
            word = self._words.popleft()
            if self._text(word) == "--":
                break
            if table.is_option(self._text(word)):
                self._read_options(word)
                continue
            self.rest.append(word)
            if len(self.rest) > table.mixed_arguments:
                break
        self.rest += self._words

    @abstractmethod
    def _text(self, word: Word) -> str:
        """What can be seen of a word."""

    @abstractmethod
    def _tail(self, word: Word, start: int) -> Word:
        """A word without its first characters."""

    def has(self, *names: str) -> bool:
        return any(given.name in names for given in self.given)

    def values(self, *names: str) -> list[Word]:
        found = []
        for given in self.given:
            if given.name in names:
                found += given.values
        return found

    def last(self, *names: str) -> Word | None:
        return next(reversed(self.values(*names)), None)

    @property
    def subcommand(self) -> str:
        if not self.rest:
            return ""
        return self._text(self.rest[0])

    def _read_options(self, word: Word) -> None:
        text = self._text(word)
        spelling, equals, _ = text.partition("=")
        is_long = len(spelling) > 2 and spelling in self._table.options
        if not is_long and not text.startswith("--"):
            self._read_letters(word)
        elif equals:
            self._add(spelling, word, [self._tail(word, len(spelling) + 1)])
        else:
            self._add(spelling, word, [])

    def _read_letters(self, word: Word) -> None:
        """A group such as `-qr`. The rest of the word is the value of a letter that takes one."""
        text = self._text(word)
        for end, letter in enumerate(text[1:], start=2):
            option = self._table.find(f"-{letter}")
            if text.startswith("=", end) and self._table.style is not Style.GETOPT:
                self._add(f"-{letter}", word, [self._tail(word, end + 1)])
                return
            if option and option.most and end < len(text):
                self._add(f"-{letter}", word, [self._tail(word, end)])
                return
            self._add(f"-{letter}", word, [])

    def _add(self, spelling: str, word: Word, values: list[Word]) -> None:
        known = self._table.find(spelling)
        name, least, most = known or Option(spelling)
        if values and self._table.style is Style.ARGPARSE:
            most = 1
        while self._words and len(values) < most:
            if len(values) >= least and self._table.is_option(self._text(self._words[0])):
                break
            values.append(self._words.popleft())
        self.given.append(Given(name, word, values, len(self.rest)))
        if known is None:
            self.unknown.append(self.given[-1])


class RunArguments(Arguments[Node]):
    """The arguments of a run. One that is out of sight counts as no option."""

    def _text(self, word: Node) -> str:
        return word.text

    def _tail(self, word: Node, start: int) -> Node:
        return Node(word.text[start:], word.origin)
