"""The output of `validate --fix` and `validate --diff`."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

from prodgate.documents import parse
from prodgate.engine.output.snippets import masked_lines
from prodgate.fixes.applying import FixedFile, FixPlan
from prodgate.fixes.files import format_of, plain_text
from prodgate.model import counted, printable
from prodgate.reports.style import Style, ci_safe_lines
from prodgate.reports.summary import summary_lines

_MOST_FIXES_LISTED = 20


def fixed(plan: FixPlan, *, needs_staging: bool) -> str:
    """What `--fix` has written."""
    lines = []
    if plan.files:
        lines.append(f"Made {_count(plan)}:")
    lines += _titles(plan)
    lines += _skipped(plan)
    if plan.files and needs_staging:
        lines.append("--committed sees the fixes once you stage them with `git add`.")
    if not lines:
        return ""
    return ci_safe_lines([*lines, ""])


def would_fix(plan: FixPlan, style: Style) -> str:
    """The closing lines of `--diff`. The result is that of the files as they are."""
    lines = ["No fix would be made."]
    if plan.files:
        lines = [f"Nothing was written. Would make {_count(plan)}:", *_titles(plan)]
    return ci_safe_lines([*lines, *_skipped(plan), *summary_lines(plan.report, style)])


def masked_diff(plan: FixPlan, style: Style) -> str:
    """A unified diff. It has no unchanged lines, and masks the others as a finding's line is."""
    lines: list[str] = []
    for file in plan.files:
        lines += _file_diff(file, style)
    if not lines:
        return ""
    return ci_safe_lines(lines)


def _count(plan: FixPlan) -> str:
    return f"{counted(len(plan.repairs), 'fix', 'es')} in {counted(len(plan.files), 'file')}"


def _titles(plan: FixPlan) -> Iterator[str]:
    """The first fixes by their titles, and then each file that those do not name."""
    titles = dict.fromkeys((repair.edits[0].file, repair.title) for repair in plan.repairs)
    listed = list(titles)[:_MOST_FIXES_LISTED]
    for file, title in listed:
        yield printable(f"  {file}: {title}")
    if len(titles) > len(listed):
        yield f"  and {len(titles) - len(listed):,} more"
    named = {file for file, _ in listed}
    for changed in plan.files:
        if changed.shown_path not in named:
            yield printable(f"  also in {changed.shown_path}")


def _skipped(plan: FixPlan) -> list[str]:
    return [printable(f"Left {file} alone: {why}.") for file, why in sorted(plan.skipped.items())]


def _file_diff(file: FixedFile, style: Style) -> Iterator[str]:
    matcher = SequenceMatcher(None, _lines(file.before), _lines(file.after))
    removed: list[range] = []
    added: list[range] = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            removed.append(range(old_start + 1, old_end + 1))
            added.append(range(new_start + 1, new_end + 1))
    old_lines = _masked(file, file.before, removed)
    if _hides_something(old_lines, file.before):
        new_lines = _masked(file, file.after, added)
    else:
        # The new lines are made of the old ones and of the edits' text, which holds no secret.
        new_lines = dict(enumerate(_lines(file.after), 1))

    yield style.paint(printable(f"--- a/{file.shown_path}"), "strong")
    yield style.paint(printable(f"+++ b/{file.shown_path}"), "strong")
    for old, new in zip(removed, added, strict=True):
        yield style.paint(f"@@ -{_hunk_range(old)} +{_hunk_range(new)} @@", "frame")
        for number in old:
            yield style.paint("-" + _printable_line(old_lines[number]), "error")
        for number in new:
            yield style.paint("+" + _printable_line(new_lines[number]), "good")


def _lines(content: str) -> list[str]:
    lines = plain_text(content).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def _masked(file: FixedFile, content: str, ranges: Sequence[range]) -> dict[int, str]:
    # Which files the tools keep secrets in is not known here, so any file may be one.
    document = parse(file.shown_path, content.encode(), format_of(file.path), confidential=True)
    return masked_lines(document, chain.from_iterable(ranges))


def _hides_something(masked: dict[int, str], content: str) -> bool:
    lines = _lines(content)
    return any(text != lines[number - 1] for number, text in masked.items())


def _hunk_range(lines: range) -> str:
    if len(lines) == 1:
        return str(lines.start)
    if not lines:
        return f"{lines.start - 1},0"
    return f"{lines.start},{len(lines)}"


def _printable_line(line: str) -> str:
    return "\t".join(map(printable, line.split("\t")))
