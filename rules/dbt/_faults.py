"""Turns faults into problems, by a table of words."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prodgate.model import Problem, Profile, Related, Unknown, closest
from prodgate.tools.dbt.facts import Fault, Flaw

from .._common import name_of
from ._fixes import replace_word, word_in


class Words(NamedTuple):
    """What to say of a flaw. `{name}` and `{other}` are the fault's, and `{key}` is its place."""

    message: str
    help: str
    minor: bool = False
    subject: str = "{name}"
    related: str = ""


def worded(profile: Profile, table: Mapping[Flaw, Words]) -> Iterator[Problem]:
    for fault in profile.facts(Fault):
        if fault.flaw in table:
            yield from _problem(fault, table[fault.flaw])


def _problem(fault: Fault, words: Words) -> Iterator[Problem]:
    meant = closest(fault.name, fault.known)
    # Packages that are out of sight supply many names. Only a likely misspelling is worth a look.
    if fault.doubt and fault.doubt.what is Unknown.PACKAGES and meant is None:
        return
    parts = {"name": fault.name, "other": fault.other, "key": name_of(fault.origin)}
    problem = Problem(
        words.message.format_map(parts),
        fault.origin,
        words.help.format_map(parts),
        minor=words.minor or fault.is_harmless,
        subject=words.subject.format_map(parts),
        doubt=fault.doubt,
    )
    if fault.related is not None:
        problem = problem._replace(related=[Related(fault.related.of_name, words.related)])
    if fault.known:
        problem = problem._replace(at=word_in(fault.origin, fault.name) or fault.origin)
    if meant is not None:
        help = f"did you mean `{meant}`? If not, {problem.help}"
        problem = problem._replace(help=help, fix=replace_word(fault.origin, fault.name, meant))
    yield problem
