"""Suppressions: comments in a project's files, and `[[ignore]]` entries in the configuration."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from prodgate.documents import Document
from prodgate.engine.config import Config, refuse
from prodgate.engine.rulebook import Rulebook
from prodgate.model import Origin, Rule, Source, dotted

MARK = "prodgate:"
_COMMENT = re.compile(r"(#\s*prodgate:\s*ignore(?:\[([^\]\n]*)\])?)(.*)")


class Marker(NamedTuple):
    """One rule's suppression. `covers` is given the origin of a finding."""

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
    for start, end in document.comments if MARK in source.text else ():
        if match := _COMMENT.search(source.text, start, end):
            line, reason = _line_covered(source, start), match[3].strip(" \t:-#}")
            for name in (part.strip() for part in (match[2] or "").split(",")):
                origin = Origin(source, ("ignore", name), *match.span(1))
                yield line, Marker(name, rulebook.get(name), origin, reason, lambda _: True, source.path)


def _line_covered(source: Source, comment: int) -> int:
    """A comment alone on its line covers the next line that is not one."""
    line = source.line_of(comment)
    while line < len(source.line_starts) - 1 and source.text[slice(*source.line_span(line))].lstrip().startswith("#"):
        line += 1
    return line


def in_config(config: Config, rulebook: Rulebook) -> Iterator[Marker]:
    for entry in config.root.at("ignore").items:
        name, file = entry.at("rule"), entry.at("file").text
        if (rule := rulebook.get(name.text)) is None:
            refuse(name.origin, f"there is no rule `{name.text}`", rulebook.hint(name.text))
        covers = _covering(config.matcher([file]), entry.at("key").text)
        yield Marker(name.text, rule, name.origin, entry.at("reason").text, covers, config.path(file))


def _covering(matches_file: Callable[[str], bool], key: str) -> Callable[[Origin], bool]:
    def covers(origin: Origin) -> bool:
        in_file = origin.source is not None and matches_file(origin.source.path)
        return in_file and (not key or f"{dotted(origin.key)}.".startswith(f"{key}."))

    return covers
