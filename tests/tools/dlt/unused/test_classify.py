import pytest

from tests.tools.dlt.samples import LOGIN, loading

SOURCE = """
@dlt.source
def shop(page_size=50): return []

print('favourite', 'my.own', 'LOAD__MINE')
"""
OWN = "destination.postgres"


def findings(scratch, config="", env=None):
    scratch.write(loading("'postgres'", data="shop()", above=SOURCE) | {".dlt/config.toml": config})
    return scratch.findings("--live", env=LOGIN | (env or {}))


@pytest.mark.parametrize(
    ("key", "fix"),
    [
        ("destinations.postgres.create_indexes", "rename it to `[destination.postgres]`"),
        ("destinations.create_indexes", "rename it to `[destination]`"),
        ("staging.filesystem.layout", "rename it to `[destination.filesystem]`"),
        ("postgres.create_indexes", "rename it to `[destination.postgres]`"),
        ("source.shop.page_size", "rename it to `[sources.shop]`"),
        ("shop.page_size", "rename it to `[sources.shop]`"),
        ("pipeline.dev_mode", "rename it to `[pipelines]`"),
        (
            "pipelines.orders.destination",
            "rename it to `destination_type`",
        ),
        ("pipelines.orders.load.workers", "rename it to `[orders.load]`"),
        ("pipelines.orders.raise_on_failed_jobs", "move it under `[orders.load]`"),
        ("pipelines.orders.log_level", "move it under `[runtime]`"),
        ("runtime.dev_mode", "move it under `[pipelines]`"),
        ("runtime.workers", "move it under `[load]`"),
        ("log_level", "move it under `[runtime]`"),
        ("orders.log_level", "move it under `[runtime]`"),
        ("orders.normalize.file_max_items", "move it under `[orders.normalize.data_writer]`"),
        ("normalize.naming", "move it under `[schema]`"),
        (f"{OWN}.host", f"move it under `[{OWN}.credentials]`"),
        (f"{OWN}.credentials.sslmode", f"move it under `[{OWN}.credentials.query]`"),
        (f"{OWN}.credentials.create_indexes", f"move it under `[{OWN}]`"),
    ],
)
def test_a_known_setting_in_the_wrong_place_names_the_right_one(scratch, key, fix):
    (finding,) = findings(scratch, f"{key} = 1")
    assert (finding["rule"], finding["help"]) == ("ignored-setting", fix)


@pytest.mark.parametrize(
    ("config", "level"),
    [
        ('normalize.naming = "direct"', "error"),
        ('normalize.naming = "snake_case"', "warning"),
        ('normalize.naming = "direct"\nschema.naming = "direct"', "warning"),
        ('normalize.naming = "snake_case"\nschema.naming = "direct"', "error"),
        ("destinations.postgres.create_indexes = false", "error"),
        ("destinations.postgres.create_indexes = true", "warning"),
        ('[destinations.postgres]\ncreate_indexes = true\nreplace_strategy = "x"', "error"),
        ('pipeline.dataset_name = "shop"', "error"),
        ('pipeline.pipeline_name = "the code passes another"', "warning"),
        (f'{OWN}.host = "a variable has another"', "warning"),
        ("runtime.workers = 4", "warning"),
        ('log_level = "INFO"', "warning"),
    ],
)
def test_a_misplaced_setting_is_an_error_only_if_it_would_change_the_data(scratch, config, level):
    (finding,) = findings(scratch, config)
    assert (finding["level"], finding["rule"]) == (level, "ignored-setting")


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("runtime.loglevel", "log_level"),
        ("runtme.log_level", "runtime"),
        ("dev_mod", "dev_mode"),
        ("pipelines.dev_mod", "dev_mode"),
        ("pipelines.orders.dev_mod", "dev_mode"),
        ("pipelines.order.dev_mode", "orders"),
        ("extract.data_writer.file_max_item", "file_max_items"),
        ("destination.postgre.create_indexes", "postgres"),
        ("sources.shop.pagesize", "page_size"),
        (f"{OWN}.create_index", "create_indexes"),
        (f"{OWN}.credentials.prot", "port"),
    ],
)
def test_a_misspelt_key_is_a_warning_that_names_the_one_meant(scratch, key, meant):
    (finding,) = findings(scratch, f"{key} = 1")
    assert (finding["level"], finding["rule"]) == ("warning", "unknown-key")
    assert f"did you mean `{meant}`?" in finding["help"]


@pytest.mark.parametrize(
    ("variable", "right"),
    [
        ("LOAD_WORKERS", "LOAD__WORKERS"),
        ("DLT__LOAD__WORKERS", "LOAD__WORKERS"),
        ("LOAD__WOKERS", "LOAD__WORKERS"),
        ("RUNTIME__DEV_MODE", "PIPELINES__DEV_MODE"),
        ("DESTINATIONS__POSTGRES__CREATE_INDEXES", "DESTINATION__POSTGRES__CREATE_INDEXES"),
    ],
)
def test_a_variable_that_dlt_does_not_try_is_a_warning_that_names_the_right_one(
    scratch, variable, right
):
    (finding,) = findings(scratch, env={variable: "1"})
    assert (finding["level"], finding["variable"]) == ("warning", variable)
    assert f"`{right}`" in finding["help"]


def test_settings_of_the_project_itself_or_of_things_not_in_use_are_left_alone(scratch):
    config = """
        title = "Orders"
        api_base_url = "https://shop.internal"
        my.own = 1
        my.workers = 2
        alerts.channel = "data"
        load.favourite = 1
        sources.region = "eu"
        sources.crm.page_size = 1
        sources.shop.colour = "red"
        destination.redshift.anything = 1
        destination.postgres2.destination_type = "duckdb"
        destination.postgres.capabilities.a = 1
        orders.runtime.request_timeout = 1
        destination.region = "eu"
        pipelines.stock.dev_mode = true
        normalize.schema.naming = "direct"
        providers.my_vault.path = "kv"
    """
    assert findings(scratch, config, {"AIRFLOW__CORE__EXECUTOR": "local", "LOAD__MINE": "1"}) == []


def test_code_that_opens_the_file_itself_may_keep_any_table_in_it(scratch):
    scratch.write(
        {"settings.py": "import tomllib\nOWN = tomllib.load(open('.dlt/config.toml', 'rb'))"}
    )
    assert findings(scratch, "log_level = 1\nshop.page_size = 1") == []


def test_a_key_that_no_pipeline_has_is_unknown_in_a_pipeline_table_too(scratch):
    scratch.write({".dlt/config.toml": "[pipeline]\nworkers = 5\n"} | loading())
    scratch.expect(["warning unknown-key: workers"])


def test_a_pipeline_table_belongs_where_the_pinned_release_looks(scratch):
    files = {".dlt/config.toml": "[pipeline]\ndataset_name = 'raw'\n"}
    scratch.write(files | loading() | {"requirements.txt": "dlt[duckdb]==1.4.0"})
    (finding,) = scratch.expect(["error ignored-setting: dataset_name"])
    assert finding["help"] == "move it to `dataset_name`"
    scratch.write(loading(more="dataset_name='shop'"))
    scratch.expect(["warning ignored-setting: dataset_name"])
