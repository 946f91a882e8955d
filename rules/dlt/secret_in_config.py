"""What dlt types as a secret must not be in config.toml.

dlt stops with `ValueNotSecretException`, even for a `credentials` table that
holds only a host. Such a table works on a laptop whose secrets.toml has the
same table, and fails in production, where there are only variables.

```diff dlt .dlt/config.toml
 [destination.duckdb]
 create_indexes = false
-credentials = "data/shop.duckdb"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, SecretInConfig, rule


@rule("secret-in-config", Level.ERROR, id="PG303")
def secret_in_config_rule(profile: Profile) -> Iterator[Problem]:
    refused = profile.facts(SecretInConfig)
    tables = tuple(f"{value.name}." for value in refused if value.is_table)
    for value in refused:
        if not value.name.startswith(tables):
            message = (
                f"dlt takes `{value.name}` for a secret, and stops on finding it in a config file"
            )
            yield Problem(message, value.origin, value.fix)
