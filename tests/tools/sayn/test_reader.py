"""Whole projects: the example, and the forms of settings that SAYN's manual shows."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from tests.scratch import BARE_ENV, REPOSITORY
from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
    sql_file,
    task_file,
)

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


MANUAL = {
    ".gitignore": "settings.yaml\n.env.sh",
    ".env.sh": SHELL_FILE,
    "project.yaml": PROJECT,
    "settings.yaml": SETTINGS,
    "tasks/models.yaml": "tasks: {m1: {type: dummy}}",
    "tasks/extract.yaml": "tasks: {e1: {type: dummy}}",
}


def test_two_profiles_resolve_to_their_own_credentials_and_parameters(scratch):
    scratch.write(MANUAL)
    scratch.expect([])
    dev, prod = (scratch.values(), scratch.values("--profile", "production"))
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


@pytest.mark.parametrize(("has_settings", "schema"), [(False, "models"), (True, "scratch")])
def test_variables_stand_alone_or_win_over_the_settings(scratch, has_settings, schema):
    scratch.write(MANUAL)
    if not has_settings:
        (scratch.root / "settings.yaml").unlink()
    values = scratch.values("--env-file", ".env.sh")
    assert values["parameters"] == {
        "table_prefix": "ci_",
        "schema_models": schema,
        "limits": {"rows": 10, "days": 2},
    }
    assert values["credentials"]["warehouse"]["type"] == "postgresql"
    scratch.expect([], "--env-file", ".env.sh", "--profile", "dev")


@pytest.mark.parametrize("view", [[], ["--committed"]])
def test_what_init_writes_gives_no_finding(scratch, view):
    scratch.write(MANUAL).stage().run("init")
    scratch.stage().expect([], *view)


@pytest.mark.parametrize(
    ("provides", "expected"),
    [(["SAYN_CREDENTIAL_*"], []), ([], ["error unknown-profile: profiles:"])],
)
def test_a_developers_own_settings_do_not_hide_a_declared_production(scratch, provides, expected):
    config = {"prodgate.toml": f"[profile.production]\nprovides = {provides}"}
    scratch.write(CLEAN | settings_file(name="dev") | config)
    scratch.expect(expected, "--profile", "production")


def test_a_bracketed_stand_in_is_a_placeholder_though_yaml_reads_a_list(scratch):
    scratch.write(MANUAL | {"settings.yaml": SETTINGS.replace("user: etl", "user: [user-name]")})
    scratch.expect(["error placeholder-value: [user-name]"])


def test_settings_that_git_would_take_are_reported(scratch):
    found = scratch.write(MANUAL | {".gitignore": ".env.sh"}).findings()
    assert {finding["rule"] for finding in found} == {"secrets-file-exposed", "inline-secret"}


@pytest.mark.parametrize("view", [[], ["--committed"]])
def test_the_example_passes(scratch, view):
    shutil.copytree(REPOSITORY / "examples/sayn", scratch.root, dirs_exist_ok=True)
    assert scratch.stage().findings("--profile", "production", *view) == []


@pytest.mark.parametrize(
    ("sql", "is_loaded"), [("SELECT '{}'", False), ("SELECT {{ limit }}", True)]
)
def test_jinja_is_loaded_only_for_a_template(scratch, sql, is_loaded):
    code = "import sys, prodgate; prodgate.validate(); print('jinja2' in sys.modules)"
    scratch.write(CLEAN | sql_file(sql))
    command = [sys.executable, "-c", code]
    output = subprocess.check_output(command, cwd=scratch.root, env=BARE_ENV, text=True)
    assert output == f"{is_loaded}\n"


ODD_VALUES = [
    None,
    1,
    "",
    "a",
    [],
    ["a", 1, {"b": "c"}],
    {},
    {"db": ["a"]},
    "{{ a.b }}",
    "/",
    "../..",
]
TASK_KEYS = (
    "type preset file_name module class db source destination parameters parents tags sources"
)
SOUND_TASKS = [
    {"type": "sql", "file_name": "orders.sql", "materialisation": "script"},
    {
        "type": "autosql",
        "file_name": "orders.sql",
        "materialisation": "view",
        "destination": {"table": "a"},
    },
    {"type": "copy", "source": {"db": "shop", "table": "a"}, "destination": {"table": "a"}},
    {"type": "python", "module": "jobs", "class": "jobs.Load"},
]


def test_no_value_in_any_place_crashes_the_reader(scratch):
    dice = random.Random(1)

    def spoilt(properties):
        key = dice.choice([*TASK_KEYS.split(), "columns", "materialisation"])
        return json.dumps(properties | {key: dice.choice(ODD_VALUES)})

    for _ in range(60):
        sound = dice.choice(SOUND_TASKS) | {"preset": "base"}
        addition = f"presets: {{base: {spoilt({})}}}\ngroups: {{more: {spoilt(sound)}}}"
        scratch.write(CLEAN | task_file(spoilt(sound)) | project_file(addition))
        assert scratch.run("validate").status in (0, 1)
