"""Reads the command line `sayn run`."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from prodgate.model import Fact, Node, Run
from prodgate.tools.sayn.facts import BadArgument, MalformedDate

_LONG_NAMES = {
    "-p": "--profile",
    "-t": "--tasks",
    "-x": "--exclude",
    "-s": "--start-dt",
    "-e": "--end-dt",
    "-f": "--full-load",
    "-u": "--upstream-prod",
    "-d": "--debug",
}
_FLAGS = ("--full-load", "--upstream-prod", "--debug", "--with-tests", "--fail-fast")
_SELECTOR_OPTIONS = ("--tasks", "--exclude")
_DATE_OPTIONS = ("--start-dt", "--end-dt")
_OPTIONS_WITH_VALUES = ("--profile", *_SELECTOR_OPTIONS, *_DATE_OPTIONS)


class SaynCommand(NamedTuple):
    """What a `sayn run` command asks for."""

    profile: Node | None = None
    include: Sequence[Node] = ()
    exclude: Sequence[Node] = ()
    full_load: bool = False
    with_tests: bool = False
    has_unseen_arguments: bool = False  # they may select tasks
    faults: Sequence[Fact] = ()


def parse_command(run: Run) -> SaynCommand | None:
    """None if a run's command is not `sayn run`."""
    words = [argument.text for argument in run.arguments]
    if words[:1] != ["run"] or "--help" in words:
        return None
    values: dict[str, list[Node]] = {option: [] for option in _OPTIONS_WITH_VALUES}
    flags = set()
    faults: list[Fact] = []
    has_unseen_arguments = False
    option = None  # the option that takes the next value
    for argument in _split_options(run.arguments[1:]):
        name = _LONG_NAMES.get(argument.text, argument.text)
        if name in _OPTIONS_WITH_VALUES:
            option = name
        elif name in _FLAGS:
            flags.add(name)
            option = None
        elif option and not name.startswith("-"):
            values[option].append(argument)
            if option not in _SELECTOR_OPTIONS:
                option = None
        elif argument.unseen:
            has_unseen_arguments = True
        else:
            faults.append(BadArgument(argument, [*_FLAGS, *_OPTIONS_WITH_VALUES]))
            # What follows may be the value of this unknown option.
            break
    faults += _malformed_dates(values)

    selectors = [*values["--tasks"], *values["--exclude"]]
    return SaynCommand(
        profile=next(reversed(values["--profile"]), None),
        include=list(_selectors(values["--tasks"])),
        exclude=list(_selectors(values["--exclude"])),
        full_load="--full-load" in flags,
        with_tests="--with-tests" in flags,
        has_unseen_arguments=has_unseen_arguments or any(node.unseen for node in selectors),
        faults=faults,
    )


def _split_options(arguments: Sequence[Node]) -> Iterator[Node]:
    """The arguments, with `--tasks=a` as `--tasks a`, and `-fpprod` as `-f -p prod`."""
    for argument in arguments:
        text = argument.text
        while len(text) > 2 and _LONG_NAMES.get(text[:2]) in _FLAGS:
            yield Node(text[:2], argument.origin)
            text = f"-{text[2:]}"
        name, has_value, value = text.partition("=")
        if len(text) > 2 and text[:2] in _LONG_NAMES:
            yield Node(text[:2], argument.origin)
            yield Node(text[2:], argument.origin)
        elif has_value and name in _OPTIONS_WITH_VALUES:
            yield Node(name, argument.origin)
            yield Node(value, argument.origin)
        elif argument.unseen:
            yield argument
        else:
            yield Node(text, argument.origin)


def _selectors(values: Sequence[Node]) -> Iterator[Node]:
    for value in values:
        for selector in value.text.split():
            yield Node(selector, value.origin)


def _malformed_dates(values: Mapping[str, Sequence[Node]]) -> Iterator[MalformedDate]:
    for option in _DATE_OPTIONS:
        for date in values[option]:
            if date.unseen:
                continue
            try:
                datetime.strptime(date.text, "%Y-%m-%d")
            except ValueError:
                yield MalformedDate(option, date.origin)
