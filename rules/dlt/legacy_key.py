"""Spellings in dlt.yml that the pinned release no longer reads."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, ReplaceText, check
from prodgate.tools.dlt.facts import OldVariableSyntax


@check("legacy-key")
def old_variable_syntax(profile: Profile) -> Iterator[Problem]:
    for syntax in profile.facts(OldVariableSyntax):
        yield Problem(
            f"`{syntax.written}` is not expanded by {syntax.release.versions}",
            syntax.origin,
            f"write `{syntax.replacement}`",
            release=syntax.release,
            fix=_respell(syntax),
        )


def _respell(syntax: OldVariableSyntax) -> Fix | None:
    origin = syntax.origin
    if origin.source is None:
        return None
    value = origin.source.text[origin.start : origin.end]
    offset = value.find(syntax.written)
    if offset < 0:
        return None
    start, end = origin.start + offset, origin.start + offset + len(syntax.written)
    changes = [ReplaceText(origin._replace(start=start, end=end), syntax.replacement)]
    if offset == 0:
        # YAML takes a plain value that starts with a brace for a map.
        if '"' in value or "\\" in value:
            return None
        changes = [ReplaceText(origin._replace(end=end), f'"{syntax.replacement}')]
        changes.append(ReplaceText(origin._replace(start=origin.end), '"'))
    return Fix(f"write `{syntax.replacement}`", changes)
