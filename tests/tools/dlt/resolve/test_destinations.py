from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import (
    FIELDS,
    LOGIN,
    MISSING,
    URL,
    loading,
    providing,
    script,
    wording,
)

UNKNOWN = "UnknownDestinationModule"
TYPED = "[destination.wh]\ndestination_type = '{}'\n"
WORKSPACE = {".dlt/.workspace": "", ".dlt/dev.config.toml": ""}
BUCKET = (
    "[destination.filesystem]\n"
    "bucket_url = 'lake'\n"
    "layout = '{table_name}/{owner}/{load_id}.{file_id}.{ext}'\n"
)


def test_a_layouts_placeholders_must_be_known(scratch):
    scratch.write(dlt(config=BUCKET) | loading("'filesystem'"))
    scratch.expect(["error unresolved-variable: layout"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == "InvalidFilesystemLayout"


def test_a_layout_may_have_extra_placeholders(scratch):
    scratch.write(dlt(config=BUCKET + "extra_placeholders.owner = 'etl'") | loading("'filesystem'"))
    scratch.expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_code_may_add_placeholders_out_of_sight(scratch):
    scratch.write(dlt(config=BUCKET) | loading("dlt.destinations.filesystem(**options())"))
    scratch.expect([], "--live")


def test_a_named_destination_never_looks_in_its_types_section(scratch):
    scratch.write(
        dlt(
            config=TYPED.format("postgres"), secrets=f"[destination.postgres.credentials]\n{FIELDS}"
        )
        | loading("'wh'")
    )
    findings = scratch.expect(
        [
            "error missing-value: [destination.wh]",
            "warning ignored-setting: [destination.postgres.credentials]",
        ],
        "--live",
    )
    assert "rename it to `[destination.wh.credentials]`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_type_does_not_count(scratch):
    scratch.write(dlt(config="[destination.wh]\ntype = 'duckdb'") | loading("'wh'"))
    findings = scratch.expect(
        ["warning unknown-key: type", "error unresolved-binding: dlt.pipeline"], "--live"
    )
    assert "write `destination_type` instead" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == UNKNOWN


def test_a_misspelt_type(scratch):
    scratch.write(dlt(config=TYPED.format("postgress")) | loading("'wh'"))
    scratch.expect(["error invalid-value: destination_type"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == UNKNOWN


def test_a_misspelt_name_even_in_a_fresh_clone(scratch):
    scratch.write(dlt() | loading("'postgress'")).stage()
    findings = scratch.expect(["error unresolved-binding: dlt.pipeline"], "--committed")
    assert "`postgres`?" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == UNKNOWN


def test_a_name_whose_type_may_be_in_a_secrets_file_out_of_sight(scratch):
    scratch.write(dlt() | loading("'wh'")).stage()
    findings = scratch.expect(["error unverified-values: dlt.pipeline"], "--committed")
    assert "DESTINATION__WH__DESTINATION_TYPE" in wording(findings)


def test_a_type_that_a_pattern_declares(scratch):
    scratch.write(dlt() | loading("'wh'") | providing("DESTINATION__*")).stage()
    scratch.expect(["error not-checked: dlt.pipeline"], "--committed")


def test_a_types_name_may_stand_for_another_type(scratch):
    scratch.write(
        dlt(config="[destination.postgres]\ndestination_type = 'duckdb'") | loading("'postgres'")
    )
    scratch.expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_a_types_name_outlasts_a_type_that_is_none(scratch):
    scratch.write(dlt(config="[destination.duckdb]\ndestination_type = 'ducks'"))
    scratch.expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_a_types_full_path_has_the_short_section(scratch):
    scratch.write(dlt() | loading("'dlt.destinations.postgres'"))
    scratch.expect([], "--live", env=LOGIN)
    assert run_with_dlt(scratch, "load.py", LOGIN).failure is None


def test_a_stray_destination_name_renames_the_section(scratch):
    scratch.write(dlt() | loading("'postgres'"))
    env = LOGIN | {"DESTINATION_NAME": "wh"}
    scratch.expect(
        ["warning ignored-setting: dlt.pipeline", "error missing-value: dlt.pipeline"],
        "--live",
        env=env,
    )
    assert run_with_dlt(scratch, "load.py", env).failure == MISSING


def test_settings_alone_may_choose_the_destination(scratch):
    scratch.write(
        dlt(config="[pipelines.orders]\ndestination_type = 'postgres'\ndestination_name = 'wh'")
        | loading("None")
    )
    env = {"DESTINATION__WH__CREDENTIALS": URL}
    scratch.expect([], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure is None


def test_no_destination_at_all(scratch):
    scratch.write(dlt() | loading("None"))
    scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == "PipelineConfigMissing"


def test_settings_may_name_the_pipeline_and_so_its_prefix(scratch):
    scratch.write(
        dlt(config="pipeline_name = 'orders'")
        | script("dlt.pipeline(destination='postgres').run([])")
    )
    env = {"ORDERS__CREDENTIALS": URL}
    scratch.expect([], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure is None


def test_a_pipeline_is_otherwise_named_after_its_script(scratch):
    scratch.write(dlt() | script("dlt.pipeline(destination='postgres').run([])"))
    scratch.expect([], "--live", env={"DLT_LOAD__CREDENTIALS": URL})


def test_full_refresh_switched_off_replaces_dev_mode(scratch):
    scratch.write(dlt() | loading(more="full_refresh=False"))
    scratch.expect([], "--live", env={"DEV_MODE": "1"})


def test_a_layout_without_the_datasets_name(scratch):
    scratch.write(dlt(config="dataset_name_layout = 'raw'"))
    scratch.expect(["error invalid-value: dataset_name_layout"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == "ConfigurationValueError"


def test_staging_needs_its_bucket(scratch):
    scratch.write(dlt() | loading("'redshift'", "staging='filesystem'"))
    scratch.expect(["error missing-value: dlt.pipeline"], "--live", env={"CREDENTIALS": URL})


def test_athena_always_stages(scratch):
    scratch.write(dlt() | loading("'athena'"))
    findings = scratch.expect(["error missing-value: dlt.pipeline"], "--live")
    assert "FILESYSTEM__BUCKET_URL" in wording(findings)


def test_a_database_cannot_stage(scratch):
    scratch.write(dlt() | loading(more="staging='duckdb'"))
    scratch.expect(["error invalid-value: dlt.pipeline"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == "DestinationNoStagingMode"


def test_a_plugins_fields_are_unknown_but_its_placeholders_are_not(scratch):
    scratch.write(
        dlt(config="[destination.iceberg.filesystem]\nbucket_url = '<configure me>'")
        | loading("'iceberg'")
    )
    scratch.expect(
        ["error placeholder-value: bucket_url", "warning not-checked: dlt.pipeline"], "--live"
    )


def test_a_default_address_is_nobodys_choice(scratch):
    scratch.write(dlt() | loading("'weaviate'"))
    scratch.expect([], "--live")


def test_a_chosen_local_address(scratch):
    scratch.write(dlt(secrets="[credentials]\nurl = 'http://localhost:80'") | loading("'weaviate'"))
    scratch.expect(["warning local-resource: url"], "--live")


def test_duckdb_in_memory(scratch):
    scratch.write(dlt() | loading("dlt.destinations.duckdb(':memory:')"))
    scratch.expect(["error local-resource: dlt.pipeline"], "--live")


def test_a_workspace_keeps_relative_paths_apart(scratch):
    scratch.write(dlt() | loading("dlt.destinations.duckdb('a.db')") | WORKSPACE)
    scratch.expect([], "--live", "--profile", "production")


def test_a_workspace_shares_absolute_paths(scratch):
    scratch.write(dlt() | loading("dlt.destinations.duckdb('/data/a.db')") | WORKSPACE)
    scratch.expect(["warning shared-with-dev: dlt.pipeline"], "--live", "--profile", "production")


def test_without_code_what_is_configured_is_judged(scratch):
    scratch.write(
        {
            ".dlt/config.toml": (
                "[pipelines.orders]\ndev_mode = true\n[destination.unused]\nbatch_size = 1"
            ),
            ".dlt/secrets.toml": "[destination.postgres.credentials]\nhost = 'db.internal'",
            ".gitignore": "*secrets.toml",
        }
    )
    scratch.expect(
        [
            "error not-checked: [pipelines.orders]",
            "error not-production-mode: dev_mode",
            "error missing-value: [destination.postgres.credentials]",
        ],
        "--live",
    )


def test_without_code_nothing_is_demanded(scratch):
    scratch.write({".dlt/config.toml": TYPED.format("postgres")})
    scratch.expect(["error not-checked: [destination.wh]"], "--live")


def test_without_code_variables_configure_a_destination_too(scratch):
    scratch.write({".dlt/config.toml": ""})
    scratch.expect(
        ["error insecure-transport: config.toml", "error not-checked: config.toml"],
        "--live",
        env={"DESTINATION__POSTGRES__CREDENTIALS": f"{URL}?sslmode=disable"},
    )
