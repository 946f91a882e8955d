"""Help and fixes that several ETLantic checks share."""

import json
from collections.abc import Callable, Iterator, Mapping

from prodgate.model import Check, Fix, Node, Origin, Problem, Profile, SetValue, check, dotted
from prodgate.tools.etlantic.facts import (
    LoadedProfile,
    ProfileSyntax,
    RequiredPlugin,
    catalog,
    releases,
)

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


def binding_help(loaded: LoadedProfile, asset: str) -> str:
    """How to bind an asset in this profile and this version."""
    key = "assets"
    if loaded.version.within(releases.EXTRACT_IS_UNKNOWN):
        key = "bindings"
    # A folder of its own, so that it does not come to share another profile's files.
    folder = loaded.values.at("name").text or "production"
    address = f"json://{folder}/{asset}.json"
    if loaded.version.within(releases.ASSETS_ARE_BARE_NAMES):
        address = "json"
    return f"bind it in {loaded.file}, as in `{field_text(loaded.syntax, key, {asset: address})}`"


def set_field(
    loaded: LoadedProfile, path: tuple[str, ...], value: object, title: str
) -> Fix | None:
    """The fix that sets a field, whether or not it is written. A template has no file to fix."""
    if loaded.template or loaded.syntax is ProfileSyntax.PYTHON:
        return None
    node = loaded.values
    for key in path:
        node = Node(node.at(key).value, _written_or_absent(node, key))
    return Fix(title, [SetValue(node.origin, value)])


def _written_or_absent(table: Node, key: str) -> Origin:
    origin = table.at(key).origin
    if origin.source is None:
        return table.origin.child(key)
    return origin


def why_needed(plugin: RequiredPlugin) -> str:
    choice = plugin.selected_by
    if choice is None:
        return "it is installed, which is enough to stop a run"
    if choice.text == "local":
        return "the `local` engine or orchestrator needs it"
    if choice.text in catalog.PROVIDERS:
        return f"the `{choice.text}` provider needs it"
    return f"`{dotted(choice.origin.key[-1:])}` selects it"


def with_suggestion(problem: Problem, match: str | None) -> Problem:
    """A problem that offers the right spelling of its value, if one is near."""
    if match is None:
        return problem
    fix = Fix(f"write `{match}`", [SetValue(problem.at, match)])
    return problem._replace(help=f"did you mean `{match}`?", fix=fix)
