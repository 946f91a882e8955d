"""What every tool has in common behaves the same for each of them."""

import pytest

from tests.tools.etlantic.projects import ORDERS, project
from tests.tools.workflows import scheduled_job

SECRET = "${{ secrets.LOGIN }}"
DBT_PROFILES = """
    shop:
      target: dev
      outputs:
        dev: {type: duckdb, path: dev.duckdb}
        prod: {type: duckdb, path: "{{ env_var('SHOP_DATABASE') }}"}
"""
DLT_SCRIPT = """
    import argparse
    import dlt
    import shared

    parser = argparse.ArgumentParser()
    parser.add_argument("-d", "--destination", default="duckdb")
    dlt.pipeline("orders", destination=parser.parse_args().destination).run([])
"""
SAYN_GROUPS = "required_credentials: [warehouse]\ngroups:\n  core: {type: python, module: tasks}\n"
SAYN_TASKS = "from sayn import task\nfrom . import shared\n@task()\ndef orders(context): ...\n"

# For each tool: its files, its package, its command, and the variable that production needs.
TOOLS = {
    "dbt": (
        {
            "dbt_project.yml": "name: shop\nprofile: shop\n",
            "models/orders.sql": "select 1",
            "profiles.yml": DBT_PROFILES,
        },
        "dbt-duckdb\ndbt-core",
        "dbt build -xtprod",
        "SHOP_DATABASE",
    ),
    "dlt": (
        {".dlt/config.toml": "", "load.py": DLT_SCRIPT, "shared.py": ""},
        "dlt[postgres]",
        "python load.py -dpostgres",
        "DESTINATION__POSTGRES__CREDENTIALS",
    ),
    "etlantic": (
        project(
            code=f"import shared\n{ORDERS}",
            secrets={"sink": {"provider": "env", "name": "shop", "key": "password"}},
            files={"shared.py": ""},
        ),
        "etlantic",
        "etlantic --ephemeral run pipeline.py:Orders -pproduction",
        "SHOP_PASSWORD",
    ),
    "sayn": (
        {
            "project.yaml": SAYN_GROUPS,
            "python/__init__.py": "",
            "python/tasks.py": SAYN_TASKS,
            "python/shared.py": "",
        },
        "sayn",
        "sayn run -dtorders",
        "SAYN_CREDENTIAL_warehouse",
    ),
}


MISSING = dict.fromkeys(TOOLS, "missing-value") | {"sayn": "unresolved-binding"}


def write(scratch, tool, *, pin="", variable=None, more=None):
    files, package, command, needed = TOOLS[tool]
    job = scheduled_job(f"{variable or needed}={SECRET} {command}")
    return scratch.write(files | job | {"requirements.txt": package + pin} | (more or {})).stage()


@pytest.mark.parametrize("tool", TOOLS)
def test_grouped_and_glued_options_select_production(scratch, tool):
    write(scratch, tool).expect([])
    (finding,) = write(scratch, tool, variable="UNRELATED").findings()
    assert finding["rule"] == MISSING[tool]


@pytest.mark.parametrize(
    ("tool", "pin"),
    [
        ("dbt", ">=1.9.4,<1.9.8"),
        ("dlt", ">=1.12.7,<1.12.9"),
        ("etlantic", ">0.52.3,<=0.52.4"),
        ("sayn", "~=0.6.10"),
    ],
)
def test_a_range_inside_one_minor_release_is_that_release(scratch, tool, pin):
    write(scratch, tool, pin=pin).expect([])
    (finding,) = write(scratch, tool, pin=pin, variable="UNRELATED").findings()
    assert finding["level"] == "error"


@pytest.mark.parametrize(
    ("tool", "pin"),
    [("dbt", "==0.21.1"), ("dlt", "<0.4"), ("etlantic", "==0.9.0"), ("sayn", "~=0.5.10")],
)
def test_an_earlier_release_is_a_doubt_at_its_pin(scratch, tool, pin):
    findings = write(scratch, tool, pin=pin, variable="UNRELATED").findings()
    assert {finding["level"] for finding in findings} == {"warning"}
    assert ("not-checked", "requirements.txt") in [(one["rule"], one["file"]) for one in findings]
    assert "not certain, as prodgate knows only" in scratch.run("validate").stdout


@pytest.mark.parametrize(
    ("tool", "pin"),
    [("dbt", "==1.99.0"), ("dlt", ">=1.99"), ("etlantic", "==0.99.0"), ("sayn", "==0.7.0")],
)
def test_a_later_minor_release_does_not_switch_the_gate_off(scratch, tool, pin):
    write(scratch, tool, pin=pin, variable="UNRELATED")
    scratch.expect(["warning not-checked: requirements.txt", f"error {MISSING[tool]}"])


@pytest.mark.parametrize("tool", TOOLS)
def test_a_misspelt_variable_is_one_finding_that_names_it(scratch, tool):
    needed = TOOLS[tool][3]
    misspelt = needed[:-3] + needed[-2:]
    (finding,) = write(scratch, tool, variable=misspelt).expect(
        [f"error {MISSING[tool]}: {misspelt}"]
    )
    assert "rename" in finding["help"]


@pytest.mark.parametrize(
    ("tool", "path"),
    [("dlt", "shared.py"), ("etlantic", "shared.py"), ("sayn", "python/shared.py")],
)
def test_only_python_that_is_reached_needs_its_variables(scratch, tool, path):
    write(scratch, tool, more={path: "import os\ndef old():\n    os.environ['REGION']"}).expect([])
    (finding,) = write(scratch, tool, more={path: "import os\nos.environ['REGION']"}).findings()
    assert (finding["level"], finding["rule"]) == ("error", "missing-value")
    assert "REGION" in finding["message"]
