import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    SUPPLIED,
    project_file,
    settings_file,
    task_file,
)


def test_each_layer_replaces_a_parameter_whole(scratch):
    scratch.write(
        CLEAN | settings_file("parameters: {schemas: {models: m}, limit: null, region: us}")
    )
    parameters = scratch.values(env={"SAYN_PARAMETER_region": "ca"})["parameters"]
    assert parameters == {
        "region": "ca",
        "limit": None,
        "tables": ["a", "b"],
        "schemas": {"models": "m"},
    }


def test_a_variable_replaces_a_credential_whole(scratch):
    scratch.write(CLEAN)
    assert scratch.values(env={"SAYN_CREDENTIAL_crm": "type: api"})["credentials"]["crm"] == {
        "type": "api"
    }


@pytest.mark.parametrize(
    ("in_project", "in_profile", "env", "expected"),
    [
        ("' a '", "null", {}, "a"),
        ("a", "b", {}, "b"),
        ("a", "''", {}, "a"),
        ("a", "b", {"SAYN_TABLE_PREFIX": "c"}, "c"),
        ("a", "b", {"SAYN_TABLE_PREFIX": ""}, "a"),
        ("' '", "null", {}, None),
    ],
)
def test_an_empty_naming_key_falls_back_to_the_projects(
    scratch, in_project, in_profile, env, expected
):
    scratch.write(
        CLEAN
        | project_file(f"table_prefix: {in_project}")
        | settings_file(f"table_prefix: {in_profile}")
    )
    assert scratch.values(env=env).get("table_prefix") == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("parameters: {regoin: us}", ["error unknown-key: # setting"]),
        ("table_override: 'x_{table}'", []),
        ("table_override: 'x_{schema}'", ["error invalid-value: # setting"]),
        ("schema_prefix: ${TEAM}", ["error unresolved-variable: # setting"]),
        ("schema_prefix: <your name>", ["error placeholder-value: # setting"]),
        ("from_prod: ['logs.*', '*']", []),
        ("from_prod: [orders]", ["warning ignored-setting: # setting"]),
    ],
)
def test_the_values_of_the_profile_are_judged(scratch, key, expected):
    scratch.write(CLEAN | settings_file(key))
    scratch.expect(expected)


def test_an_override_that_loses_is_not_judged(scratch):
    scratch.write(
        CLEAN
        | project_file("table_override: '{name}'")
        | settings_file("table_override: 'x_{table}'")
    )
    scratch.expect([])


def test_a_credential_that_the_project_does_not_require_is_refused(scratch):
    scratch.write(CLEAN | settings_file(supplied="{warehouse: main, shops: second}"))
    (finding,) = scratch.expect(["error unknown-key: shops"])
    assert "`shop`" in finding["help"]


@pytest.mark.parametrize(
    ("key", "is_refused"),
    [("", True), ("parameters:", True), ("parameters: []", True), ("parameters: {}", False)],
)
def test_a_parameter_variable_needs_a_map_of_parameters_in_the_profile(scratch, key, is_refused):
    scratch.write(CLEAN | settings_file(key))
    findings = scratch.findings(env={"SAYN_PARAMETER_region": "us"})
    assert ["`parameters: {}`" in finding["help"] for finding in findings] == [True] * is_refused


@pytest.mark.parametrize(
    ("in_dev", "db", "expected"),
    [
        ("", "warehouse", ["warning shared-with-dev: main.db"]),
        ("table_prefix: dev", "warehouse", []),
        ("table_prefix: dev", "shop", ["warning shared-with-dev: second.db"]),
    ],
)
def test_naming_keeps_profiles_apart_only_on_the_default_database(scratch, in_dev, db, expected):
    dev = f"\n  dev: {{credentials: {SUPPLIED}, {in_dev}}}\ndefault_profile: dev"
    task = f"{{type: sql, file_name: orders.sql, materialisation: script, db: {db}}}"
    scratch.write(CLEAN | settings_file(dev) | task_file(task)).expect(expected)
