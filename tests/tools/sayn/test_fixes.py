import pytest

from tests.tools.sayn.projects import CLEAN, project_file, settings_file, sql_file, task_file

TABLE = "type: sql, file_name: orders.sql, destination: a"


@pytest.mark.parametrize(
    "files",
    [
        settings_file("parameters: {regoin: us}"),
        settings_file(supplied="{warehouse: mian, shop: second, crm: service}"),
        settings_file(supplied="{warehouse: main, shops: second, crm: service}"),
        sql_file("SELECT {{ regoin }}"),
        task_file("{type: dummy, parnets: []}"),
        sql_file("{{ prefix }}") | project_file(parameters="parameters: {prefix: null}\n"),
        task_file(f"{{{TABLE}, materialisation: table, db: 'shops'}}"),
        task_file(f"{{{TABLE}, materialization: table}}"),
    ],
)
def test_a_fix_clears_its_finding(scratch, files):
    assert scratch.write(CLEAN | files).findings()
    scratch.run("validate", "--fix", "--unsafe-fixes")
    scratch.expect([])


def test_an_empty_map_of_parameters_is_added_safely(scratch):
    env = {"SAYN_PARAMETER_region": "us"}
    assert scratch.write(CLEAN).findings(env=env)
    scratch.run("validate", "--fix", env=env)
    scratch.expect([], env=env)
