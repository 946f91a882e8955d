import pytest


def test_each_layer_replaces_a_parameter_whole(sayn):
    sayn.profile("parameters: {schemas: {models: m}, limit: null, region: us}")
    parameters = sayn.values(env={"SAYN_PARAMETER_region": "ca"})["parameters"]
    assert parameters == {
        "region": "ca",
        "limit": None,
        "tables": ["a", "b"],
        "schemas": {"models": "m"},
    }


def test_a_variable_replaces_a_credential_whole(sayn):
    assert sayn.values(env={"SAYN_CREDENTIAL_crm": "type: api"})["credentials"]["crm"] == {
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
    sayn, in_project, in_profile, env, expected
):
    sayn.project(f"table_prefix: {in_project}").profile(f"table_prefix: {in_profile}")
    assert sayn.values(env=env).get("table_prefix") == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("parameters: {regoin: us}", ["error unknown-key settings.yaml:4"]),
        ("table_override: 'x_{table}'", []),
        ("table_override: 'x_{schema}'", ["error invalid-value settings.yaml:4"]),
        ("schema_prefix: ${TEAM}", ["error unresolved-variable settings.yaml:4"]),
        ("schema_prefix: <your name>", ["error placeholder-value settings.yaml:4"]),
        ("from_prod: ['logs.*', '*']", []),
        ("from_prod: [orders]", ["warning ignored-setting settings.yaml:4"]),
    ],
)
def test_the_values_of_the_profile_are_judged(sayn, key, expected):
    assert sayn.profile(key).found() == expected


def test_an_override_that_loses_is_not_judged(sayn):
    assert (
        sayn.project("table_override: '{name}'").profile("table_override: 'x_{table}'").found()
        == []
    )


def test_a_credential_that_the_project_does_not_require_is_refused(sayn):
    finding = sayn.profile(supplied="{warehouse: main, shops: second}").only()
    assert (finding["rule"], finding["line"]) == ("unknown-key", 3)
    assert "`shop`" in finding["help"]


@pytest.mark.parametrize(
    ("key", "is_refused"),
    [("", True), ("parameters:", True), ("parameters: []", True), ("parameters: {}", False)],
)
def test_a_parameter_variable_needs_a_map_of_parameters_in_the_profile(sayn, key, is_refused):
    findings = sayn.profile(key).saved().findings(env={"SAYN_PARAMETER_region": "us"})
    assert ["`parameters: {}`" in finding["help"] for finding in findings] == [True] * is_refused


@pytest.mark.parametrize(
    ("in_dev", "db", "shared"),
    [("", "warehouse", 1), ("table_prefix: dev", "warehouse", 0), ("table_prefix: dev", "shop", 1)],
)
def test_naming_keeps_profiles_apart_only_on_the_default_database(sayn, in_dev, db, shared):
    dev = (
        f"  dev:\n    credentials: {{warehouse: main, shop: second, crm: service}}\n    {in_dev}\n"
    )
    sayn.files["settings.yaml"] = sayn.files["settings.yaml"].replace(
        "profiles:\n", f"profiles:\n{dev}"
    )
    sayn.files["settings.yaml"] += "default_profile: dev\n"
    sayn.task(f"{{type: sql, file_name: orders.sql, db: {db}}}")
    assert [finding["rule"] for finding in sayn.saved().findings()] == ["shared-with-dev"] * shared
