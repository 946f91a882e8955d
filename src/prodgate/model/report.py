"""What a check hands to reports and to callers of the API. Every text in it is already masked."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from prodgate.model.rule import Level, Rule


class CannotCheck(Exception):
    """A check cannot take place: wrong usage, no project, or a mistake in prodgate.toml."""

    def __init__(self, message: str, location: "Location | None" = None) -> None:
        super().__init__(message)
        self.location = location  # the line at fault, if it is in a file that configures prodgate


class Snippet(NamedTuple):
    """A masked source line, and the part of it to underline."""

    text: str
    start: int
    end: int


class Location(NamedTuple):
    """A place that is related to a finding."""

    label: str
    file: str
    line: int
    column: int
    path: str = ""  # the absolute path of `file`


class Edit(NamedTuple):
    """One replacement in a file. Lines and columns count characters from 1; the end is left out."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    path: str = ""  # the absolute path of `file`


class Repair(NamedTuple):
    """A rule's fix, worked out as edits."""

    title: str
    safe: bool
    edits: tuple[Edit, ...]

    @property
    def label(self) -> str:
        return "fix" if self.safe else "unsafe fix"


class Finding(NamedTuple):
    """One problem, with its rule and its place."""

    id: str
    rule: str
    level: Level
    message: str
    help: str
    note: str
    file: str
    line: int
    column: int
    end_column: int
    key: str
    variable: str | None
    tool: str
    project: str
    profiles: tuple[str, ...]
    frame: Snippet | None
    fails: bool
    fingerprint: str
    baselined: bool = False
    runs: tuple[str, ...] = ()
    related: tuple[Location, ...] = ()
    fix: Repair | None = None
    path: str = ""  # the absolute path of `file`
    cause: Location | None = None  # where the value is needed, if the finding is at a run

    @property
    def label(self) -> str:
        if self.id == self.rule:
            return self.id
        return f"{self.id} {self.rule}"


class Checked(NamedTuple):
    """A profile that was checked."""

    project: str
    tool: str
    profile: str
    production: bool


class CheckedRun(NamedTuple):
    """A run that was checked."""

    name: str
    file: str
    line: int
    tool: str
    project: str
    profile: str
    starts: str
    directory: str | None
    production: bool
    complete: bool


class Report(NamedTuple):
    """The outcome of `validate`."""

    findings: Sequence[Finding]
    checked: Sequence[Checked]
    rules: Sequence[Rule]
    trusted: int
    not_checked: int
    suppressed: int
    runs: Sequence[CheckedRun] = ()
    unchecked_projects: Sequence[str] = ()  # those whose production was not checked
    empty_projects: Sequence[str] = ()  # those of them that have no pipeline or task
    checked_against: Sequence[str] = ()  # of `runs`, `declarations`, `this machine` and `files`

    @property
    def passed(self) -> bool:
        return not any(finding.fails for finding in self.findings)

    @property
    def new_findings(self) -> list[Finding]:
        """Those that the baseline does not hold."""
        return [finding for finding in self.findings if not finding.baselined]


class Entry(NamedTuple):
    """One resolved value. `overrode` lists the weaker values and their origins, strongest first."""

    key: str
    value: Any
    origin: str
    overrode: tuple[tuple[Any, str], ...]


class Resolved(NamedTuple):
    """A profile as `show` prints it. One that is not `loaded` has no values."""

    project: str
    tool: str
    profile: str
    production: bool
    loaded: bool
    values: Mapping[str, Any]
    entries: Sequence[Entry]
    variables: Mapping[str, str]
    runs: Sequence[str] = ()  # runs of the project, whose own variables are not among these values
    reason: str = ""  # why it is production, or why not


class Difference(NamedTuple):
    """A key whose value differs between two profiles; None where one of them lacks it."""

    key: str
    before: Entry | None
    after: Entry | None


class Comparison(NamedTuple):
    """Two profiles, as `diff` prints them."""

    before: Resolved
    after: Resolved
    differences: Sequence[Difference]
