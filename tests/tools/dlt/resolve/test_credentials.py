from tests.tools.dlt.cases import (
    FIELDS,
    LOGIN,
    MISSING,
    NOT_SECRET,
    RESOLVES,
    URL,
    Case,
    declaring,
    each,
    loading,
)

POSTGRES, SNOWFLAKE = loading("'postgres'"), loading("'snowflake'")
TABLE = "[destination.postgres.credentials]\n"
ACCOUNT = (
    "[destination.snowflake.credentials]\nhost = 'acme'\ndatabase = 'raw'\nusername = 'loader'\n"
)
HOST = "destination.postgres.credentials.host"
CASES = {
    "a table at a longer path hides a string": Case(
        ["error missing-value secrets.toml:3"],
        POSTGRES,
        f"[destination]\ncredentials = '{URL}'\n{TABLE}port = 6432",
        dlt=MISSING,
    ),
    "an empty table in secrets lets the config file have one": Case(
        code=POSTGRES,
        secrets=TABLE,
        config=f"{TABLE}host = 'db.internal'\ndatabase = 'analytics'\nusername = 'loader'",
        env={"DESTINATION__POSTGRES__CREDENTIALS__PASSWORD": "<<secret:password>>"},
        dlt=RESOLVES,
    ),
    "a string in a variable lets the config file have a table": Case(
        code=POSTGRES, config=f"{TABLE}connect_timeout = 30", env=LOGIN, dlt=RESOLVES
    ),
    "a table in the config file waits for a secrets file out of sight": Case(
        ["error unverified-values config.toml:1"],
        POSTGRES,
        config=f"{TABLE}host = 'db.internal'",
        **declaring(),
    ),
    "and is a doubt if nothing else is absent": Case(
        ["warning not-checked config.toml:1"],
        loading("'bigquery'"),
        config="[destination.bigquery.credentials]\nproject_id = 'acme'",
        **declaring(),
    ),
    "but a password in it is refused": Case(
        ["error secret-in-config config.toml:1", "error inline-secret config.toml:5"],
        POSTGRES,
        config=TABLE + FIELDS,
        **declaring(),
    ),
    "a DuckDB path is refused in the config file": Case(
        ["error secret-in-config config.toml:2"],
        config="[destination.duckdb]\ncredentials = 'a.db'",
        dlt=NOT_SECRET,
    ),
    "a dict in code beats a string, which fills the rest": Case(
        code=loading("dlt.destinations.postgres({'host': 'replica.internal'})"),
        env=LOGIN,
        shows={HOST: "replica.internal"},
        dlt=RESOLVES,
    ),
    "None in that dict is not filled": Case(
        ["error missing-value load.py:2"],
        loading("dlt.destinations.postgres({'host': None})"),
        env=LOGIN,
        dlt=MISSING,
    ),
    "the marker in code asks for a lookup": Case(
        ["error missing-value load.py:2"], loading("dlt.destinations.postgres(dlt.secrets.value)")
    ),
    "a string that is no URL": Case(
        ["error invalid-value load.py:2"],
        POSTGRES,
        env={"DESTINATION__POSTGRES__CREDENTIALS": '{"host": "db"}'},
        dlt="InvalidNativeValue",
    ),
    "an empty string": Case(
        ["error missing-value load.py:2"],
        POSTGRES,
        env={"CREDENTIALS": ""},
        dlt="InvalidNativeValue",
    ),
    "an empty password that code spells out is meant": Case(
        code=loading(
            "dlt.destinations.postgres({'host': 'db', 'database': 'a', 'username': 'u', 'password': ''})"
        ),
        dlt=RESOLVES,
    ),
    "an empty default stands for its variable": Case(
        ["error missing-value load.py:3"],
        loading("dlt.destinations.postgres({'password': os.getenv('PW', '')})", above="import os"),
        env=LOGIN,
    ),
    "a key replaces an empty Snowflake password": Case(
        code=SNOWFLAKE,
        secrets=f"{ACCOUNT}password = ''\nprivate_key = '<<secret:api_key>>'",
        dlt=RESOLVES,
    ),
    "Snowflake's own authenticator needs a password": Case(
        ["error missing-value secrets.toml:1"],
        SNOWFLAKE,
        f"{ACCOUNT}authenticator = 'snowflake'",
        says="`password` in the login of destination `snowflake`",
        dlt="ConfigurationValueError",
    ),
    "a Snowflake authenticator in the URL's query": Case(
        code=SNOWFLAKE,
        env={"CREDENTIALS": "snowflake://loader@acme/raw?authenticator=externalbrowser"},
        dlt=RESOLVES,
    ),
    "a Snowflake container supplies the host": Case(
        code=SNOWFLAKE,
        secrets="[destination.snowflake.credentials]\ndatabase = 'raw'\nauthenticator = 'oauth'",
    ),
    "MotherDuck's token in its string": Case(
        code=loading("'motherduck'"),
        env={"CREDENTIALS": "md:raw?motherduck_token=<<secret:jwt>>"},
        dlt=RESOLVES,
    ),
    "MotherDuck takes other text for a database's name": Case(
        code=loading("dlt.destinations.motherduck('raw')"),
        env={"MOTHERDUCK_TOKEN": "<<secret:jwt>>"},
        shows={"destination.motherduck.credentials.database": "raw"},
        dlt=RESOLVES,
    ),
    "MotherDuck without a token": Case(
        ["error missing-value load.py:2"],
        loading("'motherduck'"),
        says="`MOTHERDUCK_TOKEN`",
        dlt=MISSING,
    ),
    "a key file's path is no service account": Case(
        ["error invalid-value load.py:2"],
        loading("'bigquery'"),
        env={"CREDENTIALS": "/keys/loader.json"},
    ),
    "a service account for a Google bucket": Case(
        code=loading("'filesystem'"),
        env={"BUCKET_URL": "gs://lake", "CREDENTIALS": '{"project_id": "acme"}'},
    ),
    "a string hides no field of a destination that takes none": Case(
        ["error missing-value load.py:2"],
        loading("'databricks'"),
        env={"CREDENTIALS": "databricks://acme"},
    ),
    "Azure needs an account's name": Case(
        ["error missing-value load.py:2"],
        loading("dlt.destinations.filesystem('az://lake')"),
        says="AZURE_STORAGE_ACCOUNT_NAME",
    ),
    "TLS switched off in the query": Case(
        ["error insecure-transport secrets.toml:6"],
        POSTGRES,
        f"{TABLE}{FIELDS}query = {{sslmode = 'disable'}}",
    ),
}


@each(CASES)
def test_credentials_resolve_in_two_passes(case, scratch):
    case.check(scratch)
