"""A command after expansion, and how it ends."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from prodgate.deployments.text import COMPUTED, EMPTY, Text
from prodgate.model import Fault, Origin


class Status(Enum):
    """How a command ends."""

    SUCCESS = auto()
    FAILURE = auto()
    UNKNOWN = auto()  # a test that may go either way
    LIKELY_SUCCESS = auto()  # an ordinary program
    UNSURE = auto()  # it is meant to succeed, but what follows its `||` may be needed


class Result(NamedTuple):
    """How a command ends, and what it prints."""

    status: Status = Status.LIKELY_SUCCESS
    output: Text = COMPUTED
    stop: Fault | None = None  # why a script has failed


SILENT = Result(output=EMPTY)
SUCCESS = Result(Status.SUCCESS, EMPTY)


class CommandLine(NamedTuple):
    """A program's name and its arguments, after expansion."""

    words: Sequence[Text]
    origin: Origin
    stdin: Text = COMPUTED

    @property
    def program(self) -> str:
        return self.words[0].value.rpartition("/")[2].removesuffix(".exe")

    @property
    def arguments(self) -> Sequence[Text]:
        return self.words[1:]

    @property
    def line(self) -> str:
        return " ".join(word.value for word in self.words)

    def with_words(self, words: Sequence[Text]) -> "CommandLine":
        return CommandLine(words, self.origin, self.stdin)
