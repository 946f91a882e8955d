from tests.tools.dlt.cases import (
    FIELDS,
    LOGIN,
    MISSING,
    RESOLVES,
    URL,
    Case,
    declaring,
    each,
    loading,
)

UNKNOWN = "UnknownDestinationModule"
TYPED = "[destination.wh]\ndestination_type = '{}'\n"
WORKSPACE = {".dlt/.workspace": "", ".dlt/dev.config.toml": ""}
BUCKET = "[destination.filesystem]\nbucket_url = 'lake'\nlayout = '{table_name}/{owner}/{load_id}.{file_id}.{ext}'\n"
CASES = {
    "a layout's placeholders must be known": Case(
        ["error unresolved-variable config.toml:3"],
        loading("'filesystem'"),
        config=BUCKET,
        dlt="InvalidFilesystemLayout",
    ),
    "or added": Case(
        [],
        loading("'filesystem'"),
        config=BUCKET + "extra_placeholders.owner = 'etl'",
        dlt=RESOLVES,
    ),
    "perhaps by code": Case([], loading("dlt.destinations.filesystem(**options())"), config=BUCKET),
    "a named destination never looks in its type's section": Case(
        ["error missing-value config.toml:1", "warning ignored-setting secrets.toml:1"],
        loading("'wh'"),
        f"[destination.postgres.credentials]\n{FIELDS}",
        TYPED.format("postgres"),
        says="rename it to `[destination.wh.credentials]`",
        dlt=MISSING,
    ),
    "`type` does not count": Case(
        ["error unresolved-binding load.py:2", "warning unknown-key config.toml:2"],
        loading("'wh'"),
        config="[destination.wh]\ntype = 'duckdb'",
        says="write `destination_type` instead",
        dlt=UNKNOWN,
    ),
    "a misspelt type": Case(
        ["error invalid-value config.toml:2"],
        loading("'wh'"),
        config=TYPED.format("postgress"),
        dlt=UNKNOWN,
    ),
    "a misspelt name, even in a fresh clone": Case(
        ["error unresolved-binding load.py:2"],
        loading("'postgress'"),
        says="`postgres`?",
        dlt=UNKNOWN,
        **declaring(),
    ),
    "a name whose type may be in a secrets file out of sight": Case(
        ["error unverified-values load.py:2"],
        loading("'wh'"),
        says="DESTINATION__WH__DESTINATION_TYPE",
        **declaring(),
    ),
    "a type that a pattern declares": Case(
        ["warning not-checked load.py:2"], loading("'wh'"), **declaring("DESTINATION__*")
    ),
    "a type's name may stand for another type": Case(
        code=loading("'postgres'"),
        config="[destination.postgres]\ndestination_type = 'duckdb'",
        dlt=RESOLVES,
    ),
    "a type's name outlasts a type that is none": Case(
        config="[destination.duckdb]\ndestination_type = 'ducks'", dlt=RESOLVES
    ),
    "a type's full path has the short section": Case(
        code=loading("'dlt.destinations.postgres'"), env=LOGIN, dlt=RESOLVES
    ),
    "a stray DESTINATION_NAME renames the section": Case(
        ["error missing-value load.py:2", "warning ignored-setting load.py:2"],
        loading("'postgres'"),
        env=LOGIN | {"DESTINATION_NAME": "wh"},
        dlt=MISSING,
    ),
    "settings alone may choose the destination": Case(
        code=loading("None"),
        config="[pipelines.orders]\ndestination_type = 'postgres'\ndestination_name = 'wh'",
        env={"DESTINATION__WH__CREDENTIALS": URL},
        dlt=RESOLVES,
    ),
    "no destination at all": Case(
        ["error missing-value load.py:2"], loading("None"), dlt="PipelineConfigMissing"
    ),
    "settings may name the pipeline, and so its prefix": Case(
        code="dlt.pipeline(destination='postgres').run([])",
        config="pipeline_name = 'orders'",
        env={"ORDERS__CREDENTIALS": URL},
        dlt=RESOLVES,
    ),
    "a pipeline is otherwise named after its script": Case(
        code="dlt.pipeline(destination='postgres').run([])", env={"DLT_LOAD__CREDENTIALS": URL}
    ),
    "full_refresh switched off replaces dev_mode": Case(
        code=loading(more="full_refresh=False"), env={"DEV_MODE": "1"}
    ),
    "a layout without the dataset's name": Case(
        ["error invalid-value config.toml:1"],
        config="dataset_name_layout = 'raw'",
        dlt="ConfigurationValueError",
    ),
    "staging needs its bucket": Case(
        ["error missing-value load.py:2"],
        loading("'redshift'", "staging='filesystem'"),
        env={"CREDENTIALS": URL},
    ),
    "Athena always stages": Case(
        ["error missing-value load.py:2"], loading("'athena'"), says="FILESYSTEM__BUCKET_URL"
    ),
    "a database cannot stage": Case(
        ["error invalid-value load.py:2"],
        loading(more="staging='duckdb'"),
        dlt="DestinationNoStagingMode",
    ),
    "a plugin's fields are unknown, but its placeholders are not": Case(
        ["warning not-checked load.py:2", "error placeholder-value config.toml:2"],
        loading("'iceberg'"),
        config="[destination.iceberg.filesystem]\nbucket_url = '<configure me>'",
    ),
    "a default address is nobody's choice": Case(code=loading("'weaviate'")),
    "a chosen local address": Case(
        ["warning local-resource secrets.toml:2"],
        loading("'weaviate'"),
        "[credentials]\nurl = 'http://localhost:80'",
    ),
    "DuckDB in memory": Case(
        ["error local-resource load.py:2"], loading("dlt.destinations.duckdb(':memory:')")
    ),
    "a workspace keeps relative paths apart": Case(
        code=loading("dlt.destinations.duckdb('a.db')"), files=WORKSPACE
    ),
    "but not absolute ones": Case(
        ["warning shared-with-dev load.py:2"],
        loading("dlt.destinations.duckdb('/data/a.db')"),
        files=WORKSPACE,
    ),
    "without code, what is configured is judged": Case(
        ["error missing-value secrets.toml:1", "error not-production-mode config.toml:2"],
        None,
        "[destination.postgres.credentials]\nhost = 'db.internal'",
        "[pipelines.orders]\ndev_mode = true\n[destination.unused]\nbatch_size = 1",
    ),
    "without code, nothing is demanded": Case(code=None, config=TYPED.format("postgres")),
    "without code, variables configure a destination too": Case(
        ["error insecure-transport config.toml:1"],
        None,
        env={"DESTINATION__POSTGRES__CREDENTIALS": f"{URL}?sslmode=disable"},
    ),
}


@each(CASES)
def test_a_pipeline_finds_its_destination_as_in_dlt(case, scratch):
    case.check(scratch)
