import json
import re

import pytest

from tests.tools.etlantic.projects import ABSENT, ALLOWLIST, ASSETS, project

UNLISTED = ["error plugin-not-allowed: plugin_allowlist"]
OPTIONAL = (
    '[project]\ndependencies = ["etlantic==0.59.0"]\n'
    'optional-dependencies.all = ["etlantic[s3,kafka]"]'
)


@pytest.mark.parametrize(
    ("version", "requires", "fields", "expected"),
    [
        (59, "etlantic-polars", {}, UNLISTED),
        (59, "etlantic-k8s", {}, UNLISTED),
        (59, "etlantic[postgresql]", {}, UNLISTED),
        (59, "etlantic-keyring\netlantic-fastapi[managed]", {}, []),
        (19, "etlantic-polars", {"assets": {"source": "json", "sink": "json"}}, []),
        (59, "etlantic-s3", {"assets": ASSETS | {"sink": "s3://lake/orders"}}, UNLISTED),
        (59, "", {"plugin_allowlist": {"etlantic-s3": "0.59.0"}}, UNLISTED),
        (59, "", {"plugin_allowlist": {"etlantic-local": "0.50.0"}}, []),
        (59, "", {"plugin_allowlist": {"etlantic": "0.59.0", "etlantic-local": "0.50.0"}}, []),
        (59, "", {"plugin_allowlist": ALLOWLIST | {"local": None}}, []),
        (48, "", {"plugin_allowlist": {"etlantic-s3": "0.48.0"}}, []),
        (25, "", {"plugin_allowlist": {"etlantic-s3": "0.25.0"}}, UNLISTED),
        (21, "", {"plugin_allowlist": {"local": "0.20.0"}}, []),
        (48, "etlantic-polars", {"plugin_allowlist": {" ETLantic_Polars": "0.48.0"}}, []),
        (33, "etlantic-polars", {"plugin_allowlist": {"ETLantic_Polars": "0.33.0"}}, UNLISTED),
    ],
)
def test_the_allowlist_must_list_what_that_version_loads(
    scratch, version, requires, fields, expected
):
    scratch.write(project(version, requires=requires, **fields))
    scratch.expect(expected, "--live")


@pytest.mark.parametrize(
    ("requires", "engine", "pin", "passes"),
    [
        ("etlantic-polars==0.59.0", "local", "==0.59.0", True),
        ("etlantic-polars==0.59.0", "polars", "==0.59.0", False),
        ("etlantic-polars==0.59.0", "polars", "==0.50.0", False),
        ("etlantic-polars==0.59.0", "polars", ">=0.50,<0.60", True),
        ("etlantic[polars]", "local", "==0.48.0", False),
        ("etlantic[polars]", "local", "==0.59.1", True),
    ],
)
def test_a_pin_must_admit_each_version_that_the_plugin_reports(
    scratch, requires, engine, pin, passes
):
    scratch.write(
        project(
            requires=requires,
            dataframe_engine=engine,
            plugin_allowlist=ALLOWLIST | {"etlantic-polars": pin},
        )
    )
    scratch.expect([] if passes else ["error plugin-not-allowed: etlantic-polars"], "--live")


@pytest.mark.parametrize("version", [21, 25, 33, 48, 50, 59])
@pytest.mark.parametrize("orchestrator", ["local", "airflow"])
def test_the_suggested_allowlist_passes(scratch, version, orchestrator):
    requires = f"etlantic-polars==0.{version}.0\netlantic-airflow"
    fields = {"requires": requires, "dataframe_engine": "polars", "orchestrator": orchestrator}
    scratch.write(project(version, plugin_allowlist={}, **fields))
    (finding,) = scratch.findings("--live")
    suggestion = json.loads(re.search(r"\{.*\}", finding["help"])[0])
    scratch.write(project(version, plugin_allowlist=suggestion, **fields)).expect([], "--live")


def test_optional_plugins_give_one_warning(scratch):
    scratch.write(project(files={"requirements.txt": ABSENT, "pyproject.toml": OPTIONAL}))
    (finding,) = scratch.findings("--live")
    assert "the optional `etlantic-kafka` and `etlantic-s3`" in finding["message"]


def test_a_selected_plugin_that_no_dependency_file_lists_is_pointed_out(scratch):
    scratch.write(
        project(
            dataframe_engine="polars", plugin_allowlist=ALLOWLIST | {"etlantic-polars": ">=0.50"}
        )
    )
    scratch.expect(["warning not-checked: dataframe_engine"], "--live")
    scratch.write({"requirements.txt": ""})
    scratch.expect([], "--live")


@pytest.mark.parametrize(("version", "level"), [(33, "warning"), (48, "error")])
def test_a_missing_pin_is_refused_from_0_36(version, level, scratch):
    scratch.write(
        project(version, requires="etlantic-polars", plugin_allowlist={"etlantic-polars": None})
    )
    scratch.expect([f"{level} invalid-pin: etlantic-polars"], "--live")
