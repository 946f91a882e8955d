"""A run that starts outside the virtual environment that has its packages."""

import pytest

from prodgate.deployments.facts import Cause
from tests.deployments.finding import causes, runs, script, workflow

FILES = {"pyproject.toml": '[project]\nname = "a"', "Pipfile": "", "requirements.txt": ""}
ACTIVATE = "source .venv/bin/activate"
INSTALL = f"python -m venv .venv && {ACTIVATE} && pip install -r requirements.txt"
START = "python load.py"


def is_reported(scratch, files):
    run = runs(scratch, FILES | files)[-1]
    return bool({Cause.UNUSED_ENVIRONMENT, Cause.OTHER_ENVIRONMENT} & {*causes(run)})


def steps(*commands):
    return "\n".join(f"- run: {command}" for command in commands)


@pytest.mark.parametrize(
    "commands",
    [
        ("pip install uv && uv sync", START),
        ("pipx install poetry && poetry install", START),
        ("pipenv install", "dbt run"),
        ("uv venv; uv pip install -r requirements.txt", START),
        (INSTALL, START),
    ],
)
def test_a_bare_command_lacks_the_packages_of_an_environment(scratch, commands):
    assert is_reported(scratch, workflow(steps(*commands)))


@pytest.mark.parametrize(
    "commands",
    [
        ("uv sync", "uv run load.py"),
        ("uv sync", f"{ACTIVATE} && {START}"),
        ("uv sync", f"if [ -d .venv ]; then {ACTIVATE}; fi; {START}"),
        ("uv sync", ".venv/bin/python load.py"),
        ("uv sync", f"PATH=.venv/bin:$PATH {START}"),
        ("uv sync", "echo .venv/bin >> $GITHUB_PATH", START),
        ("uv sync", "pip install dlt", START),
        ("UV_PROJECT_ENVIRONMENT=/usr/local uv sync", START),
        ("UV_SYSTEM_PYTHON=1 uv pip install dlt", START),
        ("uv pip install --system dlt", START),
        ("poetry install", f"poetry run {START}"),
        ("poetry install", f"source $(poetry env info --path)/bin/activate; {START}"),
        ("poetry install", f"eval $(poetry env activate); {START}"),
        ("poetry config virtualenvs.create false", "poetry install", START),
        ("POETRY_VIRTUALENVS_CREATE=false poetry install", START),
        ("pipenv install --system", START),
        (f"{INSTALL}; echo PATH=$PATH >> $GITHUB_ENV", START),
        (f"{ACTIVATE}; deactivate; pip install dlt", START),
    ],
)
def test_a_command_that_may_get_the_packages_is_not_reported(scratch, commands):
    assert not is_reported(scratch, workflow(steps(*commands)))


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("astral-sh/setup-uv@v6", True),
        ("astral-sh/setup-uv@v6\n  with: {activate-environment: true}", False),
        ("astral-sh/setup-uv@v5\n  with: {python-version: '3.12'}", False),
        ("snok/install-poetry@v1\n  with: {virtualenvs-create: false}", False),
        ("someone/unknown@v1", False),
    ],
)
def test_an_action_may_choose_the_environment(scratch, action, expected):
    files = workflow(f"- uses: {action}\n{steps('poetry install', START)}")
    assert is_reported(scratch, files) is expected


def test_poetry_may_be_told_in_a_file_to_make_no_environment(scratch):
    files = script(f"poetry install; {START}") | {"poetry.toml": "[virtualenvs]\ncreate = false"}
    assert not is_reported(scratch, files)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", True),
        ("ENV PATH=/.venv/bin:$PATH", False),
        ('SHELL ["uv", "run", "sh", "-c"]', False),
        ("COPY pyproject.toml /root/.config/uv/uv.toml", False),
    ],
)
def test_an_image_must_put_its_environment_on_the_path(scratch, line, expected):
    files = {
        "Dockerfile": f"FROM astral/uv\nCOPY . .\nRUN uv sync\n{line}\nCMD {START}\n",
        "compose.yaml": "services:\n  load:\n    build: .\n",
    }
    assert is_reported(scratch, files) is expected


@pytest.mark.parametrize(("ending", "level"), [("", "error"), (" || true", "warning")])
def test_the_finding_is_at_the_command(scratch, ending, level):
    files = {
        ".dlt/config.toml": "",
        "pyproject.toml": '[project]\nname = "a"\ndependencies = ["dlt[postgres]"]\n',
        "load.py": 'import dlt\n\ndlt.pipeline("orders", destination="postgres").run([])\n',
    }
    job = "env:\n  DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}"
    scratch.write(files | script(f"uv sync\n{START}{ending}", job=job))
    scratch.expect([f"{level} missing-dependency: {START}"])


@pytest.mark.parametrize(("target", "expected"), [("/app", True), ("/usr/local", False)])
def test_a_copied_environment_stays_one_in_its_old_place(scratch, target, expected):
    first = "FROM astral/uv AS first\nWORKDIR /app\nCOPY . .\nRUN uv sync\n"
    second = f"FROM python\nCOPY . .\nCOPY --from=first /app {target}\nCMD {START}\n"
    files = {"Dockerfile": first + second, "compose.yaml": "services:\n  load:\n    build: .\n"}
    assert is_reported(scratch, files) is expected
