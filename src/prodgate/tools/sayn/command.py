"""Reads the command line `sayn run`."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from prodgate.arguments import OptionTable, RunArguments, declare
from prodgate.model import Fault, Node, Run, closest
from prodgate.tools.sayn.facts import SaynFault

_OPTIONS = declare(
    "-f|--full-load -u|--upstream-prod -d|--debug --with-tests --fail-fast --help",
    values="-p|--profile -s|--start-dt -e|--end-dt",
    lists="-t|--tasks -x|--exclude",
)


class SaynCommand(NamedTuple):
    """What a `sayn run` command asks for."""

    profile: Node | None = None
    include: Sequence[Node] = ()
    exclude: Sequence[Node] = ()
    full_load: bool = False
    with_tests: bool = False
    has_unseen_arguments: bool = False  # they may select tasks
    faults: Sequence[Fault] = ()


def parse_command(run: Run) -> SaynCommand | None:
    """None if a run's command is not `sayn run`."""
    if not run.arguments or run.arguments[0].text != "run":
        return None
    arguments = RunArguments(run.arguments[1:], OptionTable(_OPTIONS))
    if arguments.has("--help"):
        return None
    # What follows an unknown option may be its value, so only the first fault counts.
    refused = [Node(given.name, given.word.origin) for given in arguments.unknown]
    refused += [word for word in arguments.rest if not word.unseen]
    faults = [_refusal(word) for word in refused[:1]]
    for given in arguments.given:
        if given.name in _OPTIONS and len(given.values) < _OPTIONS[given.name].least:
            faults.append(Fault(SaynFault.OPTION_WITHOUT_VALUE, given.word.origin, [given.name]))
    may_select = [*arguments.rest, *arguments.values("--tasks", "--exclude")]
    return SaynCommand(
        profile=arguments.last("--profile"),
        include=list(_selectors(arguments.values("--tasks"))),
        exclude=list(_selectors(arguments.values("--exclude"))),
        full_load=arguments.has("--full-load"),
        with_tests=arguments.has("--with-tests"),
        has_unseen_arguments=any(word.unseen for word in may_select),
        faults=[*faults, *_malformed_dates(arguments)],
    )


def _refusal(word: Node) -> Fault:
    if not word.text.startswith("-"):
        return Fault(SaynFault.STRAY_ARGUMENT, word.origin)
    # The part after `=` is a value, which a message never quotes.
    option = word.text.partition("=")[0]
    meant = closest(option, [name for name in _OPTIONS if name.startswith("--")], cutoff=0.6)
    return Fault(SaynFault.UNKNOWN_OPTION, word.origin, [option], meant=meant)


def _selectors(values: Sequence[Node]) -> Iterator[Node]:
    for value in values:
        for selector in value.text.split():
            yield Node(selector, value.origin)


def _malformed_dates(arguments: RunArguments) -> Iterator[Fault]:
    for option in ("--start-dt", "--end-dt"):
        for date in arguments.values(option):
            if date.unseen:
                continue
            try:
                datetime.strptime(date.text, "%Y-%m-%d")
            except ValueError:
                yield Fault(SaynFault.MALFORMED_DATE, date.origin, [option])
