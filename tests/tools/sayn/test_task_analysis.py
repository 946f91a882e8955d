import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
    sql_file,
    task_file,
)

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
        (f"{SQL}, db: '{{{{ start_dt }}}}'", "error not-checked"),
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
        ("type: sql, file_name: '{{ start_dt }}.sql'", "warning not-checked"),
    ],
)
def test_what_a_property_refers_to_must_exist(scratch, properties, expected):
    scratch.write(CLEAN | task_file(f"{{{properties}}}"))
    scratch.expect([f"{expected}: orders:"] if expected else [])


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
def test_sql_reaches_only_its_tasks_database(scratch, properties, sql, rule):
    scratch.write(CLEAN | task_file(f"{{{properties}}}") | sql_file(sql))
    scratch.expect([f"error {rule}: sql/orders.sql"] if rule else [])


@pytest.mark.parametrize(
    "properties",
    [
        f"{TABLE}, destination: models.orders",
        f"{TABLE}, destination: orders, tmp_schema: staging",
        f"{AUTO}, destination: {{table: a, schema: models}}",
    ],
)
def test_a_schema_is_an_error_only_on_sqlite(scratch, properties):
    scratch.write(CLEAN | task_file(f"{{{properties}}}"))
    scratch.expect(["error invalid-value: orders:"])
    scratch.write(settings_file(warehouse="{type: bigquery, project: acme}"))
    scratch.expect([])


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("not full_load", "error unresolved-variable"),
        ("full_load", "warning not-checked"),
        ("1", "error unresolved-variable"),
    ],
)
def test_a_fault_that_only_a_full_load_meets_is_a_warning(scratch, condition, expected):
    scratch.write(
        CLEAN | sql_file(f"{{{{ full_load }}}} {{% if {condition} %}}{{{{ typo }}}}{{% endif %}}")
    )
    scratch.expect([f"{expected}: sql/orders.sql"])


@pytest.mark.parametrize(
    ("sql", "is_printed"),
    [
        ("{{ prefix }}orders", True),
        ("{% if prefix %}{{ prefix }}{% endif %}", False),
        ("{{ prefix or '' }}", False),
        ("{% set own = none %}{{ own }}", False),
    ],
)
def test_a_null_parameter_is_a_warning_where_it_is_printed(scratch, sql, is_printed):
    scratch.write(CLEAN | project_file(parameters="parameters: {prefix: }\n") | sql_file(sql))
    scratch.expect(["warning ignored-setting: parameters"] * is_printed)


@pytest.mark.parametrize(
    ("files", "is_read"),
    [({}, False), ({"sql/orders.sql": "{{ bucket }}"}, True), ({"python/__init__.py": ""}, True)],
)
def test_a_placeholder_counts_only_in_a_parameter_that_may_be_read(scratch, files, is_read):
    scratch.write(CLEAN | project_file(parameters="parameters: {bucket: CHANGE_ME}\n") | files)
    scratch.expect(["error placeholder-value: parameters"] * is_read)


@pytest.mark.parametrize("key", ["db", "destination"])
def test_an_unquoted_template_is_no_text(scratch, key):
    scratch.write(
        CLEAN | task_file(f"{{type: sql, file_name: orders.sql, {key}: {{{{ region }}}}}}")
    )
    (finding,) = scratch.findings()
    assert (finding["rule"], finding["help"]) == (
        "invalid-value",
        "put it in quotes, since it starts with `{{`",
    )


@pytest.mark.parametrize("login", ["password 'Lantern77'", "identified by 'Lantern77'"])
def test_a_quoted_password_in_sql_is_a_secret(scratch, login):
    scratch.write(CLEAN | sql_file(f"create user etl {login}"))
    scratch.expect(["error inline-secret: sql/orders.sql"])


@pytest.mark.parametrize(
    "sql",
    ["create user {{ who }} identified by Lantern77", "select decrypt({{ who }}, 'Lantern77')"],
)
def test_a_line_of_sql_that_may_hold_a_password_is_masked(scratch, sql):
    scratch.write(CLEAN | sql_file(sql))
    text = scratch.run("validate").stdout
    assert "PG203" in text
    assert "Lantern77" not in text


BARE = "type: sql, file_name: orders.sql"
COPY = "type: copy, source: {db: shop, table: a}, destination: {table: a}"


@pytest.mark.parametrize(
    ("properties", "rule", "key"),
    [
        (BARE, "invalid-value", "materialisation"),
        (f"{BARE}, destination: a", "invalid-value", "materialisation"),
        (f"{BARE}, destination: a, materialization: table", "unknown-key", "materialization"),
        (f"{BARE}, destination: a, materialisation: tabel", "invalid-value", "materialisation"),
        (f"{BARE}, destination: a, materialisation: null", "invalid-value", "materialisation"),
        (f"{BARE}, destination: a, materialisation: incremental", "invalid-value", "delete_key"),
        (TABLE, "invalid-value", "destination"),
        (f"{TABLE}, destination: {{table: a}}", "invalid-value", "destination"),
        (f"{TABLE}, destination: a, delete_key: id", "invalid-value", "delete_key"),
        (f"{TABLE}, destination: a, columns: [id, {{name: id}}]", "invalid-value", "name"),
        (f"{TABLE}, destination: a, columns: [{{name: id, typ: int}}]", "unknown-key", "typ"),
        (f"{TABLE}, destination: a, post_hook: [vacuum]", "invalid-value", "0"),
        (f"{SQL}, destination: a", "invalid-value", "destination"),
        (f"{SQL}, description: Orders", "unknown-key", "description"),
        (AUTO, "invalid-value", "destination"),
        (f"{AUTO}, destination: {{table: a}}, ddl: {{}}", "unknown-key", "ddl"),
        (
            "type: autosql, file_name: orders.sql, destination: {table: a}",
            "invalid-value",
            "materialisation",
        ),
        (f"{COPY}, delete_key: id", "invalid-value", "delete_key"),
        (f"{COPY}, max_merge_rows: 5", "invalid-value", "max_merge_rows"),
        (f"{COPY}, incremental_key: at", "invalid-value", "delete_key"),
        (
            f"{COPY}, incremental_key: at, delete_key: id, append: true",
            "invalid-value",
            "delete_key",
        ),
        ("type: dummy, description: Orders", "unknown-key", "description"),
    ],
)
def test_properties_that_sayn_refuses_are_one_error(scratch, properties, rule, key):
    scratch.write(CLEAN | task_file(f"{{{properties}}}"))
    (finding,) = scratch.expect([f"error {rule}: orders:"])
    assert finding["key"].endswith(f".{key}")


@pytest.mark.parametrize(
    "properties",
    [
        f"{BARE}, destination: a, materialisation: incremental, delete_key: id",
        f"{BARE}, destination: a, materialisation: '{{{{ kind }}}}', parameters: {{kind: view}}",
        f"{BARE}, destination: a, materialisation: '{{{{ start_dt }}}}'",
        f"{COPY}, incremental_key: at, append: true",
        f"{COPY}, incremental_key: at, append: '{{{{ start_dt }}}}'",
        f"{COPY}, incremental_key: at, delete_key: id, max_merge_rows: '{{{{ limit }}}}'",
    ],
)
def test_properties_that_sayn_takes_pass(scratch, properties):
    scratch.write(CLEAN | task_file(f"{{{properties}}}")).expect([])


@pytest.mark.parametrize(
    ("properties", "arguments", "expected"),
    [
        (BARE, "materialisation='script'", []),
        (f"{BARE}, destination: a", "materialisation='view'", []),
        (f"{BARE}, destination: a", "materialisation='tabel'", ["error invalid-value: tabel"]),
        (f"{BARE}, destination: a", "materialization='view'", ["error unknown-key: config("]),
        (BARE, "materialisation='table', destination='a'", ["error invalid-value: orders:"]),
        (SQL, "parents=['gone']", ["error unresolved-binding: gone"]),
        (
            f"{AUTO}, destination: {{table: a}}",
            "materialisation='incremental'",
            ["error invalid-value: config("],
        ),
    ],
)
def test_config_in_sql_counts_as_properties(scratch, properties, arguments, expected):
    scratch.write(
        CLEAN | task_file(f"{{{properties}}}") | sql_file(f"{{{{ config({arguments}) }}}}")
    )
    scratch.expect(expected)


@pytest.mark.parametrize(
    ("sql", "other_task", "is_cycle"),
    [
        ("{{ src('orders') }}", "{type: dummy}", True),
        ("{{ src('raw') }}", "{type: dummy, outputs: [raw], sources: [orders]}", True),
        ("{{ config(parents=['other']) }}", "{type: dummy, parents: [orders]}", True),
        ("{{ src('raw') }}", "{type: dummy, outputs: [raw]}", False),
        ("{% if start_dt %}{{ src('orders') }}{% endif %}", "{type: dummy}", False),
    ],
)
def test_tasks_may_not_wait_for_one_another(scratch, sql, other_task, is_cycle):
    tasks = task_file(f"{{{TABLE}, destination: orders}}", f"  other: {other_task}")
    scratch.write(CLEAN | tasks | sql_file(sql))
    scratch.expect(["error invalid-value: tasks/core.yaml"] * is_cycle)
