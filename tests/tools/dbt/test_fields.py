import pytest

from tests.tools.dbt.projects import PASSWORD, dbt, fixed, postgres, profiles

SECRET = "\"{{ env_var('PG_PASSWORD') }}\""
SNOWFLAKE = "type: snowflake\naccount: acme\ndatabase: dw\nschema: marts\nuser: loader\n"
TRINO = "type: trino\nhost: t.acme.io\nport: 443\ncatalog: dw\nschema: marts\nuser: loader\n"
DATABRICKS = f"type: databricks\nhost: d.acme.io\nhttp_path: /sql/1\ntoken: {SECRET}\n"
SQLSERVER = "type: sqlserver\nserver: s.acme.io\ndatabase: dw\nschema: marts\ndriver: ODBC\n"
CLICKHOUSE = "type: clickhouse\nhost: c.acme.io\nschema: marts\n"
BIGQUERY = "type: bigquery\nproject: acme\ndataset: marts\n"


@pytest.mark.parametrize(
    "target",
    [
        SNOWFLAKE + "authenticator: externalbrowser\ninsecure_mode: true",
        TRINO + f"method: ldap\npassword: {SECRET}\nhttp_scheme: http",
        TRINO + "method: \"{{ 'ldap' if env_var('A', '') else 'none' }}\"",
        DATABRICKS + "schema: marts",
        SQLSERVER + f"user: loader\npassword: {SECRET}",
        CLICKHOUSE + "database: marts",
        BIGQUERY + "method: service-account\nkeyfile: /run/secrets/key.json",
        "type: redshift\nhost: r.acme.io\nport: 5439\ndbname: dw\nschema: a\nmethod: iam_role",
        "type: duckdb\npath: data/dw.duckdb\ndatabase: dw",
        "type: duckdb\npath: 'md:dw'\ndatabase: dw",
        "type: duckdb\ndatabase: lake\nattach: [{path: 'ducklake:a.db', alias: lake}]",
        postgres(password="''"),
    ],
)
def test_a_working_target_passes(scratch, target):
    scratch.write(dbt(target)).expect([], env=PASSWORD)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("type: duckdb\npath: data/", "error invalid-value: path"),
        ("type: duckdb\npath: ''", "error invalid-value: path"),
        ("path: a.db", "error missing-value: prod:"),
        (postgres(type="Postgres"), "error invalid-value: type"),
        (postgres(type="7"), "error invalid-value: type"),
        (postgres(type="starrocks"), "warning not-checked: type"),
        (postgres(threads="0"), "error invalid-value: threads"),
        (postgres(schema="2024"), "error invalid-value: schema"),
        (postgres(sslmode="required"), "error invalid-value: sslmode"),
        (postgres(database="other"), "error duplicate-key: database"),
        (postgres(host=None, hots="db.acme.io"), "error missing-value: hots"),
        (postgres(host="localhost"), "warning local-resource: host"),
        (SNOWFLAKE, "error missing-value: prod:"),
        (SNOWFLAKE + "authenticator: oauth", "error missing-value: prod:"),
        (SNOWFLAKE + f"password: {SECRET}\nprotocol: http", "error insecure-transport: protocol"),
        (BIGQUERY + "method: service-account", "error missing-value: prod:"),
        (BIGQUERY + "method: service_account", "error invalid-value: method"),
        (TRINO + "method: ldap", "error missing-value: prod:"),
        (TRINO + "method: LDAP", "error invalid-value: method"),
        (TRINO + "http_scheme: http\ncert: false", "error insecure-transport: http_scheme"),
        (TRINO + "cert: false", "error insecure-transport: cert"),
        (DATABRICKS + "schema: main.marts", "error invalid-value: schema"),
        (SQLSERVER.replace("marts", ""), "error invalid-value: schema"),
        (SQLSERVER + "trust_cert: true", "error insecure-transport: trust_cert"),
        (CLICKHOUSE + "secure: false\nverify: false", "error insecure-transport: secure"),
        (CLICKHOUSE + "database: other", "error invalid-value: database"),
        ("type: clickhouse", "warning local-resource: prod:"),
        ("type: duckdb\npath: a.duckdb\ndatabase: b", "error invalid-value: database"),
        ("type: duckdb\npath: a.db\nattach: [{alias: b}]", "error invalid-value: attach"),
    ],
)
def test_a_faulty_target_is_one_finding(scratch, target, expected):
    scratch.write(dbt(target)).expect([expected], env=PASSWORD)


def test_another_adapters_name_for_a_field_is_renamed(scratch):
    scratch.write(dbt(SNOWFLAKE.replace("database", "dbname") + f"password: {SECRET}"))
    scratch.expect(["error missing-value: dbname"], env=PASSWORD)
    assert "database: dw" in fixed(scratch, "profiles.yml", env=PASSWORD)


def test_a_development_target_needs_no_login_or_variable_until_it_is_asked_for(scratch):
    dev = SNOWFLAKE + "role: \"{{ env_var('ROLE') }}\""
    scratch.write(dbt() | {"profiles.yml": profiles(dev=dev, prod="type: duckdb\npath: a.db")})
    scratch.expect([], "--live")
    expected = ["error missing-value: dev:", "error missing-value: role"]
    scratch.expect(expected, "--live", "--profile", "dev")


def test_targets_that_share_a_schema_are_fine_if_a_macro_names_the_schemas(scratch):
    text = profiles(dev=postgres(), prod="<<: *dev").replace("dev:", "dev: &dev")
    scratch.write(dbt() | {"profiles.yml": text})
    scratch.expect(["warning shared-with-dev: prod:"], env=PASSWORD)
    macro = "{% macro generate_schema_name(name, node) %}{{ target.name }}{% endmacro %}"
    scratch.write({"macros/names.sql": macro}).expect([], env=PASSWORD)


def test_show_gives_the_variable_behind_a_value_and_diff_compares_targets(scratch):
    prod = postgres(host="\"{{ env_var('HOST') }}\"")
    scratch.write(dbt() | {"profiles.yml": profiles(dev=postgres(schema="mine"), prod=prod)})
    env = PASSWORD | {"HOST": "live.acme.io"}
    (shown,) = scratch.json("show", env=env)
    assert shown["origins"]["target.host"] == "$HOST"
    difference = scratch.run("diff", "dev", "prod", env=env).stdout
    assert "live.acme.io" in difference
    assert "target.user" not in difference


@pytest.mark.parametrize(
    ("field", "value", "expected", "message"),
    [
        ("port", "abc", "error invalid-value: port", "`DBT_X` is not a number"),
        ("port", "0", "error invalid-value: port", "at least 1"),
        ("host", "https://db.acme.io:5432", "error invalid-value: host", "`DBT_X` holds a URL"),
        ("host", "db.acme.io:5432", "error invalid-value: host", "`DBT_X` holds a port"),
        ("host", "", "error missing-value: host", "`DBT_X` leaves `host` empty"),
    ],
)
def test_a_bad_value_is_blamed_on_its_variable(scratch, field, value, expected, message):
    conversion = {"port": "| int", "host": ""}[field]
    scratch.write(dbt(postgres(**{field: f"\"{{{{ env_var('DBT_X') {conversion} }}}}\""})))
    (finding,) = scratch.expect([expected], "--live", env=PASSWORD | {"DBT_X": value})
    assert message in finding["message"]


def test_a_snowflake_account_is_no_address(scratch):
    target = SNOWFLAKE.replace("acme", "acme.snowflakecomputing.com") + f"password: {SECRET}"
    scratch.write(dbt(target)).expect(["error invalid-value: account"], env=PASSWORD)


@pytest.mark.parametrize("host", ["/cloudsql/acme:eu:dw", "'2001:db8::5'", "a.acme.io,b.acme.io"])
def test_a_host_may_be_a_socket_an_ipv6_address_or_a_list(scratch, host):
    scratch.write(dbt(postgres(host=host))).expect([], env=PASSWORD)


def test_a_fix_renames_the_use_of_a_variable_and_never_its_declaration(scratch):
    declaration = "[profile.prod]\nprovides = ['DBT_HOST', 'PG_PASSWORD']\n"
    scratch.write(dbt(postgres(host="\"{{ env_var('DBT_HOTS') }}\"")))
    scratch.write({"prodgate.toml": declaration})
    assert fixed(scratch, "prodgate.toml") == declaration
    assert "env_var('DBT_HOST')" in fixed(scratch, "profiles.yml")


def test_a_template_with_double_quotes_is_put_in_single_ones(scratch):
    scratch.write(dbt(postgres(host='{{ env_var("H") }}')))
    assert """host: '{{ env_var("H") }}'""" in fixed(scratch, "profiles.yml")
