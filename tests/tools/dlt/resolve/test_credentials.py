from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import (
    FIELDS,
    LOGIN,
    MISSING,
    NOT_SECRET,
    URL,
    loading,
    shown,
    wording,
)

POSTGRES, SNOWFLAKE = loading("'postgres'"), loading("'snowflake'")
TABLE = "[destination.postgres.credentials]\n"
ACCOUNT = (
    "[destination.snowflake.credentials]\nhost = 'acme'\ndatabase = 'raw'\nusername = 'loader'\n"
)
HOST = "destination.postgres.credentials.host"


def test_a_table_at_a_longer_path_hides_a_string(scratch):
    scratch.write(
        dlt(secrets=f"[destination]\ncredentials = '{URL}'\n{TABLE}port = 6432") | POSTGRES
    )
    scratch.expect(["error missing-value: [destination.postgres.credentials]"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_an_empty_table_in_secrets_lets_the_config_file_have_one(scratch):
    scratch.write(
        dlt(
            config=f"{TABLE}host = 'db.internal'\ndatabase = 'analytics'\nusername = 'loader'",
            secrets=TABLE,
        )
        | POSTGRES
    )
    env = {"DESTINATION__POSTGRES__CREDENTIALS__PASSWORD": "<<secret:password>>"}
    scratch.expect([], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure is None


def test_a_string_in_a_variable_lets_the_config_file_have_a_table(scratch):
    scratch.write(dlt(config=f"{TABLE}connect_timeout = 30") | POSTGRES)
    scratch.expect([], "--live", env=LOGIN)
    assert run_with_dlt(scratch, "load.py", LOGIN).failure is None


def test_a_table_in_the_config_file_waits_for_a_secrets_file_out_of_sight(scratch):
    scratch.write(dlt(config=f"{TABLE}host = 'db.internal'") | POSTGRES).stage()
    scratch.expect(["error unverified-values: [destination.postgres.credentials]"], "--committed")


def test_a_table_in_the_config_file_is_not_checked_if_nothing_else_is_absent(scratch):
    scratch.write(
        dlt(config="[destination.bigquery.credentials]\nproject_id = 'acme'")
        | loading("'bigquery'")
    ).stage()
    scratch.expect(["warning not-checked: [destination.bigquery.credentials]"], "--committed")


def test_a_password_in_the_config_file_is_refused(scratch):
    scratch.write(dlt(config=TABLE + FIELDS) | POSTGRES).stage()
    scratch.expect(
        [
            "error secret-in-config: [destination.postgres.credentials]",
            "error inline-secret: password",
        ],
        "--committed",
    )


def test_a_duckdb_path_is_refused_in_the_config_file(scratch):
    scratch.write(dlt(config="[destination.duckdb]\ncredentials = 'a.db'"))
    scratch.expect(["error secret-in-config: credentials"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == NOT_SECRET


def test_a_dict_in_code_beats_a_string_which_fills_the_rest(scratch):
    scratch.write(dlt() | loading("dlt.destinations.postgres({'host': 'replica.internal'})"))
    scratch.expect([], "--live", env=LOGIN)
    values = scratch.values("--live", env=LOGIN)
    assert shown(values, "destination.postgres.credentials.host") == "replica.internal"
    assert run_with_dlt(scratch, "load.py", LOGIN).failure is None


def test_none_in_that_dict_is_not_filled(scratch):
    scratch.write(dlt() | loading("dlt.destinations.postgres({'host': None})"))
    scratch.expect(["error missing-value: dlt.pipeline"], "--live", env=LOGIN)
    assert run_with_dlt(scratch, "load.py", LOGIN).failure == MISSING


def test_the_marker_in_code_asks_for_a_lookup(scratch):
    scratch.write(dlt() | loading("dlt.destinations.postgres(dlt.secrets.value)"))
    scratch.expect(["error missing-value: dlt.pipeline"], "--live")


def test_a_string_that_is_no_url(scratch):
    scratch.write(dlt() | POSTGRES)
    env = {"DESTINATION__POSTGRES__CREDENTIALS": '{"host": "db"}'}
    scratch.expect(["error invalid-value: dlt.pipeline"], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure == "InvalidNativeValue"


def test_an_empty_string(scratch):
    scratch.write(dlt() | POSTGRES)
    env = {"CREDENTIALS": ""}
    scratch.expect(["error missing-value: dlt.pipeline"], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure == "InvalidNativeValue"


def test_an_empty_password_that_code_spells_out_is_meant(scratch):
    scratch.write(
        dlt()
        | loading(
            "dlt.destinations.postgres(dict(host='db', database='a', username='u', password=''))"
        )
    )
    scratch.expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_an_empty_default_stands_for_its_variable(scratch):
    scratch.write(
        dlt()
        | loading("dlt.destinations.postgres({'password': os.getenv('PW', '')})", above="import os")
    )
    scratch.expect(["error missing-value: dlt.pipeline"], "--live", env=LOGIN)


def test_a_key_replaces_an_empty_snowflake_password(scratch):
    scratch.write(
        dlt(secrets=f"{ACCOUNT}password = ''\nprivate_key = '<<secret:api_key>>'") | SNOWFLAKE
    )
    scratch.expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_snowflakes_own_authenticator_needs_a_password(scratch):
    scratch.write(dlt(secrets=f"{ACCOUNT}authenticator = 'snowflake'") | SNOWFLAKE)
    findings = scratch.expect(
        ["error missing-value: [destination.snowflake.credentials]"], "--live"
    )
    assert "`password` in the login of destination `snowflake`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == "ConfigurationValueError"


def test_a_snowflake_authenticator_in_the_urls_query(scratch):
    scratch.write(dlt() | SNOWFLAKE)
    env = {"CREDENTIALS": "snowflake://loader@acme/raw?authenticator=externalbrowser"}
    scratch.expect([], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure is None


def test_a_snowflake_container_supplies_the_host(scratch):
    scratch.write(
        dlt(
            secrets="[destination.snowflake.credentials]\ndatabase = 'raw'\nauthenticator = 'oauth'"
        )
        | SNOWFLAKE
    )
    scratch.expect([], "--live")


def test_motherducks_token_in_its_string(scratch):
    scratch.write(dlt() | loading("'motherduck'"))
    env = {"CREDENTIALS": "md:raw?motherduck_token=<<secret:jwt>>"}
    scratch.expect([], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure is None


def test_motherduck_takes_other_text_for_a_databases_name(scratch):
    scratch.write(dlt() | loading("dlt.destinations.motherduck('raw')"))
    env = {"MOTHERDUCK_TOKEN": "<<secret:jwt>>"}
    scratch.expect([], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure is None


def test_motherduck_without_a_token(scratch):
    scratch.write(dlt() | loading("'motherduck'"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "`MOTHERDUCK_TOKEN`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_a_key_files_path_is_no_service_account(scratch):
    scratch.write(dlt() | loading("'bigquery'"))
    scratch.expect(
        ["error invalid-value: dlt.pipeline"], "--live", env={"CREDENTIALS": "/keys/loader.json"}
    )


def test_a_service_account_for_a_google_bucket(scratch):
    scratch.write(dlt() | loading("'filesystem'"))
    scratch.expect(
        [], "--live", env={"BUCKET_URL": "gs://lake", "CREDENTIALS": '{"project_id": "acme"}'}
    )


def test_a_string_hides_no_field_of_a_destination_that_takes_none(scratch):
    scratch.write(dlt() | loading("'databricks'"))
    scratch.expect(
        ["error missing-value: dlt.pipeline"], "--live", env={"CREDENTIALS": "databricks://acme"}
    )


def test_azure_needs_an_accounts_name(scratch):
    scratch.write(dlt() | loading("dlt.destinations.filesystem('az://lake')"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "AZURE_STORAGE_ACCOUNT_NAME" in wording(findings)


def test_tls_switched_off_in_the_query(scratch):
    scratch.write(dlt(secrets=f"{TABLE}{FIELDS}query = {{sslmode = 'disable'}}") | POSTGRES)
    scratch.expect(["error insecure-transport: query"], "--live")


def test_early_releases_do_not_split_a_short_motherduck_string(scratch):
    scratch.write(dlt(destination="motherduck") | {"requirements.txt": "dlt[motherduck]==1.0.0"})
    env = {"CREDENTIALS": "md:raw?motherduck_token=<<secret:jwt>>"}
    scratch.expect(["error missing-value: dlt.pipeline"], "--live", env=env)
