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
from prodgate.arguments import MANY, Arguments, Option, OptionTable, Style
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
    nargs: Value = NONE
    repeated: bool = False  # whether each use adds an item
    is_text: bool = True  # false if the program converts the word

    @property
    def limits(self) -> tuple[int, int]:
        """The least and the most words that it takes."""
        if self.switches:
            return 0, 0
        if isinstance(self.nargs.data, int) and self.nargs.data > 0:
            return self.nargs.data, self.nargs.data
        if self.nargs.data is None:
            return 1, 1
        if self.nargs.text == "?":
            return 0, 1
        return 0, MANY

    @property
    def gives_list(self) -> bool:
        return self.repeated or self.nargs.data not in (None, "?")

    def unknown_value(self) -> Value:
        """Its possible values, when the command line is out of sight."""
        inputs = (*self.flags, COMMAND_LINE)[:1]
        if self.gives_list:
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
    unknown: str = ""  # the first option that the program does not declare


class _Arguments(Arguments[Value]):
    def _text(self, word: Value) -> str:
        return word.text

    def _tail(self, word: Value, start: int) -> Value:
        return derived(word.text[start:], word)


def parse_words(
    options: Sequence[CommandOption], words: Words, style: Style, *, has_commands: bool
) -> ParsedWords:
    given: dict[str, list[Value]] = {}
    rest, unknown = words, ""
    if words is not None:
        arguments = _Arguments(words, _table(options, style, has_commands=has_commands))
        given = _named_values(options, arguments)
        rest = _add_positionals(options, arguments, given)
        if arguments.unknown:
            unknown = arguments.unknown[0].name
    if rest and not has_commands:
        rest = []
    values = {}
    for option in options:
        if option.name in given:
            values[option.name] = _given_value(option, given[option.name])
        elif rest is None or option.required:
            values[option.name] = option.unknown_value()
        else:
            values.setdefault(option.name, option.default)
    return ParsedWords(values, rest, unknown)


def _table(options: Sequence[CommandOption], style: Style, *, has_commands: bool) -> OptionTable:
    by_flag = {}
    positional_count = 0
    for option in options:
        for flag in option.flags:
            by_flag[flag] = Option(flag, *option.limits)
        if not option.flags:
            positional_count += option.limits[1]
    if has_commands:
        return OptionTable(by_flag, style, positional_count)
    return OptionTable(by_flag, style)


def _named_values(
    options: Sequence[CommandOption], arguments: _Arguments
) -> dict[str, list[Value]]:
    given: dict[str, list[Value]] = {}
    by_flag: dict[str, CommandOption] = {}
    for option in options:
        by_flag |= dict.fromkeys(option.flags, option)
    for flag, _, values, _ in arguments.given:
        if flag not in by_flag:
            continue
        option = by_flag[flag]
        if option.switches:
            values = [option.switches[flag]]
        if option.repeated:
            given.setdefault(option.name, []).extend(values)
        else:
            given[option.name] = values
    return given


def _add_positionals(
    options: Sequence[CommandOption], arguments: _Arguments, given: dict[str, list[Value]]
) -> Words:
    """Add to `given`, and return the words that are left. None if some are not understood."""
    words = arguments.rest
    if arguments.unknown:
        words = words[: arguments.unknown[0].position]
    for option in options:
        if option.flags or not words:
            continue
        most = option.limits[1]
        if any(word.is_unknown for word in words[:most]):
            return None
        given[option.name], words = words[:most], words[most:]
    if arguments.unknown or (words and words[0].is_unknown):
        return None
    return words


def _given_value(option: CommandOption, words: list[Value]) -> Value:
    if not words or not (option.is_text or option.switches):
        return UNKNOWN
    if option.gives_list:
        return new_list(words, frozen=True, is_open=any(word.is_unknown for word in words))
    if words[-1].is_unknown and option.choices:
        return one_of(option.choices, words[-1].inputs)
    return words[-1]
