"""Values that ETLantic refuses, although the profile's schema allows them."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, SetValue, check
from prodgate.tools.etlantic.facts import (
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
