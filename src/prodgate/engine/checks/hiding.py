"""Applies suppressions to the findings of one project."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from prodgate.documents import Document
from prodgate.engine.checks.running import RawFinding
from prodgate.engine.config.rulebook import Rulebook
from prodgate.engine.config.suppressions import MARK, IgnoreComments, IgnoreEntries, IgnoreMarker
from prodgate.model import Origin, Source, Suppression
from prodgate.secrets import allows_next_line, is_allowed_by_marker
from prodgate.workspace import Snapshot

# Other secret scanners' markers count as suppressions of this rule.
_SECRET_RULE = "inline-secret"


class Suppressed(NamedTuple):
    """The outcome of applying suppressions."""

    kept: list[RawFinding]
    hidden: list[RawFinding]
    used: list[IgnoreMarker]


class Suppressor:
    """The suppressions that apply in one project."""

    def __init__(
        self,
        snapshot: Snapshot,
        rulebook: Rulebook,
        entries: IgnoreEntries,
        documents: Mapping[str, Document],
    ) -> None:
        self._snapshot = snapshot
        self._rulebook = rulebook
        self._entries = entries
        self._documents = documents
        self._with_comments: dict[Document, bool] = {}

    def comment_markers(self) -> list[IgnoreMarker]:
        """The suppression comments in the project's own documents."""
        markers = []
        for path, document in self._documents.items():
            if self._has_comments(document) and self._snapshot.has(path):
                markers += self._comments_of(document).markers
        return markers

    def apply(self, findings: Iterable[RawFinding]) -> Suppressed:
        outcome = Suppressed([], [], [])
        for finding in findings:
            markers = self._covering(finding)
            outcome.used.extend(markers)
            if markers or self._is_allowed_by_another_scanner(finding):
                outcome.hidden.append(finding)
            else:
                outcome.kept.append(finding)
        return outcome

    def _covering(self, finding: RawFinding) -> list[IgnoreMarker]:
        """A finding at a run's command can also be suppressed where its value is needed."""
        markers: list[IgnoreMarker] = []
        for origin in (finding.problem.at, finding.problem.cause):
            if origin is None:
                continue
            markers += self._entries.covering(finding.rule, origin)
            document = self._document_at(origin)
            if document is not None and self._has_comments(document):
                markers += self._comments_of(document).covering(finding.rule, origin.line)
        return markers

    def _is_allowed_by_another_scanner(self, finding: RawFinding) -> bool:
        if finding.rule.name != _SECRET_RULE:
            return False
        line = finding.problem.at.line
        if is_allowed_by_marker(_comment_on(finding.source, line, finding.problem.at.end)):
            return True
        return line > 1 and allows_next_line(_comment_on(finding.source, line - 1))

    def _document_at(self, origin: Origin) -> Document | None:
        if origin.source is None or not self._snapshot.has(origin.path):
            return None
        return self._snapshot.document_of(origin.source) or self._documents.get(origin.path)

    def _has_comments(self, document: Document) -> bool:
        if document not in self._with_comments:
            self._with_comments[document] = MARK in document.source.text
        return self._with_comments[document]

    def _comments_of(self, document: Document) -> IgnoreComments:
        key = ("comments", document)
        return self._snapshot.cached(key, lambda: IgnoreComments(document, self._rulebook))


def _comment_on(source: Source, line: int, after: int = 0) -> str:
    """A line from its first `#` after an offset. A script inside a value has comments too."""
    start, end = source.line_span(line)
    if start < after <= end:
        start = after
    _, sign, comment = source.text[start:end].partition("#")
    return sign + comment


def idle_suppressions(
    markers: Sequence[IgnoreMarker], rule_ids: set[str], rulebook: Rulebook
) -> list[Suppression]:
    """Facts about markers that matched nothing, although the rules in `rule_ids` had a chance."""
    idle = []
    for marker in markers:
        if marker.rule is None or not marker.reason or marker.rule.id in rule_ids:
            known = rulebook.by_name.keys()
            idle.append(
                Suppression(
                    marker.name, marker.origin, marker.reason, known, marker.entry, marker.comment
                )
            )
    return idle
