import pytest

from tests.tools.etlantic.projects import ALLOWLIST, ASSETS, project

WITH_ACME = ALLOWLIST | {"acme-connectors": "==1.0"}


@pytest.mark.parametrize(
    ("fields", "help"),
    [
        ({"dataframe_engine": "polras"}, "did you mean `polars`?"),
        ({"orchestrator": "dagster"}, "use `local`, `airflow` or `prefect`"),
        ({"validation_policy": "Strict"}, "did you mean `strict`?"),
        ({"validation_policy": "gold"}, "register_validation_policy"),
        ({"assets": ASSETS | {"sink": "parquet://out"}}, "allowlist the plugin that has it"),
        (
            {"assets": ASSETS | {"sink": "jsno://out"}, "plugin_allowlist": WITH_ACME},
            "did you mean `json`?",
        ),
        (
            {
                "orchestrator": "dagster",
                "plugin_allowlist": ALLOWLIST | {"etlantic-keyring": "0.59.0"},
            },
            "`airflow`",
        ),
    ],
)
def test_a_name_that_nothing_provides_is_an_error(scratch, fields, help):
    scratch.write(project(**fields))
    (finding,) = scratch.findings("--live")
    assert help in finding["help"]


def test_another_makers_plugin_may_provide_any_name(scratch):
    scratch.write(
        project(
            plugin_allowlist=WITH_ACME,
            orchestrator="dagster",
            assets=ASSETS | {"sink": "parquet://out"},
        )
    )
    scratch.expect([], "--live")


def test_a_sql_engine_needs_no_known_provider(scratch):
    allowlist, assets = (
        ALLOWLIST | {"etlantic-sql": ">=0.50"},
        {"source": "sql://orders", "sink": "sql"},
    )
    scratch.write(
        project(
            requires="etlantic-sql", sql_engine="sql", plugin_allowlist=allowlist, assets=assets
        )
    )
    scratch.expect([], "--live")
