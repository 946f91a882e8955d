"""Suppressions: comments in a project's files, and `[[ignore]]` entries in the configuration."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from prodgate.documents import Document
from prodgate.engine.config import Config
from prodgate.engine.rulebook import Rulebook
from prodgate.model import Origin, Rule, dotted

MARK = "prodgate:"
_MARKER = re.compile(r"#[ \t]*prodgate:[ \t]*ignore\b(?:[ \t]*\[([^][\n]*)\])?")
# Where a reason ends: what a comment says to a linter is no reason.
_DIRECTIVE = re.compile(
    r"#\s*(?:noqa|nosec|yamllint|(?:prodgate|type|pragma|fmt|ruff|pylint|pyright|gitleaks):)"
)


class Marker(NamedTuple):
    """One rule's suppression, for a `file` or glob. `covers` is given the origin of a finding."""

    name: str
    rule: Rule | None
    origin: Origin
    reason: str
    covers: Callable[[Origin], bool]
    file: str

    @property
    def identity(self) -> tuple[str, int, str]:
        return (self.origin.source.path if self.origin.source else "", self.origin.start, self.name)


def in_comments(document: Document, rulebook: Rulebook) -> Iterator[tuple[int, Marker]]:
    """Each marker with the line that it applies to."""
    source = document.source
    if MARK not in source.text:
        return
    for line, (start, end) in _comments(document):
        for match in _MARKER.finditer(source.text, start, end):
            reason = _reason(source.text, match.end(), end)
            for name in re.findall(r"[^,\s]+", match[1] or "") or [""]:
                origin = Origin(source, ("ignore", name), *match.span())
                yield (
                    line,
                    Marker(name, rulebook.get(name), origin, reason, lambda _: True, source.path),
                )


def _comments(document: Document) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each comment with the line that it is about: its own or, if it stands alone, the next that is no comment."""
    source = document.source
    about: dict[int, int] = {}
    for start, end in reversed(document.comments):
        line = source.line_of(start)
        stands_alone = not source.text[source.line_span(line)[0] : start].strip()
        about[line] = about.get(line + 1, line + 1) if stands_alone else line
        yield about[line], (start, end)


def _reason(text: str, start: int, end: int) -> str:
    directive = _DIRECTIVE.search(text, start, end)
    reason = text[start : directive.start() if directive else end].strip()
    return reason if re.search(r"\w", reason) else ""


def in_config(config: Config, rulebook: Rulebook) -> Iterator[Marker]:
    for entry in config.root.at("ignore").items:
        name, file = entry.at("rule"), entry.at("file").text
        rule = rulebook.configured(name.text, name.origin)
        covers = _covering(config.matcher([file]), entry.at("key").text)
        yield Marker(
            name.text, rule, name.origin, entry.at("reason").text, covers, config.glob(file)
        )


def _covering(matches_file: Callable[[str], bool], key: str) -> Callable[[Origin], bool]:
    def covers(origin: Origin) -> bool:
        in_file = origin.source is not None and matches_file(origin.source.path)
        return in_file and (not key or f"{dotted(origin.key)}.".startswith(f"{key}."))

    return covers
