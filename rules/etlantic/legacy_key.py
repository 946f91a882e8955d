"""Keys, classes and addresses that belong to another version of ETLantic."""

from collections.abc import Iterator

from prodgate.model import (
    DeleteKey,
    Fix,
    Origin,
    Problem,
    Profile,
    Release,
    RenameKey,
    ReplaceText,
    check,
)
from prodgate.tools.etlantic.facts import AssetUse, LegacyBindings, LoadedProfile, catalog, releases

from ._help import loaded_check


@check("legacy-key")
def bindings_key(profile: Profile) -> Iterator[Problem]:
    for legacy in profile.facts(LegacyBindings):
        origin = legacy.bindings.origin
        if legacy.assets.table:
            help = "delete it, and keep `assets`"
            is_copy = legacy.bindings.to_python() in ({}, None, legacy.assets.to_python())
            fix = Fix("delete `bindings`", [DeleteKey(origin)], safe=is_copy)
        else:
            help = "rename it to `assets`"
            # 0.14 knows only `bindings`, so the rename is safe only if the version is certain.
            rename = RenameKey(origin, "assets")
            fix = Fix("rename `bindings` to `assets`", [rename], safe=legacy.release.pinned)
        effect = "deprecated"
        if legacy.refused:
            effect = "refused"
        problem = _problem("bindings", effect, legacy.release, origin.of_name, help)
        yield problem._replace(minor=not legacy.refused, fix=fix)


@loaded_check("legacy-key")
def binding_of_a_later_version(loaded: LoadedProfile) -> Iterator[Problem]:
    no_locations = loaded.version.within(releases.ASSETS_ARE_BARE_NAMES)
    no_local_files = loaded.version.within(releases.LOCAL_FILES_IS_UNKNOWN)
    for binding in loaded.bindings.values():
        if no_locations and binding.location.value:
            help = (
                "name only the provider and register a `BindingDescriptor` with the location, "
                "or upgrade ETLantic"
            )
            origin = binding.node.origin
            yield _problem("provider://location", "not understood", no_locations, origin, help)
        elif no_local_files and binding.provider.value == "local-files":
            help = "use `json` or `csv`, or upgrade ETLantic"
            origin = binding.provider.origin
            yield _problem("local-files", "not understood", no_local_files, origin, help)


@loaded_check("legacy-key")
def source_and_sink_classes(loaded: LoadedProfile) -> Iterator[Problem]:
    refuses_old = loaded.version.refuses_old_name(releases.OLD_PYTHON_NAMES_REFUSED)
    refuses_new = loaded.version.within(releases.EXTRACT_IS_UNKNOWN)
    for use in loaded.uses:
        new_name = catalog.OLD_PYTHON_NAMES.get(use.declared_with)
        if new_name and refuses_old:
            help = f"write `{new_name}` instead"
            problem = _problem(use.declared_with, "refused", refuses_old, use.declared_at, help)
            yield problem._replace(fix=_keyword_fix(use))
        elif use.declared_with and not new_name and refuses_new:
            help = "write `Source` and `Sink` with `binding=`, or upgrade ETLantic"
            yield _problem(use.declared_with, "refused", refuses_new, use.declared_at, help)


def _problem(name: str, effect: str, release: Release, origin: Origin, help: str) -> Problem:
    return Problem(f"`{name}` is {effect} by {release.versions}", origin, help, release=release)


def _keyword_fix(use: AssetUse) -> Fix | None:
    """The fix for `binding=`. A class has no such fix, as its import must change too."""
    keyword = use.name_node.origin
    if use.declared_with != "binding=" or keyword.of_name.written != "binding":
        return None
    return Fix("rename `binding` to `asset`", [ReplaceText(keyword.of_name, "asset")], safe=True)
