import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    WITHOUT_SETTINGS,
    settings_file,
    task_file,
)

LOGIN = "host: db.internal, user: etl, password: <<secret:password>>"
IAM = "type: redshift, cluster_id: main, user: etl, dbname: shop"
KEYS = "aws_access_key_id: <<secret:aws_key_id>>, aws_secret_access_key: <<secret:aws_secret>>"
SNOWFLAKE = "type: snowflake, account: xy1, user: etl, database: shop"


@pytest.mark.parametrize(
    "fields",
    [
        "type: sqlite, database: a.db, max_batch_rows: 10, echo: false, connect_args: {timeout: 5}",
        f"type: postgresql, {LOGIN}, dbname: shop, port: null, pool_size: 5",
        f"type: postgresql, {LOGIN}, dbname: shop, connect_args: {{sslmode: require}}",
        "type: postgresql, connect_args: {service: shop}",
        f"type: mysql, {LOGIN}, database: shop, port: '3306'",
        f"{SNOWFLAKE}, connect_args: {{private_key_file: /run/key.p8}}",
        f"type: redshift, {LOGIN}, dbname: shop, bucket: {{name: loads}}",
        f"{IAM}, profile: etl",
        f"{IAM}, {KEYS}",
        "type: bigquery, project: acme, dataset: models",
    ],
)
def test_a_sound_credential_passes(scratch, fields):
    scratch.write(CLEAN | settings_file(warehouse=f"{{{fields}}}"))
    scratch.expect([])


@pytest.mark.parametrize(
    ("fields", "rule", "mentions"),
    [
        ("database: a.db", "invalid-value", "`type`"),
        ("type: postgres", "invalid-value", "`postgresql`"),
        ("type: SQLite, database: a.db", "invalid-value", "`sqlite`"),
        ("type: any", "invalid-value", "`sqlite`"),
        ("type: [sqlite]", "invalid-value", "`sqlite`"),
        ("type: sqlite", "missing-value", "`database`"),
        ("type: sqlite, database: null", "missing-value", "database`"),
        ("type: sqlite, database: [database]", "placeholder-value", "database`"),
        ("type: sqlite, database: {{ file }}", "unresolved-variable", "database`"),
        ("type: sqlite, database: !env FILE", "unresolved-variable", "database`"),
        ("type: sqlite, database: a.db, pool_size: 5", "unknown-key", "`pool_size`"),
        ("type: postgresql", "missing-value", "`host`, `user`, `password` and `dbname`"),
        (f"type: postgresql, {LOGIN}, database: shop", "unknown-key", "`dbname`"),
        (
            f"type: postgresql, {LOGIN}, dbname: shop, sslmode: require",
            "unknown-key",
            "`connect_args.sslmode`",
        ),
        (f"type: mysql, {LOGIN}, dbname: shop", "unknown-key", "`database`"),
        (f"type: mysql, {LOGIN}, database: shop, port: default", "invalid-value", "port"),
        (f"{SNOWFLAKE}, password: 83920174", "invalid-value", "quotes"),
        (f"type: redshift, {LOGIN}, dbname: shop, cluster_id: main", "invalid-value", "`password`"),
        (f"type: redshift, {LOGIN}, dbname: shop, profile: etl", "invalid-value", "`cluster_id`"),
        (
            f"{IAM}, aws_access_key_id: <<secret:aws_key_id>>",
            "missing-value",
            "`aws_secret_access_key`",
        ),
        (f"{IAM}, {KEYS}, profile: etl", "invalid-value", "keys"),
        (f"{IAM}, bucket_region: eu-west-1", "unknown-key", "`bucket.region`"),
        ("type: bigquery, dataset: models", "missing-value", "`project`"),
    ],
)
def test_a_faulty_credential_is_one_error_that_says_what_to_change(scratch, fields, rule, mentions):
    scratch.write(CLEAN | settings_file(warehouse=f"{{{fields}}}"))
    (finding,) = scratch.expect([f"error {rule}: # warehouse"])
    assert mentions in finding["message"] + finding["help"]


def test_a_key_file_that_only_newer_drivers_refuse_is_a_warning(scratch):
    scratch.write(
        CLEAN | settings_file(warehouse=f"{{{SNOWFLAKE}, private_key_file: /run/key.p8}}")
    )
    (finding,) = scratch.findings()
    assert finding["level"] == "warning"
    assert "snowflake-sqlalchemy 1.11" in finding["message"]


def test_the_drivers_own_variable_stands_in_for_a_field(scratch):
    scratch.write(
        CLEAN
        | settings_file(warehouse="{type: postgresql, host: db.internal, user: etl, dbname: shop}")
    )
    scratch.expect(["error missing-value: # warehouse"])
    scratch.expect([], env={"PGPASSWORD": "<<secret:password>>"})


@pytest.mark.parametrize(
    ("fields", "is_fault"),
    [("host: localhost, proxy: '', since: ", False), ("token: ''", True), ("api_key: ", True)],
)
def test_an_api_credential_takes_any_field_but_no_empty_secret(scratch, fields, is_fault):
    env = {"SAYN_CREDENTIAL_crm": f"{{type: api, {fields}}}"}
    scratch.write(CLEAN)
    scratch.expect(["error missing-value: required_credentials"] * is_fault, env=env)


def test_a_database_that_is_only_read_may_be_local(scratch):
    env = {"SAYN_CREDENTIAL_shop": "{type: sqlite, database: /tmp/shop.db}"}
    scratch.write(
        CLEAN | task_file("{type: copy, source: {db: shop, table: a}, destination: {table: a}}")
    )
    scratch.expect([], env=env)
    scratch.write(
        task_file(
            "{type: copy, source: {db: warehouse, table: a}, destination: {db: shop, table: a}}"
        )
    )
    scratch.expect(["warning local-resource: required_credentials"], env=env)


@pytest.mark.parametrize(
    ("provides", "expected"),
    [
        ([], ["error unverified-values: required_credentials"]),
        (["SAYN_CREDENTIAL_*"], []),
        (
            ["SAYN_CREDENTIAL_WAREHOUSE", "SAYN_CREDENTIAL_crm"],
            ["warning unresolved-binding: required_credentials"],
        ),
        (
            ["SAYN_CREDENTIAL_shop", "SAYN_CREDENTIAL_crm"],
            ["error unresolved-binding: required_credentials"],
        ),
    ],
)
def test_without_settings_each_credential_needs_a_variable(scratch, provides, expected):
    config = {"prodgate.toml": f"[profile.production]\nprovides = {provides}"}
    scratch.write(WITHOUT_SETTINGS | config).expect(expected)


def test_no_variable_is_offered_to_a_profile_that_would_drop_it(scratch):
    scratch.write(
        CLEAN
        | settings_file(
            "\n  dev: {credentials: {}}\ndefault_profile: dev",
            supplied="{warehouse: main, shop: second}",
        )
    )
    (finding,) = scratch.findings("--profile", "prod")
    assert (finding["rule"], finding["file"]) == ("unresolved-binding", "project.yaml")
    assert "SAYN_" not in finding["help"]


@pytest.mark.parametrize(
    ("password", "rule"),
    [("!vault db/prod", "unresolved-variable"), ("!Lantern77", "invalid-value")],
)
def test_a_yaml_tag_is_no_password(scratch, password, rule):
    scratch.write(
        CLEAN
        | settings_file(
            warehouse=f"{{type: postgresql, host: db, user: etl, dbname: a, password: {password} }}"
        )
    )
    scratch.expect([f"error {rule}: # warehouse"])


@pytest.mark.parametrize("password", ["{Lantern77}", "ab,Lantern77", "ab,cd,Lantern77"])
def test_a_password_that_yaml_reads_as_a_key_is_never_printed(scratch, password):
    fields = f"{{type: postgresql, host: db, user: etl, dbname: shop, password: {password}}}"
    scratch.write(CLEAN | settings_file(warehouse=fields))
    validate = scratch.run("validate")
    assert validate.status == 1
    assert "lantern77" not in (validate.stdout + scratch.run("show").stdout).lower()


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("verify: false", ["error insecure-transport: required_credentials"]),
        ("verify_ssl: 'False'", ["error insecure-transport: required_credentials"]),
        ("verify: true", []),
        ("verify: false, url: 'https://localhost:8443'", []),
    ],
)
def test_an_api_credential_must_verify_tls(scratch, field, expected):
    scratch.write(CLEAN).expect(expected, env={"SAYN_CREDENTIAL_crm": f"{{type: api, {field}}}"})


def test_the_key_file_of_a_credential_is_searched(scratch):
    scratch.write(
        CLEAN
        | settings_file(warehouse="{type: bigquery, project: acme, credentials_path: key.json}")
        | {"key.json": '{"private_key": "<<secret:pem>>"}'}
    )
    scratch.expect(["error inline-secret: key.json"])
