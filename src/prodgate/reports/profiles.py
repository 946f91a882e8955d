"""The output of `show` and `diff`: resolved profiles, and the differences between two."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from prodgate.model import Comparison, Entry, Resolved, counted, printable
from prodgate.reports.style import Style, ci_safe_json, ci_safe_lines
from prodgate.secrets import MASK
from prodgate.tools.registry import TITLES

_MOST_RUNS_LISTED = 5


def as_json(profiles: Sequence[Resolved]) -> str:
    return ci_safe_json([_json_item(profile) for profile in profiles], indent=2)


def as_text(profiles: Sequence[Resolved], style: Style) -> str:
    return "\n".join(ci_safe_lines(_profile_lines(profile, style)) for profile in profiles)


def differences(comparisons: Sequence[Comparison], style: Style) -> str:
    return "\n".join(ci_safe_lines(_comparison_lines(one, style)) for one in comparisons)


def value_text(value: Any) -> str:
    """A resolved value on one line, as JSON writes it. A mask gets no quotes."""
    if value == MASK:
        return MASK
    return printable(json.dumps(value, ensure_ascii=False))


def _json_item(profile: Resolved) -> dict[str, object]:
    overrode = {}
    for entry in profile.entries:
        if entry.overrode:
            overrode[entry.key] = [origin for _, origin in entry.overrode]
    return {
        "project": profile.project,
        "tool": profile.tool,
        "profile": profile.profile,
        "production": profile.production,
        "reason": profile.reason,
        "loaded": profile.loaded,
        "values": profile.values,
        "variables": profile.variables,
        "runs": profile.runs,
        "origins": {entry.key: entry.origin for entry in profile.entries},
        "overrode": overrode,
    }


def _heading(profile: Resolved, text: str, style: Style) -> str:
    heading = f"{TITLES[profile.tool]} {text}"
    if profile.project != ".":
        heading += f" ({profile.project})"
    return style.paint(printable(heading), "strong")


def _cannot_load(profile: Resolved) -> str:
    name = printable(profile.profile)
    return f"  `{name}` cannot be loaded: `prodgate validate --profile {name}` says why"


def _entry_line(prefix: str, entry: Entry, style: Style) -> str:
    text = f"{prefix} {value_text(entry.value)}"
    origin = printable(f"# {entry.origin}")
    gap = "  "
    if len(text + gap + origin) > style.width:
        gap = "\n      "
    return text + gap + style.paint(origin, "faint")


def _profile_lines(profile: Resolved, style: Style) -> Iterator[str]:
    title = f"profile `{profile.profile}`"
    status = "not production"
    if profile.production:
        title += ", production"
        status = "production"
    yield _heading(profile, title, style)
    yield style.paint(printable(f"  # {status}, because {profile.reason}"), "faint")
    if not profile.loaded:
        yield _cannot_load(profile)

    explicit = [entry for entry in profile.entries if entry.origin != "default"]
    for entry in sorted(explicit, key=lambda entry: entry.key):
        yield _entry_line(f"  {printable(entry.key)} =", entry, style)
        for value, origin in entry.overrode:
            line = f"      overrides {value_text(value)} from {printable(origin)}"
            yield style.paint(line, "faint")
    default_count = len(profile.entries) - len(explicit)
    if default_count:
        line = f"  ({counted(default_count, 'default')} left out: --format json lists them all)"
        yield style.paint(line, "faint")

    if profile.variables:
        yield style.paint("Variables", "strong")
    for name, state in profile.variables.items():
        role = "error" if state == "missing" else "good"
        yield f"  {style.paint(state.ljust(8), role)}  {printable(name)}"
    if profile.runs:
        yield "This leaves out what each run sets. To see what one gets, add:"
    for name in profile.runs[:_MOST_RUNS_LISTED]:
        yield f"  --run {printable(name)}"


def _comparison_lines(comparison: Comparison, style: Style) -> Iterator[str]:
    before, after = comparison.before, comparison.after
    yield _heading(before, f"profiles `{before.profile}` (-) and `{after.profile}` (+)", style)
    not_loaded = [profile for profile in (before, after) if not profile.loaded]
    if not_loaded:
        yield from map(_cannot_load, not_loaded)
        return
    for difference in comparison.differences:
        yield f"  {printable(difference.key)}"
        if difference.before:
            yield _entry_line("    " + style.paint("-", "error"), difference.before, style)
        if difference.after:
            yield _entry_line("    " + style.paint("+", "good"), difference.after, style)
    yield counted(len(comparison.differences), "difference")
