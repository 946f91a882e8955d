"""Matches the words of a command line with the options that a program declares."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.analysis.python.interpreter.values import (
    COMMAND_LINE,
    NONE,
    UNKNOWN,
    Sentinel,
    Value,
    derived,
    new_list,
    one_of,
)
from prodgate.model import Unseen

# The words after the program's name. None if they are out of sight.
Words = Sequence[Value] | None


class CommandOption(NamedTuple):
    """An option or positional argument of a program."""

    name: str  # of the parameter or attribute that gets its value
    flags: Sequence[str] = ()  # none for a positional argument
    default: Value = NONE
    switches: dict[str, Value] | None = None  # for an option without a value: what each flag gives
    choices: Sequence[Value] = ()
    required: bool = False
    many: bool = False  # whether it takes all the words that follow
    repeated: bool = False  # whether each use adds an item
    is_text: bool = True  # false if the program converts the word

    def unknown_value(self) -> Value:
        """Its possible values, when the command line is out of sight."""
        inputs = (*self.flags, COMMAND_LINE)[:1]
        if self.many or self.repeated:
            return derived(Unseen.COMPUTED, Value(None, inputs=inputs))
        possible = list(self.choices) or [Value(Sentinel.INPUT, inputs=inputs)]
        if self.switches:
            possible = list(self.switches.values())
        if not self.required:
            possible.insert(0, self.default)
        return one_of(possible, inputs)


class ParsedWords(NamedTuple):
    """The value of each option, and the words that are left for a subcommand."""

    values: dict[str, Value]
    rest: Words


def parse_words(
    options: Sequence[CommandOption], words: Words, *, has_commands: bool
) -> ParsedWords:
    given: dict[str, list[Value]] = {}
    rest = words
    if words is not None:
        rest = _take_words(options, list(words), given, has_commands=has_commands)
    values = {}
    for option in options:
        if option.name in given:
            values[option.name] = _given_value(option, given[option.name])
        elif rest is None or option.required:
            values[option.name] = option.unknown_value()
        else:
            values.setdefault(option.name, option.default)
    return ParsedWords(values, rest)


def _take_words(
    options: Sequence[CommandOption],
    words: list[Value],
    given: dict[str, list[Value]],
    *,
    has_commands: bool,
) -> Words:
    """Fill `given`, and return the words that are left. None if some could not be understood."""
    by_flag: dict[str, CommandOption] = {}
    for option in options:
        by_flag |= dict.fromkeys(option.flags, option)
    positionals = [option for option in options if not option.flags]
    while words:
        word = words.pop(0)
        flag = word.text.partition("=")[0]
        if flag in by_flag:
            option = by_flag[flag]
            given.setdefault(option.name, []).extend(_take_values(option, word, words))
        elif word.is_unknown or word.text.startswith("-"):
            return None
        elif positionals:
            given.setdefault(positionals[0].name, []).append(word)
            if not positionals[0].many:
                positionals.pop(0)
        elif has_commands:
            return [word, *words]
    return []


def _take_values(option: CommandOption, word: Value, words: list[Value]) -> list[Value]:
    """The values of the option that a word names. They are removed from the words that follow."""
    flag, equals, attached = word.text.partition("=")
    if option.switches:
        return [option.switches[flag]]
    if equals:
        return [derived(attached, word)]
    taken: list[Value] = []
    while words and (not taken or (option.many and not words[0].text.startswith("-"))):
        taken.append(words.pop(0))
    return taken


def _given_value(option: CommandOption, words: list[Value]) -> Value:
    if not words or not (option.is_text or option.switches):
        return UNKNOWN
    if option.many or option.repeated:
        return new_list(words, frozen=True, is_open=any(word.is_unknown for word in words))
    if words[-1].is_unknown and option.choices:
        return one_of(option.choices, words[-1].inputs)
    return words[-1]
