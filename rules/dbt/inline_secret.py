"""Secrets in models, macros and property files. The shared rule searches the settings files."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import SecretDefault


@check("inline-secret")
def secret_as_default(profile: Profile) -> Iterator[Problem]:
    for secret in profile.facts(SecretDefault):
        message = f"the default of `{secret.variable}` is a secret, in a file that git would commit"
        help = "delete the default. If it was ever committed, rotate it"
        yield Problem(message, secret.origin, help)
