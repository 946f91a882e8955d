import pytest

CREDENTIALS = "credentials: {main: {type: sqlite, database: main.db}}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("required_credentials: []", "invalid-value project.yaml:1"),
        ("required_credentials: warehouse", "invalid-value project.yaml:1"),
        ("required_credentials: [shop, SHOP]\ndefault_db: shop", "invalid-value project.yaml:1"),
        ("required_credentials: [warehouse, shop]", "invalid-value project.yaml:1"),
        (
            "required_credentials: [warehouse]\ndefault_db: shop",
            "unresolved-binding project.yaml:2",
        ),
        ("required_credentials: [warehouse]\ndefault_db: ''", "unresolved-binding project.yaml:2"),
        ("required_credentials: [warehouse]\ngroups:", "invalid-value project.yaml:2"),
        ("required_credentials: [warehouse]\ngroups: []", "invalid-value project.yaml:2"),
        ("required_credentials: [warehouse]\ntable_prefix:", "invalid-value project.yaml:2"),
        ("required_credentials: [warehouse]\nparameter: {}", "unknown-key project.yaml:2"),
        (
            "required_credentials: [warehouse]\nrequired_credentials: [shop]",
            "duplicate-key project.yaml:2",
        ),
        ("required_credentials:\t[warehouse]", "parse-error project.yaml:1"),
        ("", "invalid-value project.yaml:1"),
    ],
)
def test_a_project_file_that_sayn_refuses_is_one_error(sayn, text, expected):
    assert sayn.write({"project.yaml": text}).found() == [f"error {expected}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("profiles: {}", "invalid-value settings.yaml:2"),
        ("profiles: {prod: {}}", "invalid-value settings.yaml:2"),
        ("profiles: {prod: {credentials: []}}", "invalid-value settings.yaml:2"),
        ("profiles: {prod: {credentials: {}, extends: dev}}", "unknown-key settings.yaml:2"),
        ("profiles: {prod: {credentials: {}, default_run: null}}", "invalid-value settings.yaml:2"),
        ("profiles: {prod: {credentials: {}, from_prod: logs.a}}", "invalid-value settings.yaml:2"),
        (
            "profiles: {prod: {credentials: {}}, dev: {credentials: {}}}",
            "invalid-value settings.yaml:1",
        ),
        (
            "profiles: {prod: {credentials: {}}}\ndefault_profile: dev",
            "unknown-profile settings.yaml:3",
        ),
        (
            "default_profile: prod\nprofiles:\n  prod: {credentials: {}}\n  dev: {credentials: {shop: gone}}",
            "unresolved-binding settings.yaml:5",
        ),
    ],
)
def test_a_settings_file_that_sayn_refuses_is_one_error(sayn, text, expected):
    assert sayn.write({"settings.yaml": CREDENTIALS + text}).found("--profile", "prod") == [
        f"error {expected}"
    ]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("", "invalid-value"),
        ("tasks: []", "invalid-value"),
        ("task: {}", "unknown-key"),
        ("tasks: [", "parse-error"),
    ],
)
def test_a_task_file_that_sayn_refuses_is_one_error(sayn, text, rule):
    assert sayn.write({"tasks/more.yaml": text}).found() == [f"error {rule} tasks/more.yaml:1"]


def test_an_empty_list_passes_for_no_parameters_or_presets(sayn):
    assert (
        sayn.project("presets: []", parameters="parameters: []\n").profile("parameters: []").found()
        == []
    )


def test_names_are_lower_cased_and_values_are_not(sayn):
    sayn.write(
        {
            "project.yaml": "required_credentials: [WareHouse]\nparameters: {MinTotal: Ten}\ntable_prefix: TRUE",
            "settings.yaml": "credentials: {Main: {type: sqlite, database: Main.db}}\n"
            "profiles: {PROD: {credentials: {WAREHOUSE: MAIN}, schema_prefix: Acme}}",
        }
    )
    values = sayn.values("--profile", "prod")
    assert values["parameters"] == {"mintotal": "Ten"}
    assert values["credentials"] == {"warehouse": {"type": "sqlite", "database": "Main.db"}}
    assert (values["default_db"], values["table_prefix"], values["schema_prefix"]) == (
        "warehouse",
        "true",
        "acme",
    )


def test_names_that_differ_only_in_case_are_duplicates_and_the_later_wins(sayn):
    sayn.project(parameters="parameters:\n  region: eu\n  Region: us\n")
    assert sayn.found() == ["error duplicate-key project.yaml:5"]
    assert sayn.values()["parameters"] == {"region": "us"}
