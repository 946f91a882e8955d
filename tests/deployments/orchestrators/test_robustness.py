"""Spoilt and large repositories, and those with no orchestrator."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.acceptance.loading import cases_of
from tests.deployments.finding import deployments
from tests.deployments.orchestrators.projects import DBT, image, service
from tests.deployments.orchestrators.test_airflow import WORKER, bash, dag

CASES = cases_of("orchestrators.yaml")
STAND_INS = ["None", "unknown", "[]", "{}", "1", '""', "[1, None]", "*a", "**b", "lambda: 1"]


def spoilt(text, chance):
    """The text with one of its quoted or plain values replaced."""
    values = list(re.finditer(r'"[^"\n]*"|(?<=[=(])\w+(?=[,)])|(?<=: )[^\n]+', text))
    if not values:
        return text
    value = chance.choice(values)
    return text[: value.start()] + chance.choice(STAND_INS) + text[value.end() :]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_spoilt_value_gives_a_verdict(scratch, case):
    chance = random.Random(case["id"])
    scratch.write(case["files"]).stage()
    paths = [path for path in case["files"] if Path(path).suffix in (".py", ".yaml")]
    for _ in range(2):
        scratch.write({path: spoilt(case["files"][path], chance) for path in paths})
        assert scratch.run("validate").status in (0, 1, 2)


def test_each_of_many_tasks_is_a_run(scratch):
    tasks = "\n".join(bash(f"'dbt run -t prod -s m{index}'") for index in range(300))
    assert len(deployments(scratch, DBT | WORKER | dag(tasks)).runs) == 300


def test_a_secret_that_a_task_passes_on_is_not_printed(scratch):
    worker = WORKER | service("scheduler", "{TOKEN: '<<secret:password>>'}")
    command = "f\"dbt run -t {os.environ['TOKEN']}\""
    tasks = bash(command, "cwd=DBT") + "\n"
    tasks += bash("'dbt run -t prod'", "cwd=DBT, env={'HOST': os.environ['TOKEN']}")
    assert scratch.write(DBT | worker | dag(tasks)).stage().run("validate").status == 1


def test_a_repository_with_no_orchestrator_loads_none_of_their_readers(scratch):
    scratch.write(DBT | image() | service("python load.py") | {"load.py": "import os\n"}).stage()
    code = "import sys; from prodgate import cli; cli.run(['validate']); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=scratch.root, capture_output=True, text=True, check=True
    )
    assert "deployments.containers" in done.stdout
    assert "deployments.orchestrators" not in done.stdout
