from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import (
    NOT_COERCED,
    NOT_SECRET,
    shown,
)


def test_a_switch_that_dlt_cannot_convert(scratch):
    scratch.write(dlt())
    env = {"LOAD__RAISE_ON_FAILED_JOBS": "off"}
    scratch.expect(["error invalid-value: dlt.pipeline"], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure == NOT_COERCED


def test_a_writers_setting_in_a_variable(scratch):
    scratch.write(dlt())
    env = {"DATA_WRITER__BUFFER_MAX_ITEMS": "lots"}
    scratch.expect(["error invalid-value: dlt.pipeline"], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure == NOT_COERCED


def test_a_steps_own_writer(scratch):
    scratch.write(dlt(config="[normalize.data_writer]\nfile_max_items = '500'"))
    scratch.expect([], "--live")
    values = scratch.values("--live")
    assert shown(values, "normalize.data_writer.file_max_items") == 500


def test_a_bare_key_sets_every_step(scratch):
    scratch.write(dlt(config="workers = 3"))
    scratch.expect([], "--live")
    values = scratch.values("--live")
    assert shown(values, "extract.workers") == 3
    assert shown(values, "normalize.workers") == 3
    assert shown(values, "load.workers") == 3


def test_a_workspace_has_a_runtime_of_its_own(scratch):
    scratch.write(
        dlt(config="[runtime]\nlog_level = 'DEBUG'\n[workspace.runtime]\nlog_level = 'INFO'")
        | {".dlt/.workspace": ""}
    )
    scratch.expect([], "--live", "--profile", "production")
    values = scratch.values("--live", "--profile", "production")
    assert shown(values, "runtime.log_level") == "INFO"


def test_a_secret_setting_in_the_config_file(scratch):
    scratch.write(dlt(config="[runtime]\nslack_incoming_hook = 'off'"))
    scratch.expect(["error secret-in-config: slack_incoming_hook"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == NOT_SECRET


def test_endless_retries(scratch):
    scratch.write(dlt(config="[load]\nraise_on_max_retries = 0"))
    scratch.expect(["error weak-policy: raise_on_max_retries"], "--live")
