import pytest

SQL = "type: sql, file_name: orders.sql, materialisation: script"
TABLE = "type: sql, file_name: orders.sql, materialisation: table"
AUTO = "type: autosql, file_name: orders.sql, materialisation: view"


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        (f"{SQL}, db: shop", None),
        (f"{SQL}, db: Shop", "error unresolved-binding"),
        (f"{SQL}, db: crm", "error unresolved-binding"),
        (f"{SQL}, db: '{{{{ region }}}}'", "error unresolved-binding"),
        (f"{SQL}, db: '{{{{ own }}}}', parameters: {{own: shop}}", None),
        (f"{SQL}, db: '{{{{ typo }}}}'", "error unresolved-variable"),
        (f"{SQL}, db: '{{{{ tables | first }}}}'", "warning not-checked"),
        (f"{AUTO}, destination: {{table: a, db: gone}}", "error unresolved-binding"),
        (
            "type: copy, source: {db: gone, table: a}, destination: {table: a}",
            "error unresolved-binding",
        ),
        (
            "type: copy, source: {db: shop, table: a}, destination: {table: a, db: gone}",
            "error unresolved-binding",
        ),
        (f"{SQL}, parameters: {{a: '{{{{ region }}}}', b: ['{{{{ task.name }}}}']}}", None),
        (f"{SQL}, parameters: {{a: 1, b: '{{{{ a }}}}'}}", "error unresolved-variable"),
        (f"{SQL}, sources: ['{{{{ typo }}}}']", "error unresolved-variable"),
        (f"{SQL}, sources: ['warehouse:a'], outputs: [b]", None),
        (f"{SQL}, outputs: ['shop:a']", "error unresolved-binding"),
        (f"{SQL}, tags: ['{{{{ never_rendered }}}}']", None),
        (f"{TABLE}, destination: '{{{{ region'", "error parse-error"),
        (f"{TABLE}, destination: \"{{{{ src('a') }}}}\"", "error unresolved-variable"),
        ("type: sql, file_name: '{{ tables | first }}.sql'", "warning not-checked"),
    ],
)
def test_what_a_property_refers_to_must_exist(sayn, properties, expected):
    assert sayn.task(f"{{{properties}}}").found() == (
        [f"{expected} tasks/core.yaml:2"] if expected else []
    )


@pytest.mark.parametrize(
    ("properties", "sql", "rule"),
    [
        (SQL, "{{ src('warehouse:a') }} {{ out('b') }}", None),
        (SQL, "{{ src('shop:a') }}", "unresolved-binding"),
        (f"{SQL}, db: shop", "{{ src('shop:a') }}", None),
        (SQL, "{{ config(db='shop') }} {{ src('shop:a') }}", None),
        (SQL, "{{ config(db='shops') }} {{ src('shop:a') }}", "unresolved-binding"),
        (SQL, "{{ config(db=region) }}", "unresolved-binding"),
        (f"{AUTO}, destination: {{table: a}}", "{{ out('b') }}", "unresolved-variable"),
        (f"{AUTO}, destination: {{table: a}}", "{{ config(db='shop') }}", "invalid-value"),
    ],
)
def test_sql_reaches_only_its_tasks_database(sayn, properties, sql, rule):
    assert sayn.task(f"{{{properties}}}").sql(sql).found() == (
        [f"error {rule} sql/orders.sql:1"] if rule else []
    )


@pytest.mark.parametrize(
    "properties",
    [
        f"{TABLE}, destination: models.orders",
        f"{TABLE}, destination: orders, tmp_schema: staging",
        f"{AUTO}, destination: {{table: a, schema: models}}",
    ],
)
def test_a_schema_is_an_error_only_on_sqlite(sayn, properties):
    assert sayn.task(f"{{{properties}}}").found() == ["error invalid-value tasks/core.yaml:2"]
    assert sayn.credential("{type: bigquery, project: acme}").found() == []


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("not full_load", "error unresolved-variable"),
        ("full_load", "warning not-checked"),
        ("1", "error unresolved-variable"),
    ],
)
def test_a_fault_that_only_a_full_load_meets_is_a_warning(sayn, condition, expected):
    sayn.sql(f"{{{{ full_load }}}} {{% if {condition} %}}{{{{ typo }}}}{{% endif %}}")
    assert sayn.found() == [f"{expected} sql/orders.sql:1"]


@pytest.mark.parametrize(
    ("sql", "is_printed"),
    [
        ("{{ prefix }}orders", True),
        ("{% if prefix %}{{ prefix }}{% endif %}", False),
        ("{{ prefix or '' }}", False),
        ("{% set own = none %}{{ own }}", False),
    ],
)
def test_a_null_parameter_is_a_warning_where_it_is_printed(sayn, sql, is_printed):
    sayn.project(parameters="parameters: {prefix: }\n").sql(sql)
    assert sayn.found() == ["warning ignored-setting project.yaml:3"] * is_printed


@pytest.mark.parametrize(
    ("files", "is_read"),
    [({}, False), ({"sql/orders.sql": "{{ bucket }}"}, True), ({"python/__init__.py": ""}, True)],
)
def test_a_placeholder_counts_only_in_a_parameter_that_may_be_read(sayn, files, is_read):
    sayn.project(parameters="parameters: {bucket: CHANGE_ME}\n").write(files)
    assert sayn.found() == ["error placeholder-value project.yaml:3"] * is_read


@pytest.mark.parametrize("key", ["db", "destination"])
def test_an_unquoted_template_is_no_text(key, sayn):
    finding = sayn.task(f"{{type: sql, file_name: orders.sql, {key}: {{{{ region }}}}}}").only()
    assert (finding["rule"], finding["help"]) == (
        "invalid-value",
        "put it in quotes, since it starts with `{{`",
    )


@pytest.mark.parametrize("login", ["password 'Lantern77'", "identified by 'Lantern77'"])
def test_a_quoted_password_in_sql_is_a_secret(login, sayn):
    assert sayn.sql(f"create user etl {login}").found() == ["error inline-secret sql/orders.sql:1"]


@pytest.mark.parametrize(
    "sql",
    ["create user {{ who }} identified by Lantern77", "select decrypt({{ who }}, 'Lantern77')"],
)
def test_a_line_of_sql_that_may_hold_a_password_is_masked(sql, sayn):
    text = sayn.sql(sql).saved().run("validate").stdout
    assert "PG203" in text
    assert "Lantern77" not in text
