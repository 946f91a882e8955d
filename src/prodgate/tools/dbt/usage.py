"""Finds why dbt would refuse a command line."""

import re
from collections.abc import Iterator

from prodgate.arguments import Given
from prodgate.model import Doubt, Fault, Node, Run, Unknown
from prodgate.tools.dbt.command import Command, is_literal
from prodgate.tools.dbt.facts import Flaw, misspelt
from prodgate.tools.dbt.library import choices_of, commands, option_table
from prodgate.tools.dbt.variables import as_mapping
from prodgate.tools.dbt.versions import Version

_OLDEST = 5  # the first minor version whose options are known
_WITH_OPERAND = ("run-operation", "init")


def usage_fault(run: Run, command: Command, version: Version) -> Fault | None:
    """The first fault, as the words after it may only look wrong because of it."""
    fault = next(_value_faults(command), None)
    if fault is not None or version.uncovered or version.minor < _OLDEST:
        return fault
    fault = next(_spelling_faults(command, version.minor), None)
    if fault is None:
        return None
    return fault._replace(doubt=_other_dbt(run, version))


def _other_dbt(run: Run, version: Version) -> Doubt | None:
    """A dbt that comes from out of sight may be of any version, with other options."""
    unseen = run.doubts.about(Unknown.PACKAGES)
    if version.origin.source is not None or unseen is None:
        return None
    return Doubt(Unknown.VERSION, unseen.origin, "this may bring any version of dbt")


def _value_faults(command: Command) -> Iterator[Fault]:
    for name, word, values, _ in command.arguments.given:
        option = option_table().find(name)
        if option and option.least and not values:
            yield Fault(Flaw.OPTION_WITHOUT_VALUE, word.origin, [name])
        for value in values:
            if name in ("--vars", "--args") and _is_no_mapping(command, value):
                yield Fault(Flaw.INVALID_MAPPING, value.origin, [name])


def _is_no_mapping(command: Command, value: Node) -> bool:
    """What follows `name=` does not matter, so it may be out of sight."""
    text = command.partial_texts.get(value, value.text)
    is_judged = is_literal(value) or re.match(r"\w+=", text) is not None
    return is_judged and as_mapping(text) is None


def _spelling_faults(command: Command, minor: int) -> Iterator[Fault]:
    if not command.name:
        if is_literal(command.word):
            yield misspelt(Flaw.UNKNOWN_COMMAND, command.word, commands().keys() - {""})
        return
    arguments = command.arguments
    words_of_name = command.name.split()
    for given in arguments.given:
        place = " ".join(words_of_name[: given.position])
        yield from _option_faults(given, place, command.name, minor)
        choices = choices_of(given.name)
        for value in filter(is_literal, given.values):
            if choices and not set(value.text.lower().split()).issubset(choices):
                yield misspelt(
                    Flaw.UNKNOWN_CHOICE, value, choices, given.word.text.partition("=")[0]
                )

    # An argument that is out of sight may be an option that takes those after it.
    if command.unknown_argument or not all(map(is_literal, arguments.rest)):
        return
    if command.name == "run-operation" and not command.operands and not arguments.has("--sql"):
        yield Fault(Flaw.OPTION_WITHOUT_VALUE, command.word.origin, [command.name])
    allowed = len(words_of_name) + (command.name in _WITH_OPERAND)
    for stray in arguments.rest[allowed:]:
        before = [given for given in arguments.given if given.position == allowed]
        if before and not before[-1].values:
            yield Fault(Flaw.STRAY_VALUE, stray.origin, [before[-1].name])
        else:
            yield Fault(Flaw.STRAY_ARGUMENT, stray.origin, [command.name])


def _option_faults(given: Given[Node], place: str, command: str, minor: int) -> Iterator[Fault]:
    """`place` is the part of the command's name that precedes the option."""
    spelling = given.word.text.partition("=")[0]
    if not spelling.startswith("--") and given.name in option_table().options:
        spelling = spelling[:2]
    origin = given.word.origin
    first, last = commands()[place].get(spelling, (0, 0))
    if first <= minor <= last:
        return
    if place != command and spelling in _options_of(command, minor):
        yield Fault(Flaw.EARLY_OPTION, origin, [spelling, command])
    elif spelling in _options_of("", minor):
        yield Fault(Flaw.LATE_OPTION, origin, [spelling, command])
    elif minor < first:
        yield Fault(Flaw.NEWER_OPTION, origin, [spelling, f"1.{first}"])
    elif last:
        yield Fault(Flaw.REMOVED_OPTION, origin, [spelling, f"1.{last + 1}"])
    elif spelling in option_table().options:
        yield Fault(Flaw.OPTION_OF_OTHER_COMMAND, origin, [spelling, command])
    else:
        known = _options_of(command, minor)
        yield misspelt(Flaw.UNKNOWN_OPTION, Node(spelling, origin), known, command)


def _options_of(command: str, minor: int) -> list[str]:
    spans = commands()[command]
    return [spelling for spelling, (first, last) in spans.items() if first <= minor <= last]
