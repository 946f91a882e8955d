"""The engines, providers, policies and profiles that come with ETLantic, and their packages."""

# The package behind each choice. It is None where the choice is built in.
ENGINES: dict[str, dict[str, str | None]] = {
    "dataframe_engine": {
        "local": None,
        "polars": "etlantic-polars",
        "pandas": "etlantic-pandas",
        "datafusion": "etlantic-datafusion",
    },
    "sql_engine": {"sql": "etlantic-sql", "duckdb": "etlantic-duckdb"},
    "spark_engine": {"pyspark": "etlantic-pyspark", "spark": "etlantic-pyspark"},
    "orchestrator": {"local": None, "airflow": "etlantic-airflow", "prefect": "etlantic-prefect"},
}
PROVIDERS: dict[str, str | None] = {
    "json": None,
    "csv": None,
    "memory": None,
    "local": None,
    "python": None,
    "null": None,
    "callable": None,
    "local-files": None,
    "s3": "etlantic-s3",
    "kafka": "etlantic-kafka",
    "snowflake": "etlantic-snowflake",
    "iceberg": "etlantic-iceberg",
    "foundry": "etlantic-foundry",
    "postgresql": "etlantic-sql",
}
FILE_PROVIDERS = ("json", "csv")
ENV_PROVIDERS = ("env", "env-secrets")
POLICIES = ("default", "strict", "permissive")

# An allowlist must list each of these packages once it is installed.
PLUGIN_PACKAGES = {"etlantic-k8s", "etlantic-spark-connect"}
for _choices in (PROVIDERS, *ENGINES.values()):
    PLUGIN_PACKAGES.update(filter(None, _choices.values()))
OWN_PACKAGES = PLUGIN_PACKAGES | {
    "etlantic",
    "etlantic-fastapi",
    "etlantic-keyring",
    "etlantic-local",
    "etlantic-lsp",
    "etlantic-mcp",
    "etlantic-openlineage",
    "etlantic-schemaregistry",
    "etlantic-sparkforge",
    "etlantic-sqlmodel",
}
# Any other extra installs the package of its own name.
PACKAGES_OF_EXTRAS = {
    "dataframes": ("etlantic-polars", "etlantic-pandas"),
    "spark": ("etlantic-pyspark",),
    "postgresql": ("etlantic-sql",),
}
BUILT_IN_PLUGINS = ("local", "null", *ENV_PROVIDERS)

# The names in pipeline code that 0.15 replaced.
OLD_PYTHON_NAMES = {"Source": "Extract", "Sink": "Load", "binding=": "asset="}

_DEVELOPMENT = {"name": "development", "security_domain": "dev", "security_mode": "development"}
_PRODUCTION = {
    "name": "production",
    "security_domain": "production",
    "security_mode": "production",
    "validation_policy": "strict",
}
TEMPLATES = {
    "development": _DEVELOPMENT,
    "dev": _DEVELOPMENT,
    "local": _DEVELOPMENT | {"name": "local"},
    "test": {
        "name": "test",
        "security_domain": "test",
        "security_mode": "test",
        "validation_policy": "strict",
    },
    "production": _PRODUCTION,
    "prod": _PRODUCTION,
}
TEMPLATE_FUNCTIONS = {f"{name}_profile": name for name in ("production", "development", "test")}
