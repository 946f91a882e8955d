"""Credentials that a profile does not supply, and other names that stand for nothing."""

from collections.abc import Iterator

from prodgate.model import Need, Problem, Profile, check
from prodgate.tools.sayn.facts import CredentialSupply

from .._needs import missing, misspelt


@check("unresolved-binding", words=[CredentialSupply])
def credential_that_is_not_supplied(profile: Profile) -> Iterator[Problem]:
    for need, supply in profile.with_detail(Need, CredentialSupply):
        if not profile.is_missing(need):
            continue
        message = f"credential `{need.name}` is required, but this profile does not supply it"
        if supply.near_miss:
            yield misspelt(profile, need, message, supply.near_miss)
            continue
        help = (
            f"add `{need.name}: <a name under credentials>` "
            "to the profile's `credentials` in settings.yaml"
        )
        if need.variables:
            help = f"set `{need.variables[0]}`, or {help}"
        if supply.is_unused:
            help = f"no task uses it: take it out of `required_credentials`, or {help}"
        problem = missing(profile, need, message, help)
        yield problem._replace(minor=problem.minor or supply.is_unused)
