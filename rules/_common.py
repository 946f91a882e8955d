"""Helpers that several rules share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from prodgate.deployments.facts import Neighbours
from prodgate.model import (
    Check,
    Computed,
    Connection,
    Doubt,
    Fault,
    Fix,
    Need,
    Node,
    Origin,
    Problem,
    Profile,
    Reference,
    Related,
    Release,
    RenameKey,
    ReplaceText,
    Run,
    Unknown,
    check,
    closest,
    dotted,
    quoted,
    some_of,
    toml_key,
)

_LOCAL_HOST = (
    r"localhost(?:\.localdomain)?|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal"
)
_LOCAL_ADDRESS = rf"(?i)(?:[\w+:]+://(?:[^/@]*@)?)?(?:{_LOCAL_HOST})(?:[:/,\\]|$)"


def name_of(origin: Origin) -> str:
    """What to call the value at an origin."""
    if origin.variable and origin.key[:1] == (origin.variable,) and len(origin.key) > 1:
        return f"`{dotted(origin.key[1:])}` in `{origin.variable}`"
    if origin.key:
        return f"`{dotted(origin.key)}`"
    return "the file"


def version_suffix(release: Release | None) -> str:
    """The end of a message that holds only for some versions of a tool."""
    if release is None:
        return ""
    return f" in {release.versions}"


def problem_at(
    node: Node,
    message: str,
    help: str,
    minor: bool = False,
    subject: str = "",
    fix: Fix | None = None,
) -> Problem:
    """A problem with a value, which notes what the value overrode."""
    overrode = None
    if node.overrode:
        overrode = node.overrode.origin
    return Problem(message, node.origin, help, minor, subject, overrode=overrode, fix=fix)


def undefined_names(profile: Profile) -> Iterator[Reference]:
    """The uses of names that are not defined, apart from those that a tool's own check words."""
    for use in profile.unworded(Reference):
        if use.name not in use.defined:
            yield use


def missing(
    profile: Profile, need: Need, message: str, help: str, near_miss: Origin | None = None
) -> Problem:
    """The problem of an unmet need. In a complete run it is at the near miss, else the command."""
    problem = Problem(
        message,
        need.origin,
        help,
        minor=not (need.stops or profile.production),
        subject=",".join(need.variables),
        release=need.release,
    )
    run = profile.run
    if run and _is_developers_run(profile, run):
        # Nobody declares variables for such a run, so those out of sight may be any.
        problem = problem._replace(assumes=[Unknown.VARIABLES])
    elif need.variables:
        problem = problem._replace(related=hidden_variables(profile))
    if run is None or not run.complete:
        can_declare = need.variables and profile.production and not profile.live
        if can_declare and not near_miss and "`provides`" not in help:
            advice = "if production already sets it, list it under `provides` in prodgate.toml"
            problem = problem._replace(help=f"{help}; {advice}")
        if near_miss:
            related = [Related(near_miss, "this is the near miss"), *problem.related]
            return problem._replace(related=related)
        return problem
    return problem._replace(
        at=near_miss or run.origin,
        cause=need.origin,
        related=[Related(need.origin, "it is needed here")],
    )


def hidden_variables(profile: Profile) -> list[Related]:
    """The line that may give a profile's run more variables, if there is one."""
    doubt = profile.run.doubts.about(Unknown.VARIABLES) if profile.run else None
    if doubt is None:
        return []
    return [Related(doubt.origin, f"more variables may be set, as {doubt.why}")]


def misspelt(profile: Profile, need: Need, message: str, near_miss: Origin) -> Problem:
    """The problem of a variable that is needed, while one of a similar name is set."""
    wanted = need.variables[0]
    help = f"rename `{near_miss.variable}` to `{wanted}`"
    if near_miss.is_declaration:
        help = f"`{near_miss.variable}` is declared: see that production sets `{wanted}`, and then "
        help += "correct `provides`"
    if near_miss.source is None:
        return missing(profile, need, message, help)
    problem = missing(profile, need, message, help, near_miss.of_name)
    return problem._replace(fix=rename_variable(near_miss, wanted))


def rename_variable(variable: Origin, name: str) -> Fix | None:
    if not variable.is_editable:
        return None
    return Fix(f"rename `{variable.variable}` to `{name}`", [RenameKey(variable, name)])


def _is_developers_run(profile: Profile, run: Run) -> bool:
    """Whether neither its profile nor its own trigger makes a run production."""
    has_production_trigger = run.production and not run.fallback
    return not profile.production and not has_production_trigger


def passed_as_none(profile: Profile, what: str, variable: str, read_at: Origin) -> Problem:
    """The problem of an unset secret that the code reads as optional, and then uses."""
    at = read_at
    if profile.run:
        at = profile.run.origin
    return Problem(
        f"nothing sets {what}, so the code passes None on in the place of a secret",
        at,
        f"set `{variable}` for this command",
        subject=variable,
        cause=read_at,
        doubt=Doubt(Unknown.REACH, read_at, "the code that gets it may work without it"),
    )


def not_checked(profile: Profile, computed: Computed, what: str, help: str) -> Problem:
    """The problem of something unknown. It is an error if production itself was not checked."""
    is_error = computed.essential and profile.production
    return Problem(f"could not check {what}", computed.origin, help, minor=not is_error)


def must_be(origin: Origin, expected: str, help: str, release: Release | None = None) -> Problem:
    """The problem of a value that is not what the tool expects."""
    message = f"{name_of(origin)} must be {expected}{version_suffix(release)}"
    return Problem(message, origin, help, release=release)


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


def replace_word(origin: Origin, old: str, new: str) -> Fix | None:
    """Replaces a word that is written out at an origin."""
    span = origin.of_word(old)
    if span.written != old:
        return None
    return Fix(f"write `{new}`", [ReplaceText(span, new)])


def is_neighbour(profile: Profile, connection: Connection) -> bool:
    """Whether a connection goes to another service of the run's own Compose project."""
    host = connection.options.get("host", Node(None))
    names = {host.text}
    if host.unseen:  # A variable gives it, and its default may name the service.
        names.update(re.findall(r"[\w.][\w.-]*", host.origin.written))
    return any(not names.isdisjoint(fact.hosts) for fact in profile.facts(Neighbours))


def local_host(connection: Connection) -> Node | None:
    """The option that points a connection at the machine that runs it, if one does."""
    for key in ("host", "server_hostname", "url", "uri", "endpoint_url"):
        node = connection.options.get(key)
        if node and re.match(_LOCAL_ADDRESS, node.text):
            return node
    return None
