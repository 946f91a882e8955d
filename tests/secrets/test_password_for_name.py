"""A password that somebody has typed where the name of a variable belongs."""

import pytest

from tests.tools.dbt.projects import dbt

TARGET = "type: postgres\nhost: db\nport: 5432\nuser: u\ndbname: d\nschema: s\npassword: "


@pytest.mark.parametrize("password", ["walrus67", "Summer1322"])
@pytest.mark.parametrize("template", ["{{ env_var('NAME') }}", "{{ NAME }}"])
def test_it_is_not_printed(scratch, template, password):
    scratch.write(dbt(f'{TARGET}"{template.replace("NAME", password)}"')).stage()
    checked = scratch.run("validate", "--format", "json")
    outputs = [checked, scratch.run("validate"), scratch.run("show", "--profile", "prod")]
    assert checked.status == 1
    assert [output for output in outputs if password in output.stdout] == []


@pytest.mark.parametrize("name", ["PGPASSWORD2", "db_password_01", "password"])
def test_an_ordinary_name_is_printed(scratch, name):
    scratch.write(dbt(f"{TARGET}\"{{{{ env_var('{name}') }}}}\"")).stage()
    assert f"missing   {name}" in scratch.run("show", "--profile", "prod").stdout
