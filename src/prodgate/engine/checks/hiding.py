"""Applies suppressions to the findings of one project."""

from collections.abc import Iterable, Iterator, Mapping

from prodgate.documents import Document
from prodgate.engine.checks.running import RawFinding
from prodgate.engine.config.files import Config
from prodgate.engine.config.settings import LintOptions
from prodgate.engine.config.suppressions import MARK, IgnoreComments
from prodgate.model import Origin, Source, Suppression
from prodgate.secrets import allows_next_line, is_allowed_by_marker
from prodgate.workspace import Snapshot

# Other secret scanners' markers count as suppressions of this rule.
_SECRET_RULE = "inline-secret"

SuppressionId = tuple[str, int, str]


class Suppressor:
    """The suppressions that apply in one project, and what they have hidden so far."""

    def __init__(
        self,
        snapshot: Snapshot,
        options: LintOptions,
        config: Config,
        documents: Mapping[str, Document],
    ) -> None:
        self.used: set[SuppressionId] = set()
        self.hidden: list[tuple[object, ...]] = []  # the identities of findings
        self._snapshot = snapshot
        self._options = options
        self._entries = options.settings(config).ignore_entries
        self._documents = documents
        self._has_mark: dict[Document, bool] = {}

    def apply(self, findings: Iterable[RawFinding]) -> list[RawFinding]:
        """The findings that no suppression hides."""
        kept = []
        for finding in findings:
            if self._options.suppressions and self._hides(finding):
                self.hidden.append((self._snapshot.root, *finding.identity))
            else:
                kept.append(finding)
        return kept

    def idle_comments(self) -> Iterator[Suppression]:
        """The suppression comments in the project's own documents that have hidden nothing."""
        for document in self._documents.values():
            if self._options.suppressions and (comments := self._comments_of(document)):
                yield from (one for one in comments.markers if one.identity not in self.used)

    def _hides(self, finding: RawFinding) -> bool:
        """A finding at a run's command can also be suppressed where its value is needed."""
        markers: list[Suppression] = []
        for origin in filter(None, (finding.problem.at, finding.problem.cause)):
            markers += self._entries.covering(finding.rule, origin)
            if comments := self._comments_at(origin):
                markers += comments.covering(finding.rule, origin.line)
        self.used.update(marker.identity for marker in markers)
        return bool(markers) or _is_allowed_by_another_scanner(finding)

    def _comments_at(self, origin: Origin) -> IgnoreComments | None:
        if origin.source is None:
            return None
        document = self._snapshot.document_of(origin.source) or self._documents.get(origin.path)
        return self._comments_of(document) if document else None

    def _comments_of(self, document: Document) -> IgnoreComments | None:
        if document not in self._has_mark:
            self._has_mark[document] = MARK in document.source.text
        if not self._has_mark[document] or not self._snapshot.has(document.source.path):
            return None
        key = ("comments", document)
        return self._snapshot.cached(key, lambda: IgnoreComments(document, self._options.rulebook))


def _is_allowed_by_another_scanner(finding: RawFinding) -> bool:
    if finding.rule.name != _SECRET_RULE:
        return False
    line = finding.problem.at.line
    if is_allowed_by_marker(_comment_on(finding.source, line, finding.problem.at.end)):
        return True
    return line > 1 and allows_next_line(_comment_on(finding.source, line - 1))


def _comment_on(source: Source, line: int, after: int = 0) -> str:
    """A line from its first `#` after an offset. A script inside a value has comments too."""
    start, end = source.line_span(line)
    if start < after <= end:
        start = after
    _, sign, comment = source.text[start:end].partition("#")
    return sign + comment
