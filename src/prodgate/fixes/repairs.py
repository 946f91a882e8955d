"""Turns a rule's fix into the edits that reports carry."""

import os
from collections.abc import Sequence
from itertools import pairwise

from prodgate.documents import Refused
from prodgate.fixes import secret_guard
from prodgate.fixes.edits import CannotFix, Replacement, replaced
from prodgate.fixes.files import editor_for, passes_through_link, with_line_ends_of
from prodgate.model import AppendLine, Change, Edit, Fix, Repair, Source
from prodgate.workspace import Snapshot

# Parsing a file again for each of a thousand fixes would be quadratic, so it stops after this many
# characters. `--fix` parses every file that it has changed once more, before it writes anything.
_MOST_CHARACTERS_PARSED_AGAIN = 200_000


def repair_for(fix: Fix, snapshot: Snapshot) -> Repair | None:
    """The edits that make a fix. None if they are uncertain, or would touch a secret."""
    try:
        changes_by_file: dict[_FixableFile, list[Change]] = {}
        for change in fix.changes:
            file, located = _locate(change, snapshot)
            changes_by_file.setdefault(file, []).append(located)
        edits: list[Edit] = []
        for file, changes in changes_by_file.items():
            edits += file.edits(changes)
    except CannotFix:
        return None
    if not edits:
        return None
    return Repair(fix.title, fix.safe, tuple(edits))


class _FixableFile:
    """A file of a snapshot, which is parsed once for all of its fixes."""

    def __init__(self, snapshot: Snapshot, path: str, content: str, *, confidential: bool) -> None:
        self.editor = editor_for(path, content, confidential=confidential)
        self._content = content
        self._shown_path = snapshot.shown(path)
        self._full_path = snapshot.absolute(path)
        self._characters_parsed_again = 0
        self._matching_sources: dict[Source, bool] = {}

    def has_text_of(self, source: Source) -> bool:
        if source not in self._matching_sources:
            self._matching_sources[source] = source.text == self.editor.text
        return self._matching_sources[source]

    def edits(self, changes: Sequence[Change]) -> list[Edit]:
        replacements: list[Replacement] = []
        for change in changes:
            replacements += self.editor.replacements(change)
        replacements = self._in_order(replacements)
        for replacement in replacements:
            secret_guard.check_text(replacement.text)

        text = self.editor.text
        if self._characters_parsed_again < _MOST_CHARACTERS_PARSED_AGAIN:
            self._characters_parsed_again += len(text)
            if not self.editor.accepts(replaced(text, replacements), changes):
                raise CannotFix
        return [self._edit(replacement) for replacement in replacements]

    def _in_order(self, replacements: list[Replacement]) -> list[Replacement]:
        """Sorts the replacements, joins those that touch, and drops those that change nothing."""
        joined: list[Replacement] = []
        for current in sorted(replacements, key=lambda item: (item.start, item.end)):
            if joined and joined[-1].end == current.start:
                previous = joined.pop()
                current = Replacement(previous.start, current.end, previous.text + current.text)
            joined.append(current)
        if any(first.end > second.start for first, second in pairwise(joined)):
            raise CannotFix
        return [item for item in joined if self.editor.text[item.start : item.end] != item.text]

    def _edit(self, replacement: Replacement) -> Edit:
        return Edit(
            self._shown_path,
            *self.editor.source.position(replacement.start),
            *self.editor.source.position(replacement.end),
            text=with_line_ends_of(self._content, replacement.text),
            path=self._full_path,
        )


def _locate(change: Change, snapshot: Snapshot) -> tuple[_FixableFile, Change]:
    """The file that a change is in, and the change with its origin in that file."""
    if isinstance(change, AppendLine):
        return _open(snapshot, change.path, confidential=False), change

    at = change.at
    if at.source is None or not at.is_editable:
        raise CannotFix
    # A text inside another file, such as a workflow's script, may be written there with escapes.
    in_file = at.in_file()
    source = in_file.source
    if (
        source is None
        or source.text[in_file.start : in_file.end] != at.source.text[at.start : at.end]
    ):
        raise CannotFix
    file = _open(snapshot, source.path, confidential=source.confidential)
    if not file.has_text_of(source):
        raise CannotFix
    return file, change._replace(at=in_file)


def _open(snapshot: Snapshot, path: str, *, confidential: bool) -> _FixableFile:
    def build() -> _FixableFile | None:
        content = _editable_content(snapshot, path)
        if content is None:
            return None
        return _FixableFile(snapshot, path, content, confidential=confidential)

    file = snapshot.cached((_FixableFile, path, confidential), build)
    if file is None:
        raise CannotFix
    return file


def _editable_content(snapshot: Snapshot, path: str) -> str | None:
    """None for a link, a file outside the repository, and a file that is not UTF-8 text."""
    full_path = snapshot.absolute(path)
    if os.path.isabs(path) or snapshot.leads_outside(path) or passes_through_link(full_path):
        return None
    try:
        content = snapshot.read(path).decode()
    except Refused:
        return None if os.path.lexists(full_path) else ""
    except UnicodeDecodeError:
        return None
    if "\0" in content:
        return None
    return content
