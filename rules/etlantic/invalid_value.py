"""Values that ETLantic refuses or misreads, although the profile's schema allows them."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, SetValue, check
from prodgate.tools.etlantic.facts import (
    AssetBinding,
    LoadedProfile,
    RunCommand,
    catalog,
    in_production_mode,
    releases,
)

from .._common import must_be
from ._help import loaded_check


@loaded_check("invalid-value")
def concurrency_with_a_decimal_point(loaded: LoadedProfile) -> Iterator[Problem]:
    """JSON Schema takes 4.0 for a whole number, and ETLantic's scheduler does not."""
    node = loaded.values.at("concurrency")
    if isinstance(node.value, float) and node.value.is_integer():
        problem = must_be(node.origin, "a whole number", "leave out the decimal point")
        change = SetValue(node.origin, int(node.value))
        yield problem._replace(fix=Fix("leave out the decimal point", [change], safe=True))


@loaded_check("invalid-value")
def outbound_policy_without_hosts(loaded: LoadedProfile) -> Iterator[Problem]:
    outbound = loaded.values.at("outbound")
    release = loaded.version.within(releases.OUTBOUND_NEEDS_HOSTS)
    if not (release and outbound.table and in_production_mode(loaded.values)):
        return
    # A policy that denies nothing has a greater fault, which `weak-policy` reports.
    hosts = outbound.at("allowed_hosts")
    if not hosts.value and outbound.at("default_deny").value is not False:
        help = "list the hosts that a run may call, or delete `outbound`"
        yield must_be(hosts.origin, "a list of at least one host", help, release)


@loaded_check("invalid-value")
def asset_without_a_name(loaded: LoadedProfile) -> Iterator[Problem]:
    for use in loaded.uses:
        if not use.name and isinstance(use.name_node.value, str | None):
            help = 'name the asset, as in `asset="orders"`'
            yield must_be(use.name_node.origin, "a name that is not empty", help)


@loaded_check("invalid-value")
def version_of_an_env_secret(loaded: LoadedProfile) -> Iterator[Problem]:
    for reference in loaded.secrets.values():
        version = reference.at("version")
        is_variable = reference.at("provider").value in catalog.ENV_PROVIDERS
        if is_variable and version.text not in ("", "current"):
            help = "the `env` provider has no versions: delete this key"
            yield must_be(version.origin, "`current`", help)


@check("invalid-value")
def adaptive_profile_on_the_command_line(profile: Profile) -> Iterator[Problem]:
    if not profile.facts(RunCommand):
        return
    for loaded in profile.facts(LoadedProfile):
        strategy = loaded.values.at("execution_strategy")
        release = loaded.version.within(releases.COMMAND_REFUSES_ADAPTIVE)
        if release and strategy.value == "adaptive":
            help = "write `explicit`, or start the pipeline from Python with a `RunRequest`"
            yield must_be(strategy.origin, "`explicit` for `etlantic run`", help, release)


@loaded_check("invalid-value")
def unusable_address(loaded: LoadedProfile) -> Iterator[Problem]:
    for binding in loaded.bindings.values():
        if binding.provider.value in catalog.FILE_PROVIDERS:
            yield from _file_path_problems(binding)
        elif loaded.uses and binding.writes and binding.provider.value == "local-files":
            help = "`local-files` only reads: use `json` or `csv`"
            yield must_be(binding.provider.origin, "a provider that can write", help)


def _file_path_problems(binding: AssetBinding) -> Iterator[Problem]:
    path = binding.location.text
    origin = binding.location.origin
    # A table with a connector's keys keeps its location. Any other is parsed as a URL.
    is_parsed = len(binding.node.table) <= 2
    if "://" in path:
        help = f"`{binding.provider.text}` opens only local files: give the path alone"
        yield must_be(origin, "a path, with no second `://`", help)
    elif is_parsed and ("#" in path or "?" in path):
        help = "ETLantic drops everything from that character on, and opens another file"
        yield must_be(origin, "a path without `#` or `?`", f"take it out: {help}")
    elif path.endswith("/"):
        yield must_be(origin, "the path of a file, not of a folder", "add the file's name")
    elif path.startswith(" "):
        help = "delete the space: it would become part of a folder's name"
        yield must_be(origin, "a path that does not start with a space", help)
