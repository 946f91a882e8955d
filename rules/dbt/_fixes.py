"""Repairs that several of dbt's checks offer."""

from collections.abc import Collection

from prodgate.model import Fix, Origin, ReplaceText, SetValue, closest


def written_text(origin: Origin) -> str:
    """The characters at an origin. A variable of the shell has none."""
    if origin.source is None or origin.from_shell:
        return ""
    return origin.source.text[origin.start : origin.end]


def closest_value(origin: Origin, name: str, known: Collection[str]) -> Fix | None:
    """Sets a misspelt name to the most similar one, unless a template gives it."""
    match = closest(name, known)
    if match is None or written_text(origin).strip("\"'") != name:
        return None
    return Fix(f"write `{match}`", [SetValue(origin, match)])


def replace_quoted(origin: Origin, old: str, new: str) -> Fix | None:
    """Replaces a name that a template holds in quotes."""
    text = written_text(origin)
    start = origin.start
    if text != old:
        found = max(text.find(f"'{old}'"), text.find(f'"{old}"'))
        if found < 0:
            return None
        start += found + 1
    span = origin._replace(start=start, end=start + len(old))
    return Fix(f"write `{new}`", [ReplaceText(span, new)])
