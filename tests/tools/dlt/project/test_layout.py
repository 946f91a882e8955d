from tests.projects import dlt
from tests.tools.dlt.samples import (
    loading,
    shown,
    wording,
)

WORKSPACE = {".dlt/.workspace": ""}
WORKERS = "[load]\nworkers = 2"


def test_base_secrets_outrank_a_profiles_config(scratch):
    scratch.write(
        dlt(secrets="[load]\nworkers = 3") | WORKSPACE | {".dlt/prod.config.toml": WORKERS}
    )
    scratch.expect(
        ["warning ignored-setting: [load]", "warning ignored-setting: workers"],
        "--live",
        "--profile",
        "production",
    )
    values = scratch.values("--live", "--profile", "production")
    assert shown(values, "load.workers") == 3


def test_a_specific_key_in_the_base_file_beats_a_general_one_in_the_profiles(scratch):
    scratch.write(
        dlt(config="[load]\nworkers = 3") | WORKSPACE | {".dlt/prod.config.toml": "workers = 2"}
    )
    scratch.expect(["warning ignored-setting: workers"], "--live", "--profile", "production")
    values = scratch.values("--live", "--profile", "production")
    assert shown(values, "load.workers") == 3
    assert shown(values, "extract.workers") == 2


def test_a_variable_chooses_the_profile_to_show(scratch):
    scratch.write(
        dlt() | WORKSPACE | {".dlt/prod.config.toml": WORKERS, ".dlt/profile-name": "dev"}
    )
    env = {"WORKSPACE__PROFILE": "prod"}
    scratch.expect([], "--live", env=env)
    values = scratch.values("--live", env=env)
    assert shown(values, "load.workers") == 2


def test_a_pinned_profile_that_does_not_exist(scratch):
    scratch.write(dlt() | WORKSPACE | {".dlt/profile-name": "prdo\n"})
    scratch.expect(["error unknown-profile: prdo"], "--live")


def test_a_template_is_no_profile(scratch):
    scratch.write(dlt() | WORKSPACE | {".dlt/example.secrets.toml": "["})
    scratch.expect([], "--live")


def test_a_file_that_does_not_parse(scratch):
    scratch.write(dlt(config="[load") | loading("'postgres'"))
    scratch.expect(["error parse-error: [load"], "--live")


def test_a_development_file_outside_a_workspace(scratch):
    scratch.write(dlt() | {".dlt/dev.config.toml": WORKERS})
    scratch.expect(["warning ignored-setting: [load]"], "--live")


def test_a_template_is_never_opened(scratch):
    scratch.write(dlt() | {".dlt/config.toml.example": "["})
    scratch.expect([], "--live")


def test_an_empty_profile_file_outside_a_workspace(scratch):
    scratch.write(dlt() | {".dlt/prod.config.toml": ""})
    scratch.expect([], "--live")


def test_a_profiles_name_in_the_wrong_place(scratch):
    scratch.write(
        dlt()
        | WORKSPACE
        | {
            ".dlt/config.prod.toml": WORKERS,
            ".dlt/config.old.toml": WORKERS,
            ".dlt/a.toml": WORKERS,
        }
    )
    findings = scratch.expect(["warning ignored-setting: [load]"], "--live")
    assert "rename it to prod.config.toml" in wording(findings)


def test_secrets_in_the_singular(scratch):
    scratch.write(dlt() | {".dlt/secret.toml": WORKERS})
    findings = scratch.expect(["warning ignored-setting: [load]"], "--live")
    assert "to secrets.toml" in wording(findings)


def test_a_dlt_yml_of_someones_own_making(scratch):
    scratch.write(dlt() | {"dlt.yml": "tables: [a]"})
    scratch.expect([], "--live")


def test_a_file_that_is_named_is_a_layer_whatever_it_is_called(scratch):
    scratch.write({"conf/live.toml": "[load]\nworkers = 'many'"})
    scratch.expect(
        ["warning not-checked: [load]", "error invalid-value: workers"], "conf/live.toml"
    )


def test_a_project_file_that_is_named(scratch):
    scratch.write(
        {
            "live.yml": (
                "pipelines:\n"
                "  a: {source: rest_api, destination: duckdb}\n"
                "profiles: {prod: {}}\n"
                "sources: {rest_api: {client: {}, resources: []}}"
            )
        }
    )
    scratch.expect(["error invalid-value: a: {source: rest_api, destination: duckdb}"], "live.yml")
