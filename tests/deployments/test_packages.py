"""What is installed before a run starts."""

import shutil

import pytest

from prodgate.model import Unknown
from tests.deployments.finding import only_run, runs, script
from tests.deployments.real_installers import compare

FILES = dict.fromkeys(("Pipfile", "requirements.txt", "jobs/requirements.txt"), "")
FILES["pyproject.toml"] = """
project = {name = "shop", optional-dependencies = {db = []}}
dependency-groups = {etl = [], a = [], b = []}
"""


def installed(run):
    found = []
    for install in run.installs:
        found += [node.value for node in install.requirements]
        found += [f"file:{path}" for path in install.files]
        chosen = [*install.selection.extras, *install.selection.groups]
        chosen += ["dev"][: install.selection.default_groups]
        found += [f"project:{folder}{chosen}" for folder in install.projects]
    if run.doubts.about(Unknown.PACKAGES):
        found.append("unseen")
    return found


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pip install -U 'dlt[postgres]>=1' pandas", ["dlt[postgres]>=1", "pandas"]),
        ("python -m pip install -c pins.txt -r requirements.txt", ["file:requirements.txt"]),
        ("cd jobs; pip3 install -rrequirements.txt; cd ..", ["file:jobs/requirements.txt"]),
        ("uv pip sync requirements.txt", ["file:requirements.txt"]),
        ("uv pip install --system -r pyproject.toml --extra db", ["project:['db']"]),
        ("pip install -e '.[db,s3]'", ["project:['db', 's3']"]),
        ("uv sync --group etl", ["project:['etl', 'dev']"]),
        ("cd jobs; uv sync --no-default-groups --all-extras; cd ..", ["project:['*']"]),
        ("uv add pandas", ["pandas", "project:['dev']"]),
        ("poetry install -E db --with a,b", ["project:['db', 'a', 'b', 'dev']"]),
        ("pipenv install", ["project:[]"]),
        ("pipenv install --dev pandas", ["project:['dev']", "pandas"]),
        ("uv tool install dbt-core --with dbt-duckdb", ["dbt-core", "dbt-duckdb"]),
        ("./make-list; pip install -r absent.txt", ["unseen"]),
        ("pip-sync", ["unseen"]),
        ("python -m piptools sync", ["unseen"]),
        ("uv export > requirements.txt; pip install -r requirements.txt", ["project:['dev']"]),
        ("pip install git+https://example.com/x.git", ["unseen"]),
        ("pip install x-1.0.whl", ["unseen"]),
        ("pip install ${{ vars.PACKAGES }}", ["unseen"]),
        ("pip install --novel dlt", ["dlt", "unseen"]),
        ("pip install dlt; pip uninstall -y dlt", ["dlt", "unseen"]),
        ("nix profile install x", ["unseen"]),
        ("npm install", []),
        ("pip install --dry-run dlt", []),
        ("conda install pandas", ["unseen"]),
        ("sudo apt-get install -y python3-pandas", ["unseen"]),
        ("sudo apt-get install -y libpq-dev python3-pip", []),
        ("curl https://example.com/install | sh", ["unseen"]),
    ],
)
def test_an_install_is_recorded(scratch, command, expected):
    # With a changed `PATH`, the run gets the packages of every environment.
    files = script(f"{command}\nPATH=bin:$PATH python load.py") | FILES
    assert installed(only_run(scratch, files)) == expected


def test_a_launcher_adds_its_own_packages(scratch):
    files = script("uv run --no-project --with 'dlt[a,b]>=1,<2,pandas' load.py") | FILES
    assert installed(only_run(scratch, files)) == ["dlt[a,b]>=1,<2", "pandas"]


def test_a_later_install_does_not_count(scratch):
    assert installed(only_run(scratch, script("python load.py; pip install dlt"))) == []


def test_a_list_of_packages_that_does_not_exist_is_reported(scratch):
    found = runs(scratch, script("pip install -r absent.txt; python load.py"))
    assert [run.missing_script for run in found] == ["absent.txt", None]


def test_installing_prodgate_hides_no_other_package(scratch):
    text = 'pip install -- "$PRODGATE_SOURCE"; prodgate validate; python load.py'
    run = only_run(scratch, script(text, job="env:\n  PRODGATE_SOURCE: ${{ vars.SOURCE }}"))
    assert installed(run) == []


def test_setup_py_installs_and_is_no_run(scratch):
    run = only_run(scratch, script("python setup.py install; python load.py") | {"setup.py": ""})
    assert installed(run) == ["unseen"]


@pytest.mark.parametrize(
    "command",
    [
        "poetry export -f requirements.txt -o made.txt",
        "poetry -C jobs export --output=made.txt",
        "pdm export --prod -o made.txt",
        "pipenv requirements > made.txt",
        "uv export --output-file made.txt",
        "uv export -qo made.txt",
        "uv pip compile pyproject.toml -o made.txt",
        "uvx poetry export -o made.txt",
        "pip-compile -o made.txt",
        "python -m piptools compile made.in",
        "python load.py",
    ],
)
def test_a_generated_list_of_packages_is_not_missing(scratch, command):
    found = runs(scratch, script(f"{command}\npip install -r made.txt\npython load.py") | FILES)
    assert {run.missing_script for run in found} == {None}
    assert installed(found[-1])[-1].startswith(("unseen", "project"))


def test_a_generated_list_replaces_only_the_file_that_it_names(scratch):
    text = "uv export -o requirements.txt; pip install -r requirements.txt -r absent.txt -r -"
    found = runs(scratch, script(f"{text}; python load.py") | FILES)
    assert [run.missing_script for run in found] == ["absent.txt", None]
    assert installed(found[-1]) == ["project:['dev']", "unseen"]


@pytest.mark.parametrize(
    ("program", "count"), [("uv", 20), ("pip", 1), ("poetry", 2), ("pipenv", 1)]
)
def test_a_script_gets_the_packages_that_the_real_installer_gives_it(tmp_path, program, count):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    verdicts = [compare(program, seed, tmp_path / str(seed)) for seed in range(count)]
    assert set(verdicts) <= {"same", "doubt", "refused"}
    assert verdicts.count("same") >= count / 2


def test_a_script_that_installs_its_own_packages_hides_them(scratch):
    code = 'import subprocess, sys\nsubprocess.run([sys.executable, "-m", "pip", "install", "dlt"])'
    assert installed(runs(scratch, script("python load.py") | {"load.py": code})[0]) == ["unseen"]
