"""Each step of dlt's tutorial on configuration and profiles gives the values that it states."""

import pytest
import yaml

from tests.tools.dlt.samples import shown

ROWS, LEVEL, FILE = (
    "sources.my_arrow_source.row_count",
    "runtime.log_level",
    "destination.my_duckdb_destination.credentials",
)
SOURCE = "import dlt\n@dlt.source\ndef source(row_count: int = dlt.config.value): return []"
BARE = {
    "sources": {"my_arrow_source": {"type": "sources.arrow.source"}},
    "destinations": {"my_duckdb_destination": {"type": "duckdb"}},
    "pipelines": {
        "my_pipeline": {
            "source": "my_arrow_source",
            "destination": "my_duckdb_destination",
            "dataset_name": "a",
        }
    },
}


def settings(rows, level, file):
    return {
        "sources": {"my_arrow_source": {"type": "sources.arrow.source", "row_count": rows}},
        "destinations": {"my_duckdb_destination": {"type": "duckdb", "credentials": file}},
        "runtime": {"log_level": level},
    }


def as_toml(rows, level, file):
    return f"{ROWS} = {rows}\n{LEVEL} = '{level}'\n{FILE} = '{file}'"


def write(scratch, project, files=None):
    usual = {
        "sources/arrow.py": SOURCE,
        ".gitignore": "*secrets.toml",
        "requirements.txt": "dlt-plus==0.6.2a0",
    }
    scratch.write(usual | {"dlt.yml": yaml.safe_dump(BARE | project)} | (files or {}))


def resolved(scratch, *options, **how):
    values = scratch.values("--live", *options, **how)
    return tuple(shown(values, path) for path in (ROWS, LEVEL, FILE))


START = settings(100, "WARNING", "${tmp_dir}my_data.duckdb")
PROD = settings(200, "INFO", "${tmp_dir}my_data_prod.duckdb")
DEV_VALUES, PROD_VALUES = (
    (100, "WARNING", "_storage/my_data.duckdb"),
    (200, "INFO", "_storage/my_data_prod.duckdb"),
)
EMPTIED = {"profiles": {"dev": {}, "prod": None}}


@pytest.mark.parametrize("options", [(), ("--profile", "dev"), ("--profile", "tests")])
def test_the_default_and_implicit_profiles_have_the_projects_settings(scratch, options):
    write(scratch, START | {"profiles": {"dev": {}}})
    assert resolved(scratch, *options) == DEV_VALUES


def test_a_new_profile_is_merged_over_the_project_and_leaves_dev_alone(scratch):
    write(scratch, START | {"profiles": {"dev": {}, "prod": PROD}})
    assert resolved(scratch, "--profile", "prod") == PROD_VALUES
    assert resolved(scratch, "--profile", "dev") == DEV_VALUES
    assert scratch.found("--live") == []


def test_with_the_settings_removed_the_row_count_is_missing(scratch):
    write(scratch, EMPTIED)
    (finding,) = scratch.findings("--live")
    assert (finding["rule"], finding["profiles"]) == ("missing-value", ["dev", "prod"])
    assert "`row_count`" in finding["message"]


def test_each_profile_then_takes_them_from_its_own_secrets_file(scratch):
    files = {
        ".dlt/dev.secrets.toml": as_toml(*DEV_VALUES),
        ".dlt/prod.secrets.toml": as_toml(*PROD_VALUES),
    }
    write(scratch, EMPTIED, files)
    assert resolved(scratch, "--profile", "dev") == DEV_VALUES
    assert resolved(scratch, "--profile", "prod") == PROD_VALUES
    assert scratch.found("--live") == []


@pytest.mark.parametrize(
    ("right", "wrong", "rule"),
    [
        ("destination.", "destinations.", "ignored-setting"),
        ("_storage/", "${tmp_dir}", "unresolved-variable"),
    ],
)
def test_toml_has_neither_the_plural_nor_the_projects_variables(scratch, right, wrong, rule):
    write(scratch, EMPTIED, {".dlt/prod.secrets.toml": as_toml(*PROD_VALUES).replace(right, wrong)})
    assert scratch.found("--live", "--profile", "prod") == [
        f"error {rule} .dlt/prod.secrets.toml:3"
    ]


def test_variables_outrank_toml_which_outranks_yaml(scratch):
    write(
        scratch,
        START | {"profiles": {"prod": PROD}},
        {".dlt/config.toml": f"{ROWS} = 300\n{LEVEL} = 'ERROR'"},
    )
    env = {"SOURCES__MY_ARROW_SOURCE__ROW_COUNT": "400"}
    assert resolved(scratch, "--profile", "prod", env=env) == (400, "ERROR", PROD_VALUES[2])
