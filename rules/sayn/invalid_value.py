"""Values in settings, variables and commands that SAYN refuses or misreads."""

from collections.abc import Iterator

from prodgate.model import Fix, MoveKey, Problem, Profile, Release, SetValue, check
from prodgate.tools.sayn.facts import PARAMETER_PREFIX, CredentialInUse, ProfileWithoutParameters

from .._common import must_be

_REFUSES_KEY_FILE = Release("snowflake-sqlalchemy 1.11", pinned=False)


@check("invalid-value")
def profile_without_parameters(profile: Profile) -> Iterator[Problem]:
    for (origin,) in profile.facts(ProfileWithoutParameters):
        help = (
            "add `parameters: {}` to the profile: "
            f"without it, any `{PARAMETER_PREFIX}` variable crashes SAYN"
        )
        fix = Fix("add `parameters: {}`", [SetValue(origin, {})], safe=True)
        yield must_be(origin, "a map", help)._replace(fix=fix)


@check("invalid-value")
def snowflake_key_file(profile: Profile) -> Iterator[Problem]:
    for credential in profile.facts(CredentialInUse):
        key_file = credential.fields.get("private_key_file")
        if key_file and credential.fields.at("type").text == "snowflake":
            origin = key_file.origin.of_name
            help = "move it under `connect_args`"
            path = (*origin.key[:-1], "connect_args", "private_key_file")
            problem = must_be(origin, "under `connect_args`", help, _REFUSES_KEY_FILE)
            yield problem._replace(fix=Fix(help, [MoveKey(origin, path)]))
