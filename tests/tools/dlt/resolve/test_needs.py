from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import (
    FIELDS,
    LOGIN,
    MISSING,
    URL,
    loading,
    providing,
    script,
    shown,
    wording,
)

POSTGRES = loading("'postgres'")
TABLE = "[destination.postgres.credentials]\n"
PARTLY = f"{TABLE}host = 'db.internal'\ndatabase = 'analytics'\nusername = 'loader'\n"


def by_variable(destination):
    return loading(destination.format("os.getenv('DB')"), above="import os")


def test_one_variable_for_a_whole_login(scratch):
    scratch.write(dlt() | POSTGRES)
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "set `DESTINATION__POSTGRES__CREDENTIALS` or" in wording(findings)


def test_a_misspelt_field(scratch):
    scratch.write(dlt(secrets=f"{PARTLY}pasword = '<<secret:password>>'") | POSTGRES)
    findings = scratch.expect(["error missing-value: [destination.postgres.credentials]"], "--live")
    assert (
        "`destination.postgres.credentials.pasword` (.dlt/secrets.toml:5) looks meant for it"
        in wording(findings)
    )


def test_a_string_under_another_destination(scratch):
    scratch.write(dlt(secrets=f"[destination.pg]\ncredentials = '{URL}'") | POSTGRES)
    findings = scratch.expect(
        ["warning ignored-setting: [destination.pg]", "error missing-value: dlt.pipeline"], "--live"
    )
    assert "rename it to `[destination.postgres]`" in wording(findings)


def test_a_field_above_its_table(scratch):
    scratch.write(
        dlt(
            secrets=(
                "[sources.sql_database]\n"
                "drivername = 'mysql'\n"
                "[sources.sql_database.credentials]\n"
                "host = 'db.internal'"
            )
        )
        | loading(data="sql_database()", above="from dlt.sources.sql_database import sql_database")
    )
    findings = scratch.expect(
        [
            "warning ignored-setting: drivername",
            "error missing-value: [sources.sql_database.credentials]",
        ],
        "--live",
    )
    assert "move it under `[sources.sql_database.credentials]`" in wording(findings)


def test_a_variable_under_another_prefix(scratch):
    scratch.write(dlt() | POSTGRES)
    findings = scratch.expect(
        ["warning ignored-setting: dlt.pipeline", "error missing-value: dlt.pipeline"],
        "--live",
        env={"STOCK__DESTINATION__POSTGRES__CREDENTIALS": URL},
    )
    assert "rename it to `DESTINATION__POSTGRES__CREDENTIALS`" in wording(findings)


def test_a_sources_host_is_no_near_miss_for_a_destination(scratch):
    scratch.write(dlt(config="[sources.crm]\nhost = 'a'") | POSTGRES)
    scratch.expect(["error missing-value: dlt.pipeline"], "--live")


def test_variables_cannot_make_a_table(scratch):
    scratch.write(dlt() | script("dlt.secrets['crm.login']"))
    env = {"CRM__LOGIN__USER": "loader"}
    findings = scratch.expect(
        [
            "warning ignored-setting: config.toml",
            "error not-checked: config.toml",
            "error missing-value: dlt.secrets['crm.login']",
        ],
        "--live",
        env=env,
    )
    assert "read each field by its own key" in wording(findings)
    assert run_with_dlt(scratch, "load.py", env).failure == MISSING


def test_a_key_that_belongs_at_the_top(scratch):
    scratch.write(dlt(config="[crm]\nregion = 'eu'") | script("dlt.config['region']"))
    findings = scratch.expect(
        [
            "error not-checked: [crm]",
            "warning ignored-setting: region",
            "error missing-value: dlt.config['region']",
        ],
        "--live",
    )
    assert "move it to `region`" in wording(findings)


def test_a_dotenv_file_that_nothing_loads(scratch):
    scratch.write(
        dlt()
        | POSTGRES
        | {".env": f"DESTINATION__POSTGRES__CREDENTIALS={URL}"}
        | {".gitignore": ".env"}
    )
    findings = scratch.expect(
        [
            "warning ignored-setting: DESTINATION__POSTGRES__CREDENTIALS",
            "error missing-value: dlt.pipeline",
        ],
        "--live",
    )
    assert "call `load_dotenv()`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_a_secrets_file_outside_dlt(scratch):
    scratch.write(dlt() | POSTGRES | {"secrets.toml": TABLE + FIELDS, "secrets.toml.example": ""})
    findings = scratch.expect(
        [
            "error missing-value: dlt.pipeline",
            "warning ignored-setting: [destination.postgres.credentials]",
        ],
        "--live",
    )
    assert "move it to .dlt/secrets.toml" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_the_variable_by_which_code_passes_a_login(scratch):
    scratch.write(dlt() | by_variable("dlt.destinations.postgres({})"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "set `DB` or" in wording(findings)


def test_the_variable_by_which_code_passes_a_bucket(scratch):
    scratch.write(dlt() | by_variable("dlt.destinations.filesystem({})"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "`DB`" in wording(findings)


def test_the_variable_by_which_code_passes_a_field(scratch):
    scratch.write(dlt() | by_variable("dlt.destinations.postgres(dict(host={}))"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live", env=LOGIN)
    assert "`DB`" in wording(findings)


def test_the_variable_by_which_code_passes_the_destination(scratch):
    scratch.write(dlt() | by_variable("{}"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "set `DB` or" in wording(findings)


def test_a_shells_own_runtime_settings_are_no_source_of_secrets(scratch):
    scratch.write(dlt() | POSTGRES)
    scratch.expect(
        ["error unverified-values: dlt.pipeline"], env={"RUNTIME__DLTHUB_TELEMETRY": "false"}
    )


def test_a_pattern_covers_a_whole_login(scratch):
    scratch.write(dlt() | POSTGRES | providing("DESTINATION__*")).stage()
    scratch.expect([], "--committed")
    values = scratch.values("--committed")
    assert shown(values, "destination.postgres.credentials") == "<declared>"


def test_a_pattern_covers_its_fields(scratch):
    scratch.write(dlt() | POSTGRES | providing("DESTINATION__POSTGRES__CREDENTIALS__*")).stage()
    scratch.expect([], "--committed")


def test_a_pattern_for_something_else(scratch):
    scratch.write(dlt() | POSTGRES | providing("SOURCES__*")).stage()
    scratch.expect(["error missing-value: dlt.pipeline"], "--committed")


def test_a_declaration_of_too_few_fields(scratch):
    scratch.write(dlt() | POSTGRES | providing("CREDENTIALS__PASSWORD")).stage()
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--committed")
    assert "`host`, `database` or `username`" in wording(findings)


def test_show_says_which_variables_are_set_declared_or_missing(scratch):
    reads = "dlt.secrets['a'], dlt.secrets['b'], dlt.secrets['c']"
    scratch.write(dlt() | script(reads) | providing("B"))
    (shown,) = scratch.json("show", env={"A": "1"})
    assert shown["variables"] == {"A": "set", "B": "declared", "C": "missing"}
