"""Applies the fixes of a report in memory, and checks again until none is left."""

import os
import stat
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from prodgate.documents import Refused, decode_lossy
from prodgate.fixes.conflicts import without_conflicts
from prodgate.fixes.edits import Replacement, replaced
from prodgate.fixes.files import (
    LINE_END,
    editor_for,
    passes_through_link,
    with_line_ends_of,
)
from prodgate.model import Edit, Repair, Report
from prodgate.workspace import Snapshot, View

# A fix can uncover another finding, and fixes that touch one another wait for the next pass.
_MOST_PASSES = 100
_WRITE_PERMISSIONS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class FixedFile(NamedTuple):
    """A file's content before and after its fixes, with its own line ends."""

    path: str  # absolute
    shown_path: str
    before: str
    after: str


class FixPlan(NamedTuple):
    """What `--fix` would write."""

    report: Report  # of the files as they are now
    files: Sequence[FixedFile]
    repairs: Sequence[Repair]
    skipped: Mapping[str, str]  # the reason for each file that may not be written

    def only(self, files: Sequence[FixedFile]) -> "FixPlan":
        """The part of the plan that changes some of its files."""
        paths = {file.path for file in files}
        repairs = [repair for repair in self.repairs if _touches(repair, paths)]
        return self._replace(files=files, repairs=repairs)


def plan_fixes(
    check: Callable[[Mapping[str, str]], Report], *, unsafe: bool, view: View
) -> FixPlan:
    """Works out the fixes, and writes nothing. `check` is given the new text of changed files."""
    first_report = report = check({})
    files = _WorkingCopies(view)
    applied: list[Repair] = []
    try:
        for _ in range(_MOST_PASSES):
            repairs = [repair for repair in _repairs(report, unsafe=unsafe) if files.open(repair)]
            repairs = files.apply(repairs)
            if not repairs:
                break
            applied += repairs
            report = check({file.path: file.after for file in files.changed()})
    finally:
        files.close()
    return FixPlan(first_report, files.changed(), applied, files.skipped)


def read_content(path: str) -> str:
    """A file's text with its own line ends, or nothing if the file is absent."""
    try:
        with open(path, encoding="utf-8", newline="") as file:
            return file.read()
    except FileNotFoundError:
        return ""


def _repairs(report: Report, *, unsafe: bool) -> list[Repair]:
    by_edits: dict[tuple[Edit, ...], Repair] = {}
    for finding in report.new_findings:
        if finding.fix and (finding.fix.safe or unsafe):
            by_edits.setdefault(finding.fix.edits, finding.fix)
    return sorted(by_edits.values(), key=lambda repair: not repair.safe)


class _WorkingCopies:
    """The files that are being fixed, in memory."""

    def __init__(self, view: View) -> None:
        self.skipped: dict[str, str] = {}
        self._view = view
        self._files: dict[str, FixedFile] = {}
        self._indexes: dict[str, Snapshot] = {}

    def close(self) -> None:
        for index in self._indexes.values():
            index.close()

    def changed(self) -> list[FixedFile]:
        return sorted(file for file in self._files.values() if file.after != file.before)

    def open(self, repair: Repair) -> bool:
        """Reads the files of a repair. False if one of them may not be written."""
        for edit in repair.edits:
            if edit.path not in self._files and edit.file not in self.skipped:
                self._read(edit)
        return all(edit.path in self._files for edit in repair.edits)

    def apply(self, repairs: list[Repair]) -> list[Repair]:
        """Applies as many repairs as go together, and returns those."""
        # A key that seems to be missing may be there under a wrong name, so additions wait.
        corrections = [repair for repair in repairs if not _only_adds(repair)]
        return self._apply_together(corrections) or self._apply_together(repairs)

    def _apply_together(self, repairs: list[Repair]) -> list[Repair]:
        repairs = without_conflicts(repairs)
        while repairs:
            contents = self._edited(repairs)
            broken = {path for path, after in contents.items() if not self._accepts(path, after)}
            if not broken:
                for path, after in contents.items():
                    self._files[path] = self._files[path]._replace(after=after)
                break
            # Two fixes that are right alone can be wrong together: both may bring the same key.
            suspects = [repair for repair in repairs if _touches(repair, broken)]
            dropped = set(suspects[len(suspects) // 2 :])
            repairs = [repair for repair in repairs if repair not in dropped]
        return repairs

    def _read(self, edit: Edit) -> None:
        path = edit.path
        try:
            content = read_content(path)
        except (OSError, UnicodeDecodeError):
            self.skipped[edit.file] = "it cannot be read as UTF-8 text"
            return
        if passes_through_link(path):
            self.skipped[edit.file] = "it is a link"
        elif _is_read_only(path):
            self.skipped[edit.file] = "it is read-only"
        elif _is_read_only(os.path.dirname(path)):
            self.skipped[edit.file] = "its folder is read-only"
        elif self._view is View.COMMITTED and self._differs_from_index(path, content):
            self.skipped[edit.file] = "it has changes that are not staged"
        else:
            self._files[path] = FixedFile(path, edit.file, content, content)

    def _differs_from_index(self, path: str, content: str) -> bool:
        """Line ends do not count, since git may convert them."""
        root = Snapshot.root_for(os.path.dirname(path))
        if root not in self._indexes:
            self._indexes[root] = Snapshot(root, View.COMMITTED)
        index = self._indexes[root]
        try:
            staged = index.read(index.relative(path) or "")
        except Refused:
            return os.path.lexists(path)
        return not os.path.exists(path) or decode_lossy(staged) != decode_lossy(content.encode())

    def _edited(self, repairs: Sequence[Repair]) -> dict[str, str]:
        by_path: dict[str, list[Edit]] = {}
        for repair in repairs:
            for edit in repair.edits:
                by_path.setdefault(edit.path, []).append(edit)
        return {path: edited(self._files[path].after, edits) for path, edits in by_path.items()}

    def _accepts(self, path: str, content: str) -> bool:
        editor = editor_for(path, self._files[path].after)
        return editor.accepts(decode_lossy(content.encode()))


def edited(content: str, edits: Sequence[Edit]) -> str:
    """A file's content after edits. Its byte order mark and its line ends stay."""
    line_starts = [len(content) - len(content.lstrip("\ufeff"))]
    line_starts += [line_end.end() for line_end in LINE_END.finditer(content)]
    replacements = []
    for edit in edits:
        start = line_starts[edit.line - 1] + edit.column - 1
        end = line_starts[edit.end_line - 1] + edit.end_column - 1
        text = with_line_ends_of(content, edit.text, start)
        replacements.append(Replacement(start, end, text))
    return replaced(content, replacements)


def _is_read_only(path: str) -> bool:
    """Root may write to anything, so the permissions count too. Containers often run as root."""
    if not os.path.exists(path):
        return False
    if not os.access(path, os.W_OK):
        return True
    # On Windows, a folder's read-only mark only says that the folder has its own look.
    if os.name == "nt" and os.path.isdir(path):
        return False
    return not os.stat(path).st_mode & _WRITE_PERMISSIONS


def _only_adds(repair: Repair) -> bool:
    return all(
        (edit.line, edit.column) == (edit.end_line, edit.end_column) for edit in repair.edits
    )


def _touches(repair: Repair, paths: set[str]) -> bool:
    return any(edit.path in paths for edit in repair.edits)
