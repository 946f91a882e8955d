from tests.projects import dlt
from tests.tools.dlt.samples import (
    LOGIN,
    URL,
    loading,
    script,
)

LOAD = (
    "def {}():\n"
    "    dlt.pipeline('orders', destination='postgres').run([])\n"
    "if __name__ == '__main__':\n"
    "    {}"
)


def test_a_function_beside_a_main_block_does_not_run(scratch):
    scratch.write(dlt() | script(LOAD.format("demo", "pass")))
    scratch.expect(["error not-checked: config.toml"], "--live")


def test_a_handler_runs(scratch):
    scratch.write(dlt() | script(LOAD.format("lambda_handler", "pass")))
    scratch.expect(["error missing-value: dlt.pipeline"], "--live")


def test_a_command_of_python_fire_runs(scratch):
    scratch.write(dlt() | script(LOAD.format("load", "import fire; fire.Fire()")))
    scratch.expect(["error missing-value: dlt.pipeline"], "--live")


def test_a_console_script_runs(scratch):
    scratch.write(
        dlt()
        | script(LOAD.format("nightly", "pass"))
        | {"pyproject.toml": "project.scripts.load = 'load:nightly'"}
    )
    scratch.expect(["error missing-value: dlt.pipeline"], "--live")


def test_settings_may_lie_in_dlt_project_dir(scratch):
    scratch.write(loading("'postgres'"))
    scratch.expect(["warning not-checked: dlt.pipeline"], "--live", env={"DLT_PROJECT_DIR": "conf"})


def test_a_url_that_is_read_by_its_key_is_judged(scratch):
    scratch.write(
        dlt(secrets=f"pg.url = '{URL}?sslmode=disable'")
        | loading("dlt.destinations.postgres(dlt.secrets['pg.url'])")
    )
    scratch.expect(["error insecure-transport: pg.url"], "--live")


def test_a_connection_to_memory(scratch):
    scratch.write(
        dlt() | loading("dlt.destinations.duckdb(duckdb.connect())", above="import duckdb")
    )
    scratch.expect(["error local-resource: dlt.pipeline"], "--live")


def test_a_connection_to_a_file(scratch):
    scratch.write(
        dlt() | loading("dlt.destinations.duckdb(duckdb.connect('shop.db'))", above="import duckdb")
    )
    scratch.expect([], "--live")


def test_a_development_mode_that_is_on_unless_a_variable_says_otherwise(scratch):
    scratch.write(
        dlt()
        | loading("'postgres'", "dev_mode=os.getenv('DEV', 'true') == 'true'", above="import os")
    )
    scratch.expect(["error not-production-mode: dlt.pipeline"], "--live", env=LOGIN)


def test_a_login_that_code_computes_is_counted_as_taken_on_trust(scratch):
    scratch.write(loading("dlt.destinations.postgres(login())"))
    assert scratch.json("validate")["summary"]["trusted"] == 1
