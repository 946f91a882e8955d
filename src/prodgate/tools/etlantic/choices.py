"""The engines, providers and policies that a profile may name, and the packages behind them."""

from collections.abc import Collection, Iterator

from prodgate.model import Mismatch, Node, closest, did_you_mean, quoted
from prodgate.tools.etlantic.registrations import Registrations
from prodgate.workspace import normalised

# The package (after `etlantic-`) behind each choice; None where it is built in.
ENGINES: dict[str, dict[str, str | None]] = {
    "dataframe_engine": {
        "local": None,
        "polars": "polars",
        "pandas": "pandas",
        "datafusion": "datafusion",
    },
    "sql_engine": {"sql": "sql", "duckdb": "duckdb"},
    "spark_engine": {"pyspark": "pyspark", "spark": "pyspark"},
    "orchestrator": {"local": None, "airflow": "airflow", "prefect": "prefect"},
}
PROVIDERS: dict[str, str | None] = {
    **dict.fromkeys(
        ["json", "csv", "memory", "local", "python", "null", "callable", "local-files"]
    ),
    **{name: name for name in ("s3", "kafka", "snowflake", "iceberg", "foundry")},
    "postgresql": "sql",
}
_CHOSEN = {
    package for table in (*ENGINES.values(), PROVIDERS) for package in table.values() if package
}
# The packages that an allowlist must list once they are installed.
PLUGINS = {f"etlantic-{name}" for name in (*_CHOSEN, "k8s", "spark-connect")}
_ADD_ONS = (
    "fastapi",
    "keyring",
    "lsp",
    "mcp",
    "openlineage",
    "schemaregistry",
    "sparkforge",
    "sqlmodel",
)
OWN_PACKAGES = {"etlantic", "etlantic-local", *PLUGINS, *(f"etlantic-{name}" for name in _ADD_ONS)}
BUILT_IN = ("local", "null", "env", "env-secrets")
_POLICIES = ("default", "strict", "permissive")


class Choices:
    def __init__(self, profile: Node, registered: Registrations) -> None:
        self.profile, self.registered = profile, registered
        allowlist = profile.at("plugin_allowlist")
        known = {*OWN_PACKAGES, *BUILT_IN, *_CHOSEN}
        self._has_other_plugins = allowlist.unseen or any(
            normalised(key) not in known for key in allowlist.table
        )

    def faults(self) -> Iterator[Mismatch]:
        for key, engines in ENGINES.items():
            yield from self._unknown(
                self.profile.at(key), key, engines, "a choice", self._has_other_plugins
            )
        policy = self.profile.at("validation_policy")
        if (
            policy.text
            and policy.text not in _POLICIES
            and not self.registered.may_have("policy", policy.text)
        ):
            fix = (
                did_you_mean(policy.text, _POLICIES)
                or "use `strict`, or call `register_validation_policy`"
            )
            yield Mismatch(
                policy.origin,
                f"{quoted(_POLICIES, 'or')}, or a policy that the project registers",
                fix,
            )

    def provider_faults(self, provider: Node) -> Iterator[Mismatch]:
        """A SQL or Spark engine reads and writes by the location alone, whatever the provider is called."""
        has_engine = any(self.profile.at(key).value for key in ("sql_engine", "spark_engine"))
        return self._unknown(
            provider,
            "provider",
            PROVIDERS,
            "bound to a provider",
            self._has_other_plugins or has_engine,
        )

    def _unknown(
        self, node: Node, kind: str, known: Collection[str], what: str, is_open: bool
    ) -> Iterator[Mismatch]:
        """Where the choice `is_open`, as another maker's plugin makes it, only a near miss of a known name is wrong."""
        if not node.text or node.text in known or self.registered.may_have(kind, node.text):
            return
        match = closest(node.text, known)
        if match or not is_open:
            fix = (
                f"did you mean `{match}`?"
                if match
                else f"use {quoted(known, 'or')}, or allowlist the plugin that has it"
            )
            yield Mismatch(
                node.origin, f"{what} that ETLantic or an allowlisted plugin provides", fix
            )
