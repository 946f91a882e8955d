"""Whole projects: the example, and the forms of settings that SAYN's manual shows."""

import random
import shutil
import subprocess
import sys

import pytest

from tests.scratch import BARE_ENV, REPOSITORY

PROJECT = """\
required_credentials: [warehouse, billing]
default_db: warehouse
parameters: {table_prefix: '', schema_models: models, limits: {}}
"""
SETTINGS = """\
default_profile: dev
profiles:
  dev:
    credentials: {warehouse: snowflake-ada, billing: billing}
    parameters: {table_prefix: ada_, schema_models: scratch}
    default_run: -x group:extract
  prod:
    credentials: {warehouse: snowflake-prod, billing: billing}
credentials:
  snowflake-ada: &snowflake
    type: snowflake
    account: xy12345
    user: ada
    password: '<<secret:password>>'
    database: analytics
    warehouse: small
    role: analyst
  snowflake-prod: {<<: *snowflake, user: etl, role: loader}
  billing: {type: api, api_key: '<<secret:api_key>>'}
"""
SHELL_FILE = """\
export SAYN_CREDENTIAL_billing='{"type": "api", "api_key": "<<secret:api_key>>"}'
export SAYN_CREDENTIAL_warehouse="
type: postgresql
host: db.internal
user: etl
password: <<secret:password>>
dbname: analytics
"
export SAYN_PARAMETER_table_prefix="ci_"
export SAYN_PARAMETER_limits="
rows: 10
days: 2
"
export SAYN_DEFAULT_RUN="-x group:extract"
"""


@pytest.fixture
def manual(sayn):
    files = {"project.yaml": PROJECT, "settings.yaml": SETTINGS, ".env.sh": SHELL_FILE}
    return sayn.write(
        {
            **files,
            ".gitignore": "settings.yaml\n.env.sh",
            "tasks/extract.yaml": "tasks: {e1: {type: dummy}}",
        }
    )


def test_two_profiles_resolve_to_their_own_credentials_and_parameters(manual):
    assert manual.found() == []
    dev, prod = manual.values(), manual.values("--profile", "production")
    assert (dev["credentials"]["warehouse"]["role"], dev["parameters"]["schema_models"]) == (
        "analyst",
        "scratch",
    )
    assert (prod["credentials"]["warehouse"]["role"], prod["parameters"]["schema_models"]) == (
        "loader",
        "models",
    )
    assert (dev["default_run"]["exclude"], prod["default_run"]["exclude"]) == (
        ["group:extract"],
        [],
    )


@pytest.mark.parametrize(
    ("settings", "schema"), [(None, "models"), (SETTINGS, "scratch")], ids=["alone", "combined"]
)
def test_variables_in_json_and_yaml_stand_alone_or_win_over_the_settings(manual, settings, schema):
    values = manual.write({"settings.yaml": settings}).values("--env-file", ".env.sh")
    assert values["parameters"] == {
        "table_prefix": "ci_",
        "schema_models": schema,
        "limits": {"rows": 10, "days": 2},
    }
    assert values["credentials"]["warehouse"]["type"] == "postgresql"
    assert manual.found("--env-file", ".env.sh", "--profile", "dev") == []


def test_a_bracketed_stand_in_is_a_placeholder_though_yaml_reads_a_list(manual):
    manual.write({"settings.yaml": SETTINGS.replace("user: etl", "user: [user-name]")})
    assert manual.found() == ["error placeholder-value settings.yaml:18"]


def test_settings_that_git_would_take_are_reported(manual):
    found = manual.write({".gitignore": ".env.sh"}).found()
    assert {finding.split()[1] for finding in found} == {"secrets-file-exposed", "inline-secret"}


@pytest.mark.parametrize("view", [[], ["--committed"]])
def test_the_example_passes(scratch, view):
    shutil.copytree(REPOSITORY / "examples/sayn", scratch.root, dirs_exist_ok=True)
    assert scratch.stage().found("--profile", "production", *view) == []


@pytest.mark.parametrize(
    ("sql", "is_loaded"), [("SELECT '{}'", False), ("SELECT {{ limit }}", True)]
)
def test_jinja_is_loaded_only_for_a_template(sayn, sql, is_loaded):
    code = "import sys, prodgate; prodgate.validate(); print('jinja2' in sys.modules)"
    root = sayn.sql(sql).saved().root
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=root, env=BARE_ENV, text=True)
        == f"{is_loaded}\n"
    )


def test_no_value_in_any_place_crashes_the_reader(sayn):
    dice = random.Random(1)
    values = [
        "null",
        "1",
        "''",
        "a",
        "[]",
        "[a, 1, {b: c}]",
        "{}",
        "{db: [a]}",
        "'{{ 1 }}'",
        "'{{ a.b }}'",
        "/",
        "../..",
    ]
    keys = ["type", "preset", "file_name", "module", "class", "db", "source", "destination"]
    keys += ["parameters", "parents", "tags", "sources"]
    for _ in range(60):
        sound = {
            "type": dice.choice(["sql", "autosql", "copy", "python"]),
            "source": "{db: shop}",
            "preset": "base",
        }
        sound |= {"file_name": "orders.sql", "module": "jobs", "class": "jobs.Load"}
        task, preset, group = (
            "{"
            + ", ".join(
                f"{k}: {v}" for k, v in (base | {dice.choice(keys): dice.choice(values)}).items()
            )
            + "}"
            for base in (sound, {}, sound)
        )
        sayn.task(task).project(f"presets: {{base: {preset}}}\ngroups: {{more: {group}}}")
        assert sayn.saved().run("validate").status in (0, 1)
