"""Chooses the repairs that can be applied to the same text together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.fixes.files import LINE_END, format_of
from prodgate.model import Edit, Repair


def without_conflicts(repairs: Sequence[Repair]) -> list[Repair]:
    """Drops each repair that edits what an earlier one edits."""
    whole_lines: set[tuple[str, int]] = set()
    touched_lines: set[tuple[str, int]] = set()
    characters: set[tuple[str, int, int]] = set()
    kept = []
    for repair in repairs:
        claim = _claim(repair)
        if (
            claim.whole_lines.isdisjoint(touched_lines)
            and claim.touched_lines.isdisjoint(whole_lines)
            and claim.characters.isdisjoint(characters)
        ):
            whole_lines |= claim.whole_lines
            touched_lines |= claim.touched_lines
            characters |= claim.characters
            kept.append(repair)
    return kept


class _Claim(NamedTuple):
    """The text that a repair needs to itself."""

    whole_lines: set[tuple[str, int]]
    touched_lines: set[tuple[str, int]]
    characters: set[tuple[str, int, int]]


def _claim(repair: Repair) -> _Claim:
    """An edit within a line claims its characters. Any other claims its whole lines."""
    claim = _Claim(set(), set(), set())
    for edit in repair.edits:
        if _adds_independent_line(edit):
            continue
        lines = {(edit.path, line) for line in _lines_of(edit)}
        claim.touched_lines.update(lines)
        if edit.line < edit.end_line or LINE_END.search(edit.text):
            claim.whole_lines.update(lines)
        else:
            for column in range(edit.column, edit.end_column + 1):
                claim.characters.add((edit.path, edit.line, column))
    return claim


def _adds_independent_line(edit: Edit) -> bool:
    """In plain text such as .gitignore, any number of lines can be added at one place."""
    is_insertion = (edit.line, 1, 1) == (edit.end_line, edit.column, edit.end_column)
    return is_insertion and edit.text.endswith("\n") and format_of(edit.path) is Format.TEXT


def _lines_of(edit: Edit) -> Iterator[int]:
    yield from range(edit.line, edit.end_line)
    if edit.end_column > 1 or edit.line == edit.end_line:
        yield edit.end_line
