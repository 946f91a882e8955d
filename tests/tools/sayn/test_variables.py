import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    WITHOUT_SETTINGS,
    settings_file,
)

SQLITE = '{"type": "sqlite", "database": "ci.db"}'
SUPPLIED = {f"SAYN_CREDENTIAL_{name}": SQLITE for name in ("warehouse", "SHOP", "crm")}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0250", 250),
        ("1.10", 1.1),
        ("a #b", "a"),
        ("x: y", {"x": "y"}),
        ("[1, no]", [1, "no"]),
        ("", None),
    ],
)
def test_a_parameter_is_decoded_as_yaml(scratch, text, value):
    scratch.write(WITHOUT_SETTINGS)
    assert scratch.values(env={"SAYN_PARAMETER_Region": text})["parameters"]["region"] == value


def test_a_credential_has_its_name_and_fields_lower_cased(scratch):
    scratch.write(WITHOUT_SETTINGS)
    values = scratch.values(env={"SAYN_CREDENTIAL_SHOP": "TYPE: sqlite\nDatabase: Shop.db"})
    assert values["credentials"] == {"shop": {"type": "sqlite", "database": "Shop.db"}}


def test_the_other_variables_replace_keys_of_the_profile(scratch):
    scratch.write(CLEAN | settings_file("from_prod: [logs.a]"))
    values = scratch.values(
        env={
            "SAYN_TABLE_PREFIX": "Blue",
            "SAYN_FROM_PROD": "a.*, b.c",
            "SAYN_DEFAULT_RUN": "-t ORDERS",
        }
    )
    assert (values["table_prefix"], values["from_prod"]) == ("Blue", ["a.*", "b.c"])
    assert values["default_run"]["include"] == ["orders"]


def test_an_empty_default_run_leaves_the_profiles(scratch):
    scratch.write(CLEAN | settings_file("default_run: -u"))
    assert scratch.values(env={"SAYN_DEFAULT_RUN": ""})["default_run"]["upstream_prod"] is True


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("SAYN_CREDENTIAL_warehouse", "", "missing-value"),
        ("SAYN_CREDENTIAL_warehouse", "main", "invalid-value"),
        ("SAYN_CREDENTIAL_warehouse", "${WAREHOUSE}", "unresolved-variable"),
        ("SAYN_CREDENTIAL_warehouse", '{"password": "<<secret:password>>"', "parse-error"),
        (
            "SAYN_CREDENTIAL_warehouse",
            "{password: <<secret:password>>, password: b}",
            "duplicate-key",
        ),
        ("SAYN_CREDENTIAL_warehouse", "type:\tsqlite", "parse-error"),
        ("SAYN_CREDENTIAL_warehose", SQLITE, "unknown-key"),
        ("SAYN_PARAMETER_regoin", "eu", "unknown-key"),
        ("SAYN_PARAMETER_region", "*eu", "parse-error"),
        ("SAYN_FROM_PROD", "", "invalid-value"),
        ("SAYN_DEFAULT_RUN", "-t +orders", "invalid-value"),
    ],
)
def test_a_variable_that_stops_sayn_is_an_error_that_names_it(scratch, name, text, rule):
    scratch.write(WITHOUT_SETTINGS)
    (finding,) = scratch.findings(env=SUPPLIED | {name: text})
    assert (finding["level"], finding["rule"], finding["variable"]) == ("error", rule, name)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("SAYN_CREDENTIALS_shop", "`SAYN_CREDENTIAL_shop`"),
        ("sayn_parameter_region", "`SAYN_PARAMETER_region`"),
        ("SAYN_table_prefix", "`SAYN_TABLE_PREFIX`"),
        ("SAYN_PROFILE", "`default_profile`"),
    ],
)
def test_a_near_miss_is_a_warning_with_the_right_name(scratch, name, hint):
    scratch.write(CLEAN)
    (finding,) = scratch.findings(env={name: "x"})
    assert (finding["level"], finding["variable"]) == ("warning", name)
    assert hint in finding["help"]


def test_declared_variables_are_taken_on_trust(scratch):
    names = [
        *SUPPLIED,
        "SAYN_PARAMETER_region",
        "SAYN_FROM_PROD",
        "SAYN_DEFAULT_RUN",
        "SAYN_TABLE_OVERRIDE",
    ]
    scratch.write(WITHOUT_SETTINGS | {"prodgate.toml": f"[profile.production]\nprovides = {names}"})
    scratch.expect([])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("us", "warning ignored-setting: parameters"), ("[", "error parse-error: parameters")],
)
def test_a_selected_profile_drops_variables_but_still_decodes_them(scratch, text, expected):
    scratch.write(CLEAN | settings_file("\n  dev: {credentials: {}}\ndefault_profile: dev"))
    scratch.expect([expected], "--profile", "prod", env={"SAYN_PARAMETER_region": text})
    values = scratch.values("--profile", "prod", env={"SAYN_PARAMETER_region": "us"})
    assert values["parameters"]["region"] == "eu"


@pytest.mark.parametrize(
    ("config", "has_neighbour", "is_refused"),
    [
        ("prodgate.toml", True, False),
        ("prodgate.toml", False, True),
        ("a/prodgate.toml", True, True),
    ],
)
def test_a_declaration_that_a_project_does_not_know_may_be_its_neighbours(
    scratch, config, has_neighbour, is_refused
):
    provides = ["SAYN_CREDENTIAL_lake", "SAYN_CREDENTIAL_mart", "SAYN_PARAMETER_region"]
    scratch.write(
        {
            config: f"[profile.production]\nprovides = {provides}",
            "a/project.yaml": "required_credentials: [lake]",
        }
    )
    scratch.write(
        {"b/project.yaml": "required_credentials: [mart]"} if has_neighbour else {}
    ).stage()
    scratch.expect(["error unknown-key: provides"] * 2 * is_refused, "a")
