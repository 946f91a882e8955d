"""The runs that a Python script starts as processes of their own."""

import pytest

from prodgate.deployments.facts import Obstacle
from tests.deployments.finding import obstacles, runs, script


def driver(code):
    return script("python jobs/all.py") | {"jobs/all.py": code, "jobs/near.py": ""}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("subprocess.run([sys.executable, 'load.py'])", ["load.py"]),
        ("os.system('python3 -m load')", ["load.py"]),
        ("subprocess.check_call(['python', 'near.py'], cwd=HERE)", ["jobs/near.py"]),
        ("for f in ['load.py']: subprocess.run([sys.executable, f])", ["load.py"]),
        ("from subprocess import run\nrun(['dbt', 'build'])", ["dbt"]),
        ("NEAR = HERE / 'near.py'\nsubprocess.run(['python', NEAR])", ["jobs/near.py"]),
        ("subprocess.run(['git', 'add', 'load.py'])", []),
        ("subprocess.run(['python', 'absent.py'])", []),
        ("subprocess.run(['python', 'load.py' +])", []),
        ("subprocess.run([sys.executable, str(ROOT / 'jobs' / 'near.py')])", ["jobs/near.py"]),
        ("command = [sys.executable, 'load.py']\nsubprocess.run(command)", ["load.py"]),
    ],
)
def test_a_child_process_is_a_run_that_is_not_complete(scratch, code, expected):
    parent, *children = runs(scratch, driver(code))
    assert [run.script or run.program for run in children] == expected
    assert parent.complete
    assert not any(run.complete for run in children)


def test_a_script_that_starts_itself_is_followed_once(scratch):
    assert len(runs(scratch, driver("subprocess.run(['python', 'jobs/all.py'])"))) == 2


def test_a_computed_script_is_reported(scratch):
    files = driver("subprocess.run([sys.executable, chosen])")
    assert obstacles(scratch, files) == [Obstacle.COMPUTED_CHILD]


def test_a_child_that_an_option_may_turn_off_gives_only_warnings(scratch):
    found = runs(scratch, driver("import argparse\nsubprocess.run(['python', 'load.py'])"))
    assert [run.may_fail for run in found] == [False, True]
