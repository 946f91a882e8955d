from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import (
    MISSING,
    URL,
    loading,
    script,
    shown,
    wording,
)

WORKERS = "load.workers"


def test_a_variable_beats_a_file(scratch):
    scratch.write(dlt(config="[load]\nworkers = 2"))
    env = {"LOAD__WORKERS": "3"}
    scratch.expect([], "--live", env=env)
    values = scratch.values("--live", env=env)
    assert shown(values, "load.workers") == 3


def test_a_bare_variable_beats_a_section(scratch):
    scratch.write(dlt(config="[load]\nworkers = 2"))
    env = {"WORKERS": "3"}
    scratch.expect([], "--live", env=env)
    values = scratch.values("--live", env=env)
    assert shown(values, "load.workers") == 3


def test_secrets_beat_config(scratch):
    scratch.write(dlt(config="[load]\nworkers = 2", secrets="workers = 4"))
    scratch.expect([], "--live")
    values = scratch.values("--live")
    assert shown(values, "load.workers") == 4


def test_a_prefixed_key_beats_a_variable_which_is_worth_a_warning(scratch):
    scratch.write(dlt(config="[orders.load]\nworkers = 2"))
    env = {"LOAD__WORKERS": "3"}
    findings = scratch.expect(["warning ignored-setting: dlt.pipeline"], "--live", env=env)
    assert "`LOAD__WORKERS` has no effect: .dlt/config.toml:2 outranks it" in wording(findings)
    values = scratch.values("--live", env=env)
    assert shown(values, "load.workers") == 2


def test_an_outranked_bare_variable_may_serve_another_program(scratch):
    scratch.write(dlt() | loading(more="dataset_name='shop'"))
    scratch.expect([], "--live", env={"DATASET_NAME": "other"})


def test_another_pipelines_prefix_does_not_apply(scratch):
    scratch.write(dlt(config="[stock.load]\nworkers = 2"))
    scratch.expect([], "--live")
    values = scratch.values("--live")
    assert shown(values, "load.workers") == 20


def test_a_pipeline_with_a_computed_name_may_have_any_prefix(scratch):
    scratch.write(
        dlt() | script("import sys\ndlt.pipeline(sys.argv[1], destination='postgres').run([])")
    )
    scratch.expect([], "--live", env={"ORDERS__DESTINATION__POSTGRES__CREDENTIALS": URL})


def test_one_of_several_pipelines_has_settings_of_its_own_in_variables(scratch):
    scratch.write(dlt() | loading(above="dlt.pipeline('stock', destination='duckdb').run([])"))
    scratch.expect(
        ["error weak-policy: dlt.pipeline"],
        "--live",
        env={"STOCK__LOAD__RAISE_ON_FAILED_JOBS": "no"},
    )


def test_a_hyphen_stays_in_a_variables_name(scratch):
    scratch.write(
        dlt(config="[destination.my-wh]\ndestination_type = 'postgres'") | loading("'my-wh'")
    )
    env = {"DESTINATION__MY_WH__CREDENTIALS": URL}
    findings = scratch.expect(
        ["error missing-value: [destination.my-wh]", "warning ignored-setting: dlt.pipeline"],
        "--live",
        env=env,
    )
    assert "rename it to `DESTINATION__MY-WH__CREDENTIALS`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", env).failure == MISSING


def test_a_variable_in_lower_case_is_not_found(scratch):
    scratch.write(dlt() | loading("'postgres'"))
    env = {"destination__postgres__credentials": URL}
    scratch.expect(
        ["warning ignored-setting: dlt.pipeline", "error missing-value: dlt.pipeline"],
        "--live",
        env=env,
    )
    assert run_with_dlt(scratch, "load.py", env).failure == MISSING
