"""Resolved profiles, and the differences between two."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from prodgate.model import Comparison, Entry, Resolved, counted, printable
from prodgate.reports.style import Style, ci_safe_json, escape_ci_commands
from prodgate.secrets import MASK
from prodgate.tools.registry import TITLES


def as_json(profiles: Sequence[Resolved]) -> str:
    items = [
        {key: value for key, value in profile._asdict().items() if key != "entries"}
        | {
            "origins": {entry.key: entry.origin for entry in profile.entries},
            "overrode": {
                e.key: [origin for _, origin in e.overrode] for e in profile.entries if e.overrode
            },
        }
        for profile in profiles
    ]
    return ci_safe_json(items, indent=2)


def as_text(profiles: Sequence[Resolved], style: Style) -> str:
    return escape_ci_commands(
        "\n\n".join("\n".join(_profile(profile, style)) for profile in profiles) + "\n"
    )


def differences(comparisons: Sequence[Comparison], style: Style) -> str:
    return escape_ci_commands(
        "\n\n".join("\n".join(_comparison(comparison, style)) for comparison in comparisons) + "\n"
    )


def _heading(profile: Resolved, text: str, style: Style) -> str:
    where = "" if profile.project == "." else f" ({profile.project})"
    return style.paint(printable(f"{TITLES[profile.tool]} {text}{where}"), "strong")


def _cannot_load(profile: Resolved) -> str:
    return printable(
        f"  `{profile.profile}` cannot be loaded: `prodgate validate --profile {profile.profile}` says why"
    )


def _value(value: Any) -> str:
    return MASK if value == MASK else printable(json.dumps(value, ensure_ascii=False))


def _line(start: str, entry: Entry, style: Style) -> str:
    text, origin = f"{start} {_value(entry.value)}", printable(f"# {entry.origin}")
    gap = "  " if len(text) + len(origin) + 2 <= style.width else "\n      "
    return f"{text}{gap}{style.paint(origin, 'faint')}"


def _profile(profile: Resolved, style: Style) -> Iterator[str]:
    yield _heading(
        profile,
        f"profile `{profile.profile}`" + (", production" if profile.production else ""),
        style,
    )
    if not profile.loaded:
        yield _cannot_load(profile)
    written = sorted(
        (entry for entry in profile.entries if entry.origin != "default"),
        key=lambda entry: entry.key,
    )
    for entry in written:
        yield _line(f"  {printable(entry.key)} =", entry, style)
        for value, origin in entry.overrode:
            yield style.paint(f"      overrides {_value(value)} from {printable(origin)}", "faint")
    if defaults := len(profile.entries) - len(written):
        yield style.paint(
            f"  ({counted(defaults, 'default')} left out: --format json lists them all)", "faint"
        )
    if profile.variables:
        yield style.paint("Variables", "strong")
    for name, state in profile.variables.items():
        yield f"  {style.paint(f'{state:<8}', 'error' if state == 'missing' else 'good')}  {printable(name)}"


def _comparison(comparison: Comparison, style: Style) -> Iterator[str]:
    before, after, found = comparison
    yield _heading(before, f"profiles `{before.profile}` (-) and `{after.profile}` (+)", style)
    if broken := [profile for profile in (before, after) if not profile.loaded]:
        yield from map(_cannot_load, broken)
        return
    for difference in found:
        yield f"  {printable(difference.key)}"
        for sign, role, entry in (
            ("-", "error", difference.before),
            ("+", "good", difference.after),
        ):
            if entry:
                yield _line(f"    {style.paint(sign, role)}", entry, style)
    yield counted(len(found), "difference")
