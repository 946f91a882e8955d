"""Secrets that dlt refuses to take from a config file."""

from collections.abc import Iterator

from prodgate.model import Computed, Need, Problem, Profile, State, check, dotted
from prodgate.tools.dlt.facts import SecretInConfigFile, UnseenSecretsFile, variable_name

from .._common import not_checked


@check("secret-in-config")
def secret_in_config_file(profile: Profile) -> Iterator[Problem]:
    secrets = profile.facts(SecretInConfigFile)
    uncertain = _uncertain_tables(profile)
    tables = {secret.path for secret in secrets if secret.is_table}
    for secret in secrets:
        # A refused table stands for the secrets inside it.
        if secret in uncertain or secret.path[:-1] in tables:
            continue
        name = dotted(secret.path)
        message = f"dlt takes `{name}` for a secret, and stops on finding it in a config file"
        yield Problem(message, secret.origin, _how_to_move(secret))


@check("not-checked")
def credentials_table_in_config_file(profile: Profile) -> Iterator[Problem]:
    # If values are lacking too, the finding about those is enough.
    if any(need.state is State.MISSING for need in profile.facts(Need)):
        return
    for table in _uncertain_tables(profile):
        name = dotted(table.path)
        what = f"`{name}`, which dlt refuses here unless a secrets file has that table too"
        yield not_checked(profile, Computed(name, table.origin), what, _how_to_move(table))


def _uncertain_tables(profile: Profile) -> list[SecretInConfigFile]:
    """Tables that hold no secret. dlt accepts one if an unseen secrets file has it too."""
    if profile.verifiable and not profile.facts(UnseenSecretsFile):
        return []
    secrets = profile.facts(SecretInConfigFile)
    holders = {secret.path[:-1] for secret in secrets}
    return [secret for secret in secrets if secret.is_table and secret.path not in holders]


def _how_to_move(secret: SecretInConfigFile) -> str:
    variable = variable_name(secret.path)
    if secret.is_table:
        variable += "__<FIELD>"
    return f"move it to .dlt/secrets.toml, or delete it and set `{variable}`"
