"""Reads suppressions: comments in a project's files, and `[[ignore]]` entries in prodgate.toml."""

import re
from collections.abc import Iterator

from prodgate.documents import Document
from prodgate.engine.config.files import Config
from prodgate.engine.config.rulebook import Rulebook
from prodgate.model import Origin, Rule, Suppression, dotted
from prodgate.workspace import GlobTable

MARK = "prodgate:"
_IGNORE_COMMENT = r"(?:#-?|--)[ \t]*prodgate:[ \t]*ignore\b(?:[ \t]*\[([^][\n]*)\])?"
# A reason ends where the comment starts to speak to another linter.
_DIRECTIVE = (
    r"#\s*(?:noqa|nosec|yamllint|(?:prodgate|type|pragma|fmt|ruff|pylint|pyright|gitleaks):)"
)


class IgnoreEntries:
    """The `[[ignore]]` entries of one configuration, indexed by rule, key and file."""

    def __init__(self, config: Config, rulebook: Rulebook) -> None:
        self.markers: list[Suppression] = []
        grouped: dict[tuple[str, str], list[tuple[str, Suppression]]] = {}
        for entry in config.root.at("ignore").items:
            name = entry.at("rule")
            rule = rulebook.configured(name.text, name.origin)
            glob = config.glob(entry.at("file"))
            reason = entry.at("reason").text
            marker = Suppression(
                name.text, rule.id, name.origin, reason, rulebook.by_name, entry.origin, glob
            )
            self.markers.append(marker)
            grouped.setdefault((rule.id, entry.at("key").text), []).append((glob, marker))
        self._tables = {key: GlobTable(entries) for key, entries in grouped.items()}

    def covering(self, rule: Rule, origin: Origin) -> Iterator[Suppression]:
        """The entries for a value's own key, for a table above it, or for any key."""
        if not self._tables:
            return
        parts = dotted(origin.key).split(".")
        for length in range(len(parts) + 1):
            table = self._tables.get((rule.id, ".".join(parts[:length])))
            if table is not None:
                yield from table.values_for(origin.path)


class IgnoreComments:
    """The comments of one document, by the line that each is about."""

    def __init__(self, document: Document, rulebook: Rulebook) -> None:
        self.source = document.source
        self.markers: list[Suppression] = []
        self._markers_by_line: dict[int, list[Suppression]] = {}
        for line, start, end in _comments(document):
            markers = list(self._markers_in(start, end, rulebook))
            self.markers += markers
            self._markers_by_line.setdefault(line, []).extend(markers)
            # A finding about a whole file is on its first line, where no comment can be above it.
            if line > 1 and self.source.line_of(start) == 1:
                self._markers_by_line.setdefault(1, []).extend(markers)

    def covering(self, rule: Rule, line: int) -> Iterator[Suppression]:
        for marker in self._markers_by_line.get(line, ()):
            if marker.rule_id == rule.id and marker.is_valid:
                yield marker

    def _markers_in(self, start: int, end: int, rulebook: Rulebook) -> Iterator[Suppression]:
        text = self.source.text
        if text.find(MARK, start, end) < 0:
            return
        for match in re.compile(_IGNORE_COMMENT).finditer(text, start, end):
            reason = _reason(text[match.end() : end])
            names = re.findall(r"[^,\s]+", match[1] or "") or [""]
            comment = None
            if len(names) == 1:
                comment = self._own_part(match, start, end)
            for name in names:
                origin = Origin(self.source, ("ignore", name), *match.span())
                rule = rulebook.get(name)
                rule_id = rule.id if rule else None
                yield Suppression(name, rule_id, origin, reason, rulebook.by_name, comment=comment)

    def _own_part(self, marker: re.Match[str], start: int, end: int) -> Origin | None:
        """The part of a comment that can be deleted with a marker, leaving the rest a comment."""
        text = self.source.text
        if directive := re.compile(_DIRECTIVE).search(text, marker.end(), end):
            if text.startswith("#", start) and not marker[0].startswith("#-"):
                return Origin(self.source, (), marker.start(), directive.start())
            return None
        if marker.start() == start or text.startswith("#", start):
            return Origin(self.source, (), marker.start(), end)
        return None


def _comments(document: Document) -> Iterator[tuple[int, int, int]]:
    """Each comment's span, after the line that it is about.

    That is its own line or, if it stands alone, the next line that is no comment.
    """
    source = document.source
    about: dict[int, int] = {}
    for start, end in reversed(document.comments):
        line = source.line_of(start)
        line_start, _ = source.line_span(line)
        about[line] = line
        if not source.text[line_start:start].strip():
            about[line] = about.get(line + 1, line + 1)
        yield about[line], start, end


def _reason(rest_of_comment: str) -> str:
    reason = re.split(_DIRECTIVE, rest_of_comment, maxsplit=1)[0].strip()
    if re.search(r"\w", reason):
        return reason
    return ""
