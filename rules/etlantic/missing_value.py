"""Locations, functions, roots and variables that a run cannot do without."""

from collections.abc import Iterator

from prodgate.model import Need, Origin, Problem, Profile, Release, check
from prodgate.tools.etlantic.facts import AssetSecret, LoadedProfile, catalog, releases

from .._needs import missing, misspelt
from ._help import loaded_check


@check("missing-value", words=[AssetSecret])
def variable_of_a_secret(profile: Profile) -> Iterator[Problem]:
    for need, secret in profile.with_detail(Need, AssetSecret):
        if not profile.is_missing(need):
            continue
        message = f"nothing sets the secret of asset `{secret.asset}`"
        if secret.near_miss:
            yield misspelt(profile, need, message, secret.near_miss)
        else:
            yield missing(profile, need, message, f"set `{need.name}` where the pipeline runs")


@loaded_check("missing-value")
def location_of_a_file(loaded: LoadedProfile) -> Iterator[Problem]:
    release = loaded.version.within(releases.ASSETS_NEED_LOCATIONS)
    if release is None:
        return
    for name, binding in loaded.bindings.items():
        provider = binding.provider.text
        if provider not in catalog.FILE_PROVIDERS or binding.location.value:
            continue
        if loaded.registered.may_have("asset", name):
            continue
        help = f"write `{provider}://data/{name}.{provider}`"
        if binding.node.table:
            help = f'add `"location": "data/{name}.{provider}"`'
        yield _lacks(f"the location of asset `{name}`", binding.node.origin, help, release)


@loaded_check("missing-value")
def function_of_a_callable(loaded: LoadedProfile) -> Iterator[Problem]:
    in_use = {use.name for use in loaded.uses}
    for name, binding in loaded.bindings.items():
        if binding.provider.value != "callable" or name not in in_use:
            continue
        if loaded.registered.may_have("callable", name):
            continue
        function = "register_reader"
        if binding.writes:
            function = "register_writer"
        yield Problem(
            f"nothing sets the function behind asset `{name}`",
            binding.node.origin,
            f"call `{function}` for it before the run",
        )


@loaded_check("missing-value")
def approved_roots(loaded: LoadedProfile) -> Iterator[Problem]:
    """A policy with no roots refuses every file, and `local-files` does not run without one."""
    policy = loaded.values.at("safe_io")
    roots = policy.at("approved_roots")
    release = loaded.version.within(releases.SAFE_IO_IS_ENFORCED)
    if release is None or policy.unseen or roots.value:
        return
    providers = {binding.provider.text for binding in loaded.bindings.values()}
    opens_files = policy.table and not providers.isdisjoint(catalog.FILE_PROVIDERS)
    lists_files = "local-files" in providers and loaded.version.within(releases.HAS_CONNECTORS)
    if opens_files or lists_files:
        help = (
            "a run opens no file outside them: list its folders, "
            'as in `"safe_io": {"approved_roots": ["."]}`'
        )
        yield _lacks("`safe_io.approved_roots`", roots.origin, help, release)


def _lacks(what: str, origin: Origin, help: str, release: Release) -> Problem:
    message = f"nothing sets {what}, which {release.versions} cannot do without"
    return Problem(message, origin, help, release=release)
