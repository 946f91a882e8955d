"""Help and fixes that several ETLantic checks share."""

import json
from collections.abc import Callable, Iterator, Mapping

from prodgate.model import Check, Fix, Node, Problem, Profile, SetValue, check
from prodgate.tools.etlantic.facts import LoadedProfile, ProfileSyntax

LoadedFunction = Callable[[LoadedProfile], Iterator[Problem]]


def loaded_check(rule: str) -> Callable[[LoadedFunction], Check]:
    """Like `check`, for a function that needs only what ETLantic loads."""

    def declare(function: LoadedFunction) -> Check:
        def problems(profile: Profile) -> Iterator[Problem]:
            for loaded in profile.facts(LoadedProfile):
                yield from function(loaded)

        return check(rule)(problems)

    return declare


def field_text(syntax: ProfileSyntax, key: str, table: Mapping[str, str | None]) -> str:
    """A field that holds a table, in the language of the profile."""
    if syntax is ProfileSyntax.JSON:
        return f'"{key}": {json.dumps(table, ensure_ascii=False)}'
    # TOML has no null, and ETLantic takes empty text for one.
    entries = {name: value or "" for name, value in table.items()}
    if syntax is ProfileSyntax.TOML:
        return f"{key} = {json.dumps(entries, ensure_ascii=False, separators=(', ', ' = '))}"
    return f"{key}={json.dumps(entries, ensure_ascii=False)}"


def set_field(
    loaded: LoadedProfile, path: tuple[str, ...], value: object, title: str
) -> Fix | None:
    """The fix that sets a field, whether or not it is written. A template has no file to fix."""
    if loaded.template or loaded.syntax is ProfileSyntax.PYTHON:
        return None
    node = loaded.values
    for key in path:
        child = node.at(key)
        if child.origin.source is None:  # A default has no place of its own.
            child = Node(child.value, node.origin.child(key))
        node = child
    return Fix(title, [SetValue(node.origin, value)])
