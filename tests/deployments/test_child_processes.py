"""The runs that a Python script starts as processes of their own."""

import pytest

from prodgate.deployments.facts import Obstacle
from tests.deployments.finding import obstacles, runs, script

HEAD = """import os, shlex, subprocess, sys
from pathlib import Path
HERE = Path(__file__).parent
ROOT = HERE.parent
"""


def driver(code, command="A=1 python jobs/all.py"):
    helper = "import subprocess\ndef start(*words): subprocess.run(['python', *words])"
    files = {"jobs/all.py": HEAD + code, "jobs/near.py": "", "jobs/starting.py": helper}
    return script(command) | files


def child_of(scratch, code):
    _, child = runs(scratch, driver(code))
    return child


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("subprocess.run([sys.executable, 'load.py'])", ["load.py"]),
        ("os.system('python3 -m load')", ["load.py"]),
        ("subprocess.check_call(['python', 'near.py'], cwd=HERE)", ["jobs/near.py"]),
        ("subprocess.call(['python', 'near.py'], cwd=Path.cwd() / 'jobs')", ["jobs/near.py"]),
        ("os.chdir('jobs'); os.system('python near.py')", ["jobs/near.py"]),
        ("os.chdir(HERE); subprocess.run(['python', 'load.py'], cwd='..')", ["load.py"]),
        ("os.system(f'cd {HERE} && python near.py')", ["jobs/near.py"]),
        ("os.system('python %s/near.py' % HERE)", ["jobs/near.py"]),
        ("os.system(' '.join(['python', os.path.join('jobs', 'near.py')]))", ["jobs/near.py"]),
        ("subprocess.run(['python', Path('jobs/x').parent / 'near.py'])", ["jobs/near.py"]),
        ("for f in ['load.py']: subprocess.run([sys.executable, f])", ["load.py"]),
        ("from subprocess import run\nrun(['dbt', 'build'])", ["dbt"]),
        ("subprocess.run(shlex.split('uv run dbt build'))", ["dbt"]),
        ("subprocess.run(shlex.split(f'dbt build -s {chosen}'))", ["dbt"]),
        ("subprocess.run([sys.executable, str(ROOT / 'jobs' / 'near.py')])", ["jobs/near.py"]),
        ("from starting import start\nstart('load.py')\nstart('load.py')", ["load.py"]),
        ("subprocess.run(['git', 'add', 'load.py'])", []),
        ("subprocess.run(['python', 'absent.py'])", []),
        ("subprocess.run(['python', 'load.py' +])", []),
        ("subprocess.run(chosen)", []),
        ("# subprocess.run(['python', 'load.py'])", []),
        ("def unused(): subprocess.run(['python', 'load.py'])", []),
        ("if os.getenv('B'): subprocess.run(['python', 'load.py'])", []),
    ],
)
def test_a_child_process_is_a_run(scratch, code, expected):
    _, *children = runs(scratch, driver(code))
    assert [run.script or run.program for run in children] == expected


@pytest.mark.parametrize(
    ("before", "env", "expected", "complete"),
    [
        ("", "None", {"A": "1"}, True),
        ("os.environ['B'] = 'b'", "os.environ", {"A": "1", "B": "b"}, True),
        ("", "{'B': 'b'}", {"B": "b"}, True),
        ("", "{**os.environ, 'B': 'b' + os.environ['A']}", {"A": "1", "B": "b1"}, True),
        ("env = os.environ.copy(); env['A'] = '2'", "env", {"A": "2"}, True),
        ("", "dict(os.environ, B='b')", {"A": "1", "B": "b"}, True),
        ("", "{**os.environ, **fetch()}", {"A": "1"}, False),
        ("", "{**fetch(), **os.environ}", {"A": "1"}, False),
        ("os.environ.update(fetch())", "None", {"A": "1"}, False),
        ("", "fetch()", {"A": "1"}, False),
    ],
)
def test_a_child_gets_the_variables_that_code_passes(scratch, before, env, expected, complete):
    child = child_of(scratch, f"{before}\nsubprocess.run(['dbt', 'run'], env={env})")
    variables = {name: node.value for name, node in child.variables.items() if name in "AB"}
    assert (variables, child.complete) == (expected, complete)


def test_an_unknown_part_of_a_command_hides_only_its_own_word(scratch):
    child = child_of(scratch, "os.system(f'dbt run -s {chosen} --target ' + 'prod')")
    assert [word.text for word in child.arguments] == ["run", "-s", "", "--target", "prod"]


def test_a_child_that_may_not_start_is_not_complete(scratch):
    assert not child_of(scratch, "if ready(): os.system('dbt run')").complete


def test_a_script_that_starts_itself_is_followed_once(scratch):
    assert len(runs(scratch, driver("subprocess.run(['python', 'jobs/all.py'])"))) == 2


def test_a_computed_script_is_reported(scratch):
    files = driver("subprocess.run([sys.executable, chosen])")
    assert obstacles(scratch, files) == [Obstacle.COMPUTED_CHILD]


def test_a_child_that_an_unseen_argument_may_turn_off_gives_only_warnings(scratch):
    code = "if sys.argv[1] == 'all': subprocess.run(['python', 'load.py'])"
    found = runs(scratch, driver(code, "python jobs/all.py $(choose)"))
    assert [run.may_fail for run in found] == [False, True]


def test_a_script_is_followed_again_if_a_variable_that_it_reads_differs(scratch):
    code = "if os.getenv('B') == 'on': subprocess.run(['python', 'load.py'])"
    command = "python jobs/all.py; C=1 python jobs/all.py; B=on python jobs/all.py"
    found = runs(scratch, driver(code, command))
    assert [run.script for run in found] == ["jobs/all.py"] * 3 + ["load.py"]


@pytest.mark.parametrize("word", ["os.environ['B']", "sys.argv[1]"])
def test_each_start_of_a_script_gets_its_own_children(scratch, word):
    command = "; ".join(f"B={name} python jobs/all.py {name}" for name in ("a", "b", "b"))
    found = runs(scratch, driver(f"subprocess.run(['dbt', 'run', '-t', {word}])", command))
    assert [run.arguments[-1].text for run in found if run.program == "dbt"] == ["a", "b", "b"]


def test_in_a_large_program_only_the_nearest_modules_are_read(scratch):
    chain = {f"jobs/m{number}.py": f"import m{number + 1}" for number in range(30)}
    chain["jobs/m30.py"] = "import os\nos.system('dbt seed')"
    _, child = runs(scratch, driver("import m0\nos.system('dbt run')") | chain)
    assert child.arguments[0].text == "run"
