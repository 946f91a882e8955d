import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
)

CREDENTIALS = "credentials: {main: {type: sqlite, database: main.db}}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("required_credentials: []", "invalid-value: required_credentials: []"),
        ("required_credentials: warehouse", "invalid-value: required_credentials: warehouse"),
        (
            "required_credentials: [shop, SHOP]\ndefault_db: shop",
            "invalid-value: required_credentials: [shop, SHOP]",
        ),
        (
            "required_credentials: [warehouse, shop]",
            "invalid-value: required_credentials: [warehouse, shop]",
        ),
        (
            "required_credentials: [warehouse]\ndefault_db: shop",
            "unresolved-binding: default_db: shop",
        ),
        ("required_credentials: [warehouse]\ndefault_db: ''", "unresolved-binding: default_db: ''"),
        ("required_credentials: [warehouse]\ngroups:", "invalid-value: groups:"),
        ("required_credentials: [warehouse]\ngroups: []", "invalid-value: groups: []"),
        ("required_credentials: [warehouse]\ntable_prefix:", "invalid-value: table_prefix:"),
        ("required_credentials: [warehouse]\nparameter: {}", "unknown-key: parameter: {}"),
        (
            "required_credentials: [warehouse]\nrequired_credentials: [shop]",
            "duplicate-key: required_credentials: [shop]",
        ),
        ("required_credentials:\t[warehouse]", "parse-error: required_credentials:"),
        ("", "invalid-value: project.yaml"),
    ],
)
def test_a_project_file_that_sayn_refuses_is_one_error(scratch, text, expected):
    scratch.write(CLEAN | {"project.yaml": text})
    scratch.expect([f"error {expected}"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("profiles: {}", "invalid-value: profiles: {}"),
        ("profiles: {prod: {}}", "invalid-value: profiles: {prod: {}}"),
        (
            "profiles: {prod: {credentials: []}}",
            "invalid-value: profiles: {prod: {credentials: []}}",
        ),
        (
            "profiles: {prod: {credentials: {}, extends: dev}}",
            "unknown-key: extends",
        ),
        (
            "profiles: {prod: {credentials: {}, default_run: null}}",
            "invalid-value: default_run",
        ),
        (
            "profiles: {prod: {credentials: {}, from_prod: logs.a}}",
            "invalid-value: from_prod",
        ),
        (
            "profiles: {prod: {credentials: {}}, dev: {credentials: {}}}",
            "invalid-value: credentials:",
        ),
        (
            "profiles: {prod: {credentials: {}}}\ndefault_profile: dev",
            "unknown-profile: default_profile: dev",
        ),
        (
            "default_profile: prod\nprofiles:\n  prod: {credentials: {}}\n"
            "  dev: {credentials: {shop: gone}}",
            "unresolved-binding: dev: {credentials: {shop: gone}}",
        ),
    ],
)
def test_a_settings_file_that_sayn_refuses_is_one_error(scratch, text, expected):
    scratch.write(CLEAN | {"settings.yaml": CREDENTIALS + text})
    scratch.expect([f"error {expected}"], "--profile", "prod")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("", "invalid-value"),
        ("tasks: []", "invalid-value"),
        ("task: {}", "unknown-key"),
        ("tasks: [", "parse-error"),
    ],
)
def test_a_task_file_that_sayn_refuses_is_one_error(scratch, text, rule):
    scratch.write(CLEAN | {"tasks/more.yaml": text})
    scratch.expect([f"error {rule}: tasks/more.yaml"])


def test_an_empty_list_passes_for_no_parameters_or_presets(scratch):
    scratch.write(
        CLEAN
        | project_file("presets: []", parameters="parameters: []\n")
        | settings_file("parameters: []")
    )
    scratch.expect([])


def test_names_are_lower_cased_and_values_are_not(scratch):
    project = """
        required_credentials: [WareHouse]
        parameters: {MinTotal: 10}
        table_prefix: TRUE
    """
    settings = """
        credentials: {Main: {type: sqlite, database: Main.db}}
        profiles: {PROD: {credentials: {WAREHOUSE: MAIN}, schema_prefix: Acme}}
    """
    scratch.write(CLEAN | {"project.yaml": project, "settings.yaml": settings})
    values = scratch.values("--profile", "prod")
    assert values["parameters"] == {"mintotal": 10}
    assert values["credentials"] == {"warehouse": {"type": "sqlite", "database": "Main.db"}}
    assert values["default_db"] == "warehouse"
    assert (values["table_prefix"], values["schema_prefix"]) == ("true", "acme")


def test_names_that_differ_only_in_case_are_duplicates_and_the_later_wins(scratch):
    scratch.write(CLEAN | project_file(parameters="parameters:\n  region: eu\n  Region: us\n"))
    scratch.expect(["error duplicate-key: Region"])
    assert scratch.values()["parameters"] == {"region": "us"}
