import pytest

MORE = {
    "tasks/extract.yaml": "tasks: {fetch: {type: sql, file_name: orders.sql, db: shop, tags: [daily]}}"
}


def test_default_run_resolves_to_its_three_parts(sayn):
    sayn.write(MORE).profile(
        "default_run: -t orders tag:daily -u --exclude Fetch --tasks group:core"
    )
    expected = {
        "include": ["group:core", "orders", "tag:daily"],
        "exclude": ["fetch"],
        "upstream_prod": True,
    }
    assert sayn.values()["default_run"] == expected
    assert sayn.found() == []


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
def test_a_selection_that_stops_or_runs_nothing_is_reported(sayn, text, expected):
    assert sayn.write(MORE).profile(f"default_run: {text}").found() == [
        f"{expected} settings.yaml:4"
    ]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("['nightly']", []),
        ("['other']", ["error unresolved-binding settings.yaml:4"]),
        ("tables | sort", []),
    ],
)
def test_a_tag_may_come_from_sql(sayn, tags, expected):
    assert (
        sayn.sql(f"{{{{ config(tags={tags}) }}}}").profile("default_run: -t tag:nightly").found()
        == expected
    )


@pytest.mark.parametrize(
    ("key", "level"), [("", "error"), ("default_run: -x group:extract", "warning")]
)
def test_outside_production_a_credential_is_needed_only_by_a_selected_task(sayn, key, level):
    sayn.write(MORE).profile(key, name="dev", supplied="{warehouse: main, crm: service}")
    assert sayn.found("--profile", "dev") == [f"{level} unresolved-binding project.yaml:1"]
