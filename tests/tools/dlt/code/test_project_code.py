import pytest

from tests.projects import dlt
from tests.tools.dlt.samples import LOGIN, script, wording

LOAD = "dlt.pipeline('orders', destination='postgres').run([])"
CREATED = "orders = dlt.pipeline('orders', destination='postgres')"
NO_LOGIN = ["error missing-value: destination='postgres'"]
COMPONENT = """
    type: dagster_dlt.DltLoadCollectionComponent
    attributes:
      loads:
        - source: .load.rows
          pipeline: {}
"""
CHOICE = f"""
import sys
if sys.argv[1] == 'orders': {LOAD}
dlt.pipeline('other', destination=dlt.destinations.mssql(login())).run([])
"""


def workflow(command):
    job = f"""
        on: {{schedule: [{{cron: '0 4 * * *'}}]}}
        jobs:
          load:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: pip install wheels/*.whl
              - run: {command}
    """
    return {".github/workflows/daily.yml": job}


def test_a_script_that_only_imports_a_pipeline_is_read(scratch):
    scratch.write(dlt() | script(f"def load_all(): {LOAD}\nif __name__ == '__main__': pass"))
    scratch.write(
        {"jobs/__init__.py": "from load import load_all as go", "job.py": "import jobs\njobs.go()"}
    )
    scratch.expect(NO_LOGIN, "--live")


def test_tests_are_not_pipeline_code(scratch):
    scratch.write(dlt() | {"tests/test_load.py": f"import dlt\n{LOAD}"}).expect([], "--live")


def test_a_folder_called_dlt_does_not_hide_the_library(scratch):
    files = {"dlt/__init__.py": "", "dlt/pipeline.py": f"import dlt\n{LOAD}"}
    scratch.write(dlt() | files).expect(NO_LOGIN, "--live")


@pytest.mark.parametrize("wrong", ["def (:", "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> main"])
@pytest.mark.parametrize("runs", [{}, workflow("python load.py")])
def test_a_script_with_a_syntax_error_fails(scratch, wrong, runs):
    scratch.write(dlt() | script(f"{LOAD}\n{wrong}") | runs)
    assert "error parse-error load.py:3" in scratch.found()


@pytest.mark.parametrize("remains", ["import dlt; f(", '"""Loads the'])
def test_a_started_script_that_was_cut_short_fails(scratch, remains):
    scratch.write(dlt() | {"cut.py": remains} | workflow("python load.py && python cut.py"))
    assert "error parse-error cut.py:1" in scratch.found()


def test_a_script_in_newer_syntax_is_checked(scratch):
    scratch.write(dlt() | script(f"type Rows = list\ndef load[T](): {LOAD}\nload()"))
    scratch.expect(NO_LOGIN, "--live")


@pytest.mark.parametrize("name", [".load.orders", "load.orders"])
def test_a_dagster_component_runs_the_pipeline_that_it_names(scratch, name):
    scratch.write(dlt() | script(f"rows = []\n{CREATED}")).expect([], "--live")
    scratch.write({"defs.yaml": COMPONENT.format(name)}).expect(NO_LOGIN, "--live")


def test_a_dagster_component_must_name_something_that_exists(scratch):
    scratch.write(
        dlt() | script(f"rows = []\n{CREATED}") | {"defs.yaml": COMPONENT.format(".load.order")}
    )
    findings = scratch.expect(["error unresolved-binding: .load.order"], "--live")
    assert "`orders`" in wording(findings)


def test_dlt_assets_runs_its_pipeline(scratch):
    assets = (
        "from dagster_dlt import dlt_assets\n@dlt_assets(dlt_pipeline=orders)\ndef assets(): pass"
    )
    scratch.write(dlt() | script(f"{CREATED}\n{assets}")).expect(NO_LOGIN, "--live")


def test_airflow_may_supply_the_login_of_a_pipeline_that_a_dag_imports(scratch):
    dag = "from airflow.decorators import task\nfrom load import main\ntask(main)()"
    scratch.write(dlt() | script(f"def main(): {LOAD}") | {"dags/orders.py": dag})
    scratch.expect(["warning not-checked: destination='postgres'"], "--live")


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("orders", ["error missing-value: python load.py"]),
        ("other", []),
        ("${{ vars.JOB }}", ["warning not-checked: destination='postgres'"]),
    ],
)
def test_the_arguments_of_a_run_decide_what_it_needs(scratch, argument, expected):
    scratch.write(dlt() | script(CHOICE) | workflow(f"python load.py {argument}")).expect(expected)


def test_a_script_that_the_user_names_may_get_any_arguments(scratch):
    scratch.write(dlt() | script(CHOICE))
    scratch.expect(["warning not-checked: destination='postgres'"], "--live", "load.py")
    scratch.expect([], "--live", "load.py", env=LOGIN)
