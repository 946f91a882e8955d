"""Options, resources and schedules that the real libraries refuse."""

import pytest

from tests.tools.workflows import scheduled_job

LOAD = 'dlt.pipeline("shop", destination="postgres").run({})'


def job(scratch, code, arguments=""):
    command = "DESTINATION__POSTGRES__CREDENTIALS=${{ secrets.URL }} python load.py " + arguments
    files = {"requirements.txt": "dlt[postgres]\nclick\ntyper\n", "load.py": "import dlt\n" + code}
    return scratch.write(scheduled_job(command) | files).stage()


def unbound(scratch):
    return [one["message"] for one in scratch.findings() if one["rule"] == "unresolved-binding"]


@pytest.mark.parametrize(
    ("decorators", "arguments", "is_refused"),
    [
        ("command()\n@click.option('--name')", "--table x", True),
        ("command()\n@click.option('--name')", "--table=x", True),
        ("command()\n@click.option('--table')", "--table --x", False),
        ("command()\n@click.option('--all / --table')", "--table", False),
        ("command()\n@click.option(input())", "--table x", False),
        ("command()\n@click.password_option('--table')", "--table x", False),
        ("command(context_settings={'ignore_unknown_options': True})", "--table x", False),
        ("command()", "--help", False),
    ],
)
def test_click_option(scratch, decorators, arguments, is_refused):
    code = f"import click\n@click.{decorators}\ndef main(**given):\n    {LOAD.format([])}\nmain()"
    expected = ["option `--table` is not defined"] * is_refused
    assert unbound(job(scratch, code, arguments)) == expected


@pytest.mark.parametrize(
    ("parameter", "is_refused"),
    [
        ("name: str = ''", True),
        ("name: str = typer.Option('', '--name')", True),
        ("table: str = ''", False),
        ("name: Annotated[str, typer.Option('--table')] = ''", False),
        ("name: TableOption = ''", False),
    ],
)
def test_typer_option(scratch, parameter, is_refused):
    code = f"import typer\ndef main({parameter}):\n    {LOAD.format([])}\ntyper.run(main)"
    expected = ["option `--table` is not defined"] * is_refused
    assert unbound(job(scratch, code, "--table x")) == expected


@pytest.mark.parametrize(
    ("returned", "change", "is_refused"),
    [
        ("orders", "", True),
        ("orders(), orders.with_name('old')", "", True),
        ("[orders]", "", True),
        ("orders.with_name('order')", "", False),
        ("orders().with_name('order')", "", False),
        ("[orders.with_name(name) for name in input()]", "", False),
        ("orders", "source.resources.add(other)", False),
        ("orders", "extend(source)", False),
    ],
)
def test_selected_resource(scratch, returned, change, is_refused):
    code = (
        "@dlt.resource\ndef orders():\n    yield {}\n"
        f"@dlt.source\ndef shop():\n    return {returned}\n"
        f"source = shop()\n{change}\n" + LOAD.format("source.with_resources('order')")
    )
    assert unbound(job(scratch, code)) == ["resource `order` is not defined"] * is_refused


def test_flag_is_blamed_for_a_refresh(scratch):
    load = LOAD.format("[], refresh='drop_sources' if full else None")
    code = "import click\n@click.command()\n@click.option('--full', is_flag=True)\n"
    job(scratch, f"{code}def main(full):\n    {load}\nmain()", "--full")
    (finding,) = scratch.expect(["error not-production-mode: python load.py --full"])
    assert finding["help"] == "delete `--full` from this command"


DAG = (
    "from airflow import DAG\nfrom airflow.decorators import task\n"
    "@task\ndef load():\n    LOAD\nwith DAG('shop', schedule='CRON'):\n    load()\n"
)
DEFINITIONS = (
    "import dagster as dg\n@dg.asset\ndef load():\n    LOAD\n"
    "daily = dg.ScheduleDefinition(target='*', cron_schedule='CRON')\n"
    "defs = dg.Definitions(assets=[load], schedules=[daily])\n"
)


@pytest.mark.parametrize(("path", "code"), [("dags/shop.py", DAG), ("definitions.py", DEFINITIONS)])
@pytest.mark.parametrize(
    ("cron", "advice"),
    [
        ("0 1,24 * * *", ["keep its hour at 23 or below"]),
        ("0 6 * *", ["give it five fields"]),
        ("*/90 0-23 31 12 7", []),
        ("@daily", []),
    ],
)
def test_cron_expression(scratch, path, code, cron, advice):
    code = "import dlt\n" + code.replace("LOAD", LOAD.format([])).replace("CRON", cron)
    files = {path: code, "pyproject.toml": "[tool.dagster]\nmodule_name = 'definitions'\n"}
    findings = scratch.write(files).stage().findings()
    assert [one["help"] for one in findings if one["rule"] == "invalid-value"] == advice
