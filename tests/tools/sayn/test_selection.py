import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    settings_file,
    sql_file,
)

MORE = {
    "tasks/extract.yaml": """
        tasks:
          fetch:
            {type: sql, file_name: orders.sql, materialisation: script, db: shop, tags: [daily]}
    """
}


def test_default_run_resolves_to_its_three_parts(scratch):
    expected = {
        "include": ["group:core", "orders", "tag:daily"],
        "exclude": ["fetch"],
        "upstream_prod": True,
    }
    scratch.write(
        CLEAN
        | MORE
        | settings_file("default_run: -t orders tag:daily -u --exclude Fetch --tasks group:core")
    )
    assert scratch.values()["default_run"] == expected
    scratch.expect([])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-t order", "error unresolved-binding"),
        ("-x group:extracts", "error unresolved-binding"),
        ("-t tag:weekly", "error unresolved-binding"),
        ("-t orders -x orders", "error invalid-value"),
        ("-t  orders", "error invalid-value"),
        ("-t +orders", "error invalid-value"),
        ("--tasks=orders", "error invalid-value"),
        ("-x orders group:extract", "warning ignored-setting"),
        ("-t fetch -x tag:daily", "warning ignored-setting"),
    ],
)
def test_a_selection_that_stops_or_runs_nothing_is_reported(scratch, text, expected):
    scratch.write(CLEAN | MORE | settings_file(f"default_run: {text}"))
    scratch.expect([f"{expected}: # setting"])


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("['nightly']", []),
        ("['other']", ["error unresolved-binding: # setting"]),
        ("tables | sort", []),
    ],
)
def test_a_tag_may_come_from_sql(scratch, tags, expected):
    scratch.write(
        CLEAN
        | sql_file(f"{{{{ config(tags={tags}) }}}}")
        | settings_file("default_run: -t tag:nightly")
    )
    scratch.expect(expected)


@pytest.mark.parametrize(
    ("key", "level"), [("", "error"), ("default_run: -x group:extract", "warning")]
)
def test_outside_production_a_credential_is_needed_only_by_a_selected_task(scratch, key, level):
    scratch.write(
        CLEAN | MORE | settings_file(key, name="dev", supplied="{warehouse: main, crm: service}")
    )
    scratch.expect([f"{level} unresolved-binding: required_credentials"], "--profile", "dev")
