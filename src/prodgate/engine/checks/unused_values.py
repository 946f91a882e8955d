"""Keeps "nothing reads this" only where it holds for every run that sees the value."""

from collections.abc import Iterable, Iterator, Sequence

from prodgate.engine.checks.running import RawFinding
from prodgate.model import Origin, Profile, Run

# A tool, and the name, file and offset of a variable. Those of a rendered file share one place.
VariablePlace = tuple[str, str, str, int]


def without_values_in_use(
    findings: Sequence[RawFinding], profiles: Sequence[Profile]
) -> list[RawFinding]:
    """Drop each `unused` problem that another run of the same profile does not share."""
    reporters: dict[tuple[str, str, int], set[int]] = {}
    for finding in findings:
        if finding.problem.unused:
            reporters.setdefault(_key(finding), set()).update(map(id, finding.profiles))
    if not reporters:
        return list(findings)

    readers: dict[str, int] = {}
    for profile in profiles:
        readers[profile.name] = readers.get(profile.name, 0) + profile.loaded
    kept = []
    for finding in findings:
        if _is_about_a_setting(finding):
            key = _key(finding)
            if len(reporters[key]) < readers[key[0]]:
                continue
        kept.append(finding)
    return kept


def variables_in_use(
    findings: Sequence[RawFinding], profiles: Sequence[Profile]
) -> set[VariablePlace]:
    """The variables that some run gets and does not report. One job may start several projects."""
    reported: dict[int, set[VariablePlace]] = {}
    for finding in findings:
        place = unused_variable(finding)
        if place is not None:
            reported.setdefault(id(finding.profiles[0]), set()).add(place)
    in_use = set()
    done = set()
    for profile in profiles:
        unused = frozenset(reported.get(id(profile), ()))
        key = (id(profile.run and profile.run.variables), profile.loaded, unused)
        if key not in done:
            done.add(key)
            in_use.update(set(_variables_of(profile)) - unused)
    return in_use


def variables_of_broken_runs(tool: str, runs: Iterable[Run]) -> Iterator[VariablePlace]:
    """What a script that is missing would read is not known, so all of these may be in use."""
    for run in runs:
        if run.missing_script:
            for name, node in run.variables.items():
                yield _place(tool, name, node.origin)


def unused_variable(finding: RawFinding) -> VariablePlace | None:
    """The variable of a run that a finding calls unused, if it does."""
    if not finding.problem.unused or len(finding.profiles) != 1:
        return None
    (profile,) = finding.profiles
    name = finding.problem.at.variable
    if profile.run is None or name is None or name not in profile.run.variables:
        return None
    return _place(profile.tool, name, profile.run.variables[name].origin)


def _is_about_a_setting(finding: RawFinding) -> bool:
    if not finding.problem.unused or len(finding.profiles) != 1 or unused_variable(finding):
        return False
    # Only its own run sees a file that a step writes.
    run = finding.profiles[0].run
    return run is None or run.origin.source is None or run.origin.source.path != finding.source.path


def _key(finding: RawFinding) -> tuple[str, str, int]:
    return (finding.profiles[0].name, finding.source.path, finding.problem.at.start)


def _variables_of(profile: Profile) -> Iterator[VariablePlace]:
    if profile.run is not None and profile.loaded:
        for name, node in profile.run.variables.items():
            yield _place(profile.tool, name, node.origin)


def _place(tool: str, name: str, origin: Origin) -> VariablePlace:
    origin = origin.in_file()
    return (tool, name, origin.path, origin.start)
