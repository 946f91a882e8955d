from tests.tools.dlt.cases import FIELDS, LOGIN, MISSING, URL, Case, declaring, each, loading

POSTGRES = loading("'postgres'")
TABLE = "[destination.postgres.credentials]\n"
PARTLY = f"{TABLE}host = 'db.internal'\ndatabase = 'analytics'\nusername = 'loader'\n"
NO_LOGIN = "error missing-value load.py:2"


def by_variable(destination):
    return loading(destination.format("os.getenv('DB')"), above="import os")


CASES = {
    "one variable for a whole login": Case(
        [NO_LOGIN], POSTGRES, says="set `DESTINATION__POSTGRES__CREDENTIALS` or"
    ),
    "a misspelt field": Case(
        ["error missing-value secrets.toml:1", "warning unknown-key secrets.toml:5"],
        POSTGRES,
        f"{PARTLY}pasword = '<<secret:password>>'",
        says="`destination.postgres.credentials.pasword` (.dlt/secrets.toml:5) is not where dlt looks",
    ),
    "a string under another destination": Case(
        [NO_LOGIN, "warning ignored-setting secrets.toml:1"],
        POSTGRES,
        f"[destination.pg]\ncredentials = '{URL}'",
        says="rename it to `[destination.postgres]`",
    ),
    "a field above its table": Case(
        ["error missing-value secrets.toml:3", "warning ignored-setting secrets.toml:2"],
        loading(data="sql_database()", above="from dlt.sources.sql_database import sql_database"),
        "[sources.sql_database]\ndrivername = 'mysql'\n[sources.sql_database.credentials]\nhost = 'db.internal'",
        says="for `drivername` in the login of source `sql_database`; "
        "move it under `[sources.sql_database.credentials]`",
    ),
    "a variable under another prefix": Case(
        [NO_LOGIN, "warning ignored-setting load.py:2"],
        POSTGRES,
        env={"STOCK__DESTINATION__POSTGRES__CREDENTIALS": URL},
        says="rename it to `DESTINATION__POSTGRES__CREDENTIALS`",
    ),
    "a source's host is no near miss for a destination": Case(
        [NO_LOGIN], POSTGRES, config="[sources.crm]\nhost = 'a'"
    ),
    "variables cannot make a table": Case(
        [NO_LOGIN, "warning ignored-setting config.toml:1"],
        "dlt.secrets['crm.login']",
        env={"CRM__LOGIN__USER": "loader"},
        says="read each field by its own key",
        dlt=MISSING,
    ),
    "a key that belongs at the top": Case(
        [NO_LOGIN, "warning ignored-setting config.toml:2"],
        "dlt.config['region']",
        config="[crm]\nregion = 'eu'",
        says="at the top of .dlt/config.toml",
    ),
    "a dotenv file that nothing loads": Case(
        [NO_LOGIN, "warning ignored-setting .env:1"],
        POSTGRES,
        files={".env": f"DESTINATION__POSTGRES__CREDENTIALS={URL}"},
        says="call `load_dotenv()`",
        dlt=MISSING,
    ),
    "a secrets file outside .dlt": Case(
        [NO_LOGIN, "warning ignored-setting secrets.toml:1"],
        POSTGRES,
        files={"secrets.toml": TABLE + FIELDS, "secrets.toml.example": ""},
        says="move it to .dlt/secrets.toml",
        dlt=MISSING,
    ),
    "the variable by which code passes a login": Case(
        ["error missing-value load.py:3"],
        by_variable("dlt.destinations.postgres({})"),
        says="set `DB` or",
    ),
    "or a bucket": Case(
        ["error missing-value load.py:3"],
        by_variable("dlt.destinations.filesystem({})"),
        says="`DB`",
    ),
    "or a field": Case(
        ["error missing-value load.py:3"],
        by_variable("dlt.destinations.postgres(dict(host={}))"),
        env=LOGIN,
        says="`DB`",
    ),
    "or the destination": Case(
        ["error missing-value load.py:3"], by_variable("{}"), says="set `DB` or"
    ),
    "a shell's own runtime settings are no source of secrets": Case(
        ["error unverified-values load.py:2"],
        POSTGRES,
        env={"RUNTIME__DLTHUB_TELEMETRY": "false"},
        options=(),
    ),
    "a pattern covers a whole login": Case(
        code=POSTGRES,
        shows={"destination.postgres.credentials": "<declared>"},
        **declaring("DESTINATION__*"),
    ),
    "a pattern covers its fields": Case(
        code=POSTGRES, **declaring("DESTINATION__POSTGRES__CREDENTIALS__*")
    ),
    "a pattern for something else": Case([NO_LOGIN], POSTGRES, **declaring("SOURCES__*")),
    "a declaration of too few fields": Case(
        [NO_LOGIN],
        POSTGRES,
        says="`host`, `database` or `username`",
        **declaring("CREDENTIALS__PASSWORD"),
    ),
}


@each(CASES)
def test_help_names_what_to_set_and_the_near_miss(case, scratch):
    case.check(scratch)


def test_show_says_which_variables_are_set_declared_or_missing(scratch):
    reads = "dlt.secrets['a'], dlt.secrets['b'], dlt.secrets['c']"
    scratch.write(
        {"load.py": f"import dlt\n{reads}", ".dlt/config.toml": ""} | declaring("B")["files"]
    )
    (shown,) = scratch.json("show", env={"A": "1"})
    assert shown["variables"] == {"A": "set", "B": "declared", "C": "missing"}
