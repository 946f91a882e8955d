from tests.tools.dlt.cases import MISSING, URL, Case, each, loading

WORKERS = "load.workers"
CASES = {
    "a variable beats a file": Case(
        config="[load]\nworkers = 2", env={"LOAD__WORKERS": "3"}, shows={WORKERS: 3}
    ),
    "a bare variable beats a section": Case(
        config="[load]\nworkers = 2", env={"WORKERS": "3"}, shows={WORKERS: 3}
    ),
    "secrets beat config": Case(
        secrets="workers = 4", config="[load]\nworkers = 2", shows={WORKERS: 4}
    ),
    "a prefixed key beats a variable, which is worth a warning": Case(
        ["warning ignored-setting load.py:2"],
        config="[orders.load]\nworkers = 2",
        env={"LOAD__WORKERS": "3"},
        says="`LOAD__WORKERS` has no effect: .dlt/config.toml:2 outranks it",
        shows={WORKERS: 2},
    ),
    "an outranked bare variable may serve another program": Case(
        code=loading(more="dataset_name='shop'"), env={"DATASET_NAME": "other"}
    ),
    "another pipeline's prefix does not apply": Case(
        config="[stock.load]\nworkers = 2", shows={WORKERS: 20}
    ),
    "a pipeline with a computed name may have any prefix": Case(
        code="import sys\ndlt.pipeline(sys.argv[1], destination='postgres').run([])",
        env={"ORDERS__DESTINATION__POSTGRES__CREDENTIALS": URL},
    ),
    "one of several pipelines has settings of its own in variables": Case(
        ["error weak-policy load.py:2"],
        loading() + "dlt.pipeline('stock', destination='duckdb').run([])",
        env={"STOCK__LOAD__RAISE_ON_FAILED_JOBS": "no"},
    ),
    "a hyphen stays in a variable's name": Case(
        ["error missing-value config.toml:1", "warning ignored-setting load.py:2"],
        loading("'my-wh'"),
        config="[destination.my-wh]\ndestination_type = 'postgres'",
        env={"DESTINATION__MY_WH__CREDENTIALS": URL},
        says="rename it to `DESTINATION__MY-WH__CREDENTIALS`",
        dlt=MISSING,
    ),
    "a variable in lower case is not found": Case(
        ["error missing-value load.py:2", "warning ignored-setting load.py:2"],
        loading("'postgres'"),
        env={"destination__postgres__credentials": URL},
        dlt=MISSING,
    ),
}


@each(CASES)
def test_a_value_is_found_where_dlt_finds_it(case, scratch):
    case.check(scratch)
