"""Turns raw findings into those that reports get: with a line, a snippet and masked text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from prodgate.documents import Document
from prodgate.engine.checks.hiding import SuppressionId
from prodgate.engine.checks.running import RawFinding
from prodgate.engine.checks.sensitivity import SensitivityLookup
from prodgate.engine.checks.unused_values import VariablePlace, unused_variable
from prodgate.engine.output.snippets import SnippetMaker
from prodgate.model import (
    FailOn,
    Finding,
    Level,
    Location,
    Origin,
    Problem,
    Related,
    Repair,
    Source,
    printable,
)
from prodgate.secrets import MASK, mask_key, mask_text
from prodgate.workspace import Snapshot

_LONGEST_TEXT = 4000
_MOST_RELATED = 10


class PendingFinding(NamedTuple):
    """A finding of one project. The report merges it with its equals, and fingerprints it."""

    finding: Finding  # its `fingerprint` is still the text to hash
    identity: tuple[object, ...]
    unused_variable: VariablePlace | None = None  # it is void if another run reads this variable
    suppression: SuppressionId | None = None  # it is void if another project uses this one
    idle_rule: str | None = None  # it is void if this rule had no chance in another project


class FindingBuilder:
    """Builds the findings of one project."""

    def __init__(
        self,
        snapshot: Snapshot,
        tool: str,
        project: str,
        fail_on: FailOn,
        sensitivity: SensitivityLookup | None = None,
    ) -> None:
        self._snapshot = snapshot
        self._tool = tool
        self._project = snapshot.shown(project)
        self._fail_on = fail_on
        self._sensitivity = sensitivity or SensitivityLookup()
        self._snippets: dict[Source, SnippetMaker] = {}

    def build(self, raw_findings: Iterable[RawFinding]) -> list[PendingFinding]:
        """One finding for each cause, however many profiles and runs have it."""
        groups: dict[tuple[object, ...], list[RawFinding]] = {}
        for raw in raw_findings:
            groups.setdefault(raw.identity, []).append(raw)
        pending = []
        for identity, group in groups.items():
            gravest = min(group, key=lambda raw: raw.level is not Level.ERROR)
            finding = self._finding(gravest, group)
            identity = (self._snapshot.root, *identity)
            pending.append(PendingFinding(finding, identity, unused_variable(gravest)))
        return pending

    def _finding(self, raw: RawFinding, group: list[RawFinding]) -> Finding:
        problem = raw.problem
        line, column = raw.source.position(problem.at.span[0])
        line_start, line_end = raw.source.line_span(line)
        line_length = line_end - line_start
        snippets = self._snippets_of(raw.source)
        profiles = [profile for other in group for profile in other.profiles]
        return Finding(
            id=raw.rule.id,
            rule=raw.rule.name,
            level=raw.level,
            message=_shortened(snippets.mask_message(problem.message, problem.at)),
            help=_shortened(snippets.mask_message(problem.help, problem.at)),
            note=_note(problem.overrode),
            file=self._snapshot.shown(raw.source.path),
            line=line,
            column=column,
            end_column=min(column + snippets.width(problem.at), max(line_length, column) + 1),
            key=_shortened(mask_key(problem.at.key)),
            variable=problem.at.variable and _variable_name(problem.at.variable),
            tool=self._tool,
            project=self._project,
            profiles=_unique(profile.name for profile in profiles),
            frame=snippets.snippet(problem.at),
            fails=self._fail_on.fails(raw.level),
            fingerprint=self._fingerprint_text(raw),
            runs=_unique(other.run.name for other in group if other.run),
            related=self._related(problem, group),
            fix=self._repair(problem),
            path=self._snapshot.absolute(raw.source.path),
            cause=problem.cause and self._location(problem.cause, "needed here"),
        )

    def _fingerprint_text(self, raw: RawFinding) -> str:
        """Baselines hold the hash of this text, so its form must never change."""
        origin = raw.problem.cause or raw.problem.at
        file = self._snapshot.shown(origin.path)
        key = _shortened(mask_key(origin.key))
        return "\0".join([raw.rule.id, file, key, _safe(raw.problem.subject)])

    def _snippets_of(self, source: Source) -> SnippetMaker:
        if source not in self._snippets:
            document = self._snapshot.document_of(source)
            if document is None:
                # Nothing says which of its text may be a secret, so it gets no snippet.
                document = Document(source)
                document.parsed = False
            self._snippets[source] = SnippetMaker(document, self._sensitivity)
        return self._snippets[source]

    def _related(self, problem: Problem, group: list[RawFinding]) -> tuple[Location, ...]:
        related = list(problem.related)
        if problem.overrode is not None:
            related.append(Related(problem.overrode, "the value that it overrides"))
        for other in group:
            if other.problem.cause and other.problem.at != problem.at:
                related.append(Related(other.problem.at, "this run has the same fault"))

        locations = [self._location(origin, label) for origin, label in related]
        return tuple(dict.fromkeys(filter(None, locations)))[:_MOST_RELATED]

    def _location(self, origin: Origin, label: str) -> Location | None:
        origin = origin.in_file()
        if not origin.source or origin.from_shell or not self._snapshot.has(origin.path):
            return None
        file = self._snapshot.shown(origin.path)
        line, column = origin.source.position(origin.span[0])
        return Location(_safe(label), file, line, column, self._snapshot.absolute(origin.path))

    def _repair(self, problem: Problem) -> Repair | None:
        if problem.fix is None:
            return None
        from prodgate.fixes.repairs import repair_for

        repair = repair_for(problem.fix, self._snapshot)
        if repair is None:
            return None
        return repair._replace(title=_safe(repair.title))


def _variable_name(name: str) -> str:
    """Without its `=`, a variable's name runs on into its value."""
    return _safe(re.sub(r"(?s)(?<=[\s:])\S.*", MASK, name))


def _safe(text: str) -> str:
    return _shortened(mask_text(text))


def _shortened(masked: str) -> str:
    return printable(masked)[:_LONGEST_TEXT]


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(_safe, dict.fromkeys(names)))


def _note(overrode: Origin | None) -> str:
    if overrode is None or overrode.is_default:
        return ""
    return printable(f"this overrides {overrode.describe()}")
