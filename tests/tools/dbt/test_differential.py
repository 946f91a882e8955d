import os

import pytest

from tests.tools.dbt import differential, differential_names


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
