"""Turns a table of words into checks, for facts that need no logic of their own."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from prodgate.model import (
    Check,
    Computed,
    Doubt,
    Fault,
    Fix,
    Problem,
    Profile,
    Reference,
    Related,
    Unknown,
    check,
    closest,
    quoted,
    some_of,
    toml_key,
)

from ._common import name_of, not_checked, replace_word, version_suffix


class Wording(NamedTuple):
    """What to say of one kind of `Fault`.

    The texts may use the fault's names as `{0}` or `{names}`, and `{key}` and `{in_versions}`.
    """

    rule: str
    message: str
    help: str
    minor: bool = False
    subject: str = ""
    unused: bool = False
    fix: str = ""  # the title for the fault's `changes`, if that is not the help
    safe: bool = False  # whether those changes are safe
    related: str = "it is also named here"
    assumes: Sequence[Unknown] = ()


class GapWording(NamedTuple):
    """What to say of one kind of `Computed`. The texts may use `{name}` and `{profile}`."""

    what: str
    help: str
    subject: str = ""


def fault_checks(wordings: Mapping[Any, Wording]) -> list[Check]:
    """The checks that report the faults of a table, one for each rule that it names."""
    return [fault_check(rule, wordings) for rule in _rules_of(wordings)]


def fault_check(rule: str, wordings: Mapping[Any, Wording]) -> Check:
    """The check that reports those faults of a table which belong to one rule."""

    def problems(profile: Profile) -> Iterator[Problem]:
        for fault in profile.facts(Fault):
            if fault.kind in wordings and wordings[fault.kind].rule == rule:
                yield _worded(fault, wordings[fault.kind])

    return check(rule)(problems)


def name_checks(wordings: Mapping[Any, Wording]) -> list[Check]:
    """Like `fault_checks`, for the undefined names whose `detail` is a key of the table."""
    return [_name_check(rule, wordings) for rule in _rules_of(wordings)]


def _name_check(rule: str, wordings: Mapping[Any, Wording]) -> Check:
    kind = type(next(iter(wordings)))

    def problems(profile: Profile) -> Iterator[Problem]:
        for use, detail in profile.with_detail(Reference, kind):
            if wordings[detail].rule == rule and use.name not in use.defined:
                yield undefined_name(use, wordings[detail])

    return check(rule, words=[kind])(problems)


def _rules_of(wordings: Mapping[Any, Wording]) -> list[str]:
    return sorted({wording.rule for wording in wordings.values()})


def undefined_name(use: Reference, wording: Wording) -> Problem:
    """The texts may use the name as `{0}`, its kind as `{1}` and the defined names as `{2}`."""
    assert isinstance(use.detail, Enum)
    names = [use.name, use.kind, some_of(use.defined, "or")]
    fault = Fault(use.detail, use.origin, names, meant=closest(use.name, use.defined))
    if not use.stops:
        fault = fault._replace(
            doubt=Doubt(Unknown.REACH, use.origin, "the code may skip this line")
        )
    return _worded(fault, wording._replace(subject="{0}"))


def gap_check(wordings: Mapping[Any, GapWording]) -> Check:
    """The check that reports the unknowns whose `detail` is a key of the table."""
    kind = type(next(iter(wordings)))

    def problems(profile: Profile) -> Iterator[Problem]:
        for computed, detail in profile.with_detail(Computed, kind):
            names = {"name": computed.name, "profile": toml_key(profile.name)}
            what, help, subject = (text.format(**names) for text in wordings[detail])
            yield not_checked(profile, computed, what, help)._replace(subject=subject)

    return check("not-checked", words=[kind])(problems)


def _worded(fault: Fault, wording: Wording) -> Problem:
    names, origin = fault.names, fault.origin
    message = wording.message.format(
        *names, names=quoted(names), key=name_of(origin), in_versions=version_suffix(fault.release)
    )
    help = wording.help.format(*names)
    fix = None
    if fault.meant is not None:
        help = f"did you mean `{fault.meant}`? If not, {help}"
        fix = replace_word(origin, names[0], fault.meant)
    if fault.changes:
        title = wording.fix.format(*names, meant=fault.meant) or help
        fix = Fix(title, fault.changes, wording.safe)
    related = []
    if fault.related is not None:
        related.append(Related(fault.related, wording.related))
    return Problem(
        message,
        origin,
        help,
        wording.minor or fault.is_harmless,
        wording.subject.format(*names),
        fault.release,
        fix=fix,
        related=related,
        unused=wording.unused,
        doubt=fault.doubt,
        assumes=wording.assumes,
    )
