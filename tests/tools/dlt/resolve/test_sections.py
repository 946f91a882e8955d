from tests.tools.dlt.cases import NOT_COERCED, NOT_SECRET, Case, each

CASES = {
    "a switch that dlt cannot convert": Case(
        ["error invalid-value load.py:2"],
        env={"LOAD__RAISE_ON_FAILED_JOBS": "off"},
        dlt=NOT_COERCED,
    ),
    "a writer's setting in a variable": Case(
        ["error invalid-value load.py:2"],
        env={"DATA_WRITER__BUFFER_MAX_ITEMS": "lots"},
        dlt=NOT_COERCED,
    ),
    "a step's own writer": Case(
        config="[normalize.data_writer]\nfile_max_items = '500'",
        shows={"normalize.data_writer.file_max_items": 500},
    ),
    "a bare key sets every step": Case(
        config="workers = 3",
        shows={"extract.workers": 3, "normalize.workers": 3, "load.workers": 3},
    ),
    "a workspace has a runtime of its own": Case(
        config="[runtime]\nlog_level = 'DEBUG'\n[workspace.runtime]\nlog_level = 'INFO'",
        files={".dlt/.workspace": ""},
        shows={"runtime.log_level": "INFO"},
    ),
    "a secret setting in the config file": Case(
        ["error secret-in-config config.toml:2"],
        config="[runtime]\nslack_incoming_hook = 'off'",
        dlt=NOT_SECRET,
    ),
    "endless retries": Case(
        ["error weak-policy config.toml:2"], config="[load]\nraise_on_max_retries = 0"
    ),
}


@each(CASES)
def test_dlts_own_sections_are_resolved_and_checked(case, scratch):
    case.check(scratch)
