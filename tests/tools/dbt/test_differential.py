import os

import pytest

from tests.tools.dbt import differential, differential_names
from tests.tools.dbt.projects import DUCKDB, dbt, profiles, without_profiles, workflow


@pytest.mark.skipif(differential.INTERPRETER_VARIABLE not in os.environ, reason="no dbt is named")
def test_random_projects_give_the_values_or_the_failure_that_dbt_gives(tmp_path):
    python = os.path.abspath(os.environ[differential.INTERPRETER_VARIABLE])
    outcomes, disagreements = differential.run(python, range(100), tmp_path)
    assert disagreements == []
    assert min(outcomes["same values"], outcomes["both stop"]) > 20


@pytest.mark.skipif(differential.INTERPRETER_VARIABLE not in os.environ, reason="no dbt is named")
def test_random_selections_and_names_are_judged_as_dbt_judges_them(tmp_path):
    python = os.path.abspath(os.environ[differential.INTERPRETER_VARIABLE])
    outcomes, disagreements = differential_names.run(python, range(0, 80, 8), tmp_path)
    assert disagreements == []
    assert outcomes["selection: same set"] > 50


@pytest.fixture(scope="module")
def real_dbt(tmp_path_factory):
    if differential.INTERPRETER_VARIABLE not in os.environ:
        pytest.skip("no dbt is named")
    python = os.path.abspath(os.environ[differential.INTERPRETER_VARIABLE])
    real = differential_names.RealDbt(python, tmp_path_factory.mktemp("home"))
    with real.process:
        yield real


def configured(text):
    return dbt(project=f"models: {text}")


def command(text):
    return dbt() | workflow(f"dbt {text}")


FIX = None
VIEW, TABLE = "view in main", "table in main"
NO_PROFILES = without_profiles()
UNINDENTED = dbt() | {"profiles.yml": "shop:\n target: prod\n outputs:\n  prod:\n  type: duckdb"}


@pytest.mark.parametrize(
    ("files", "help", "followed", "before", "after"),
    [
        (configured("{+materialised: table}"), "`+materialized`", FIX, VIEW, TABLE),
        (configured("{+dataset: a}"), "`+schema`", FIX, VIEW, "view in main_a"),
        (configured("{old: {+materialized: table}}"), "write `shop`", FIX, VIEW, TABLE),
        (configured("{shop: {order: {+materialized: table}}}"), "`orders`", FIX, VIEW, TABLE),
        (configured("{shop: {gone: {+materialized: table}}}"), "delete it", dbt(), VIEW, VIEW),
        (
            configured("{+materialized: view, +materialized: table}"),
            "delete the first",
            configured("{+materialized: table}"),
            TABLE,
            TABLE,
        ),
        (dbt(project="model-path: [models]"), "`model-paths`", FIX, None, VIEW),
        (dbt(project="colour: red"), "delete it", dbt(), None, VIEW),
        (dbt(f"{DUCKDB}\ndatabase: other"), "delete `database`", dbt(), None, VIEW),
        (dbt(f"{DUCKDB}\nshema: a"), "`schema`", FIX, VIEW, "view in a"),
        (dbt(f"{DUCKDB}\ncolour: red"), "delete it", dbt(), VIEW, VIEW),
        (dbt(f"{DUCKDB}\nthreads: '2'"), "without quotes", FIX, None, VIEW),
        (dbt(f"{DUCKDB}\nthreads: \"{{{{ env_var('N', '2') }}}}\""), "`| int`", FIX, None, VIEW),
        (dbt("type: DuckDB\npath: a.duckdb"), "`duckdb`", FIX, None, VIEW),
        (dbt() | {"profiles.yml": profiles("prdo")}, "`prod`", FIX, None, VIEW),
        (
            dbt(sql="{{ config(alias=var('nam')) }}", project="vars: {name: a}")
            | workflow("dbt compile"),
            "`name`",
            FIX,
            None,
            VIEW,
        ),
        (NO_PROFILES, "add the file", dbt(), None, VIEW),
        (UNINDENTED, "indent its fields", dbt(), None, VIEW),
        (
            command("--profiles-dir . run"),
            "move it after",
            command("run --profiles-dir ."),
            None,
            VIEW,
        ),
        (command("test --full-refresh"), "delete it", command("test"), None, VIEW),
        (command("run --fail-fast true"), "delete the argument", command("run -x"), None, VIEW),
        (command("run -s @orders+"), "delete the `+`", command("run -s @orders"), None, VIEW),
    ],
)
def test_dbt_does_what_the_advice_promises(real_dbt, scratch, files, help, followed, before, after):
    def orders():
        """How dbt would build the model. None if it stops."""
        refusal, nodes = real_dbt.refusal(scratch, differential_names.command_in(scratch))
        if refusal is None:
            return nodes["orders"]
        return None

    findings = scratch.write(workflow("dbt run") | files).findings()
    (finding,) = [one for one in findings if help in one["help"]]
    assert orders() == before
    assert before is not None or any(one["level"] == "error" for one in findings)
    if followed is FIX:
        assert finding["fix"]
        scratch.run("validate", "--fix", "--unsafe-fixes")
    else:
        scratch.write(followed)
    assert orders() == after
    assert scratch.findings() == []
