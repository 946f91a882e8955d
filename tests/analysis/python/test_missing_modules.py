"""A module of the project that a run imports and does not get."""

import pytest

from tests.tools.workflows import scheduled_job

PIPELINE = """
import dlt
dlt.pipeline("shop", destination="postgres").run([{"id": 1}], table_name="orders")
"""
SERVICE = """
services:
  load:
    build: .
    environment:
      DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE_URL}
"""


def image(code="import helpers", steps=""):
    dockerfile = [
        "FROM python:3.12-slim",
        "WORKDIR /app",
        "COPY requirements.txt load.py ./",
        "RUN pip install -r requirements.txt",
        steps,
        "CMD python load.py",
    ]
    return {
        "Dockerfile": "\n".join(dockerfile),
        "compose.prod.yml": SERVICE,
        "requirements.txt": "dlt[postgres]\n",
        "load.py": code + PIPELINE,
        "helpers.py": "import shop\n",
        "shop/__init__.py": "",
        "shop/orders.py": "",
    }


def job(earlier=""):
    command = "DESTINATION__POSTGRES__CREDENTIALS=${{ secrets.URL }} python load.py"
    return scheduled_job(f"{earlier}\n{command}") | {
        ".gitignore": "lib/\n",
        "requirements.txt": "dlt[postgres]\nmatplotlib\n",
        "load.py": "from lib.util import clean" + PIPELINE,
        "lib/util.py": "def clean(): ...\n",
    }


def errors(scratch, files):
    report = scratch.write(files).stage().findings()
    return [one["rule"] for one in report if one["level"] == "error"]


@pytest.mark.parametrize(
    ("code", "steps", "path"),
    [
        ("import helpers", "", "helpers.py"),
        ("from helpers import *", "", "helpers.py"),
        ("import shop.orders", "", "shop/orders.py"),
        ("from shop import orders", "", "shop/__init__.py"),
        ("from shop import orders", "COPY shop/__init__.py shop/", "shop/orders.py"),
    ],
)
def test_image_lacks_module(scratch, code, steps, path):
    scratch.write(image(code, steps)).stage()
    (finding,) = scratch.expect([f"error unresolved-binding: {code}"])
    assert f"`{path}`" in finding["message"]


def test_relative_import_of_module_in_dockerignore(scratch):
    files = {".dockerignore": "shop/orders.py", "shop/__init__.py": "from . import orders"}
    scratch.write(image(steps="COPY . .") | files).stage()
    scratch.expect(["error unresolved-binding: from . import orders"])


def test_checkout_lacks_ignored_module(scratch):
    scratch.write(job()).stage()
    (finding,) = scratch.expect(["error unresolved-binding: from lib.util"])
    assert "git ignores" in finding["message"]


def test_step_that_may_fail_gives_warning(scratch):
    files = job()
    workflow = ".github/workflows/daily.yml"
    files[workflow] = files[workflow].replace("load.py", "load.py || true")
    scratch.write(files).stage().expect(["warning unresolved-binding: from lib.util"])


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    import helpers\nexcept ImportError:\n    pass",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import helpers",
        "import random\nif random.random():\n    import helpers",
        "def unused():\n    import helpers",
    ],
)
def test_uncertain_import(scratch, code):
    assert errors(scratch, image(code)) == []


@pytest.mark.parametrize(
    ("steps", "files"),
    [
        ("COPY . .", {}),
        ("COPY shop/orders.py shop/", {}),
        ("COPY sh* shop/", {}),
        ("COPY live shop", {"live/__init__.py": ""}),
        ("COPY live.py shop.py", {"live.py": ""}),
        ("COPY live /opt/code\nENV PYTHONPATH=/opt/code", {"live/shop.py": ""}),
        ("COPY generated/ .", {}),
        ("ADD code.tar.gz .", {"code.tar.gz": ""}),
        ("COPY --from=acme/code /code .", {}),
        ("RUN touch shop.py", {}),
        ("RUN protoc --python_out=. shop.proto", {}),
        ("COPY make.py .\nRUN python make.py", {"make.py": ""}),
        ("RUN pip install dist/code-1.0-py3-none-any.whl", {}),
        ("RUN --mount=type=bind,target=/src pip install /src", {"pyproject.toml": "[project]"}),
        ("", {"requirements.txt": "dlt[postgres]\nacme-shop\n"}),
        ("", {"requirements.txt": "dlt[postgres]\ncode @ file:///code\n"}),
        ("", {"compose.prod.yml": SERVICE + "    volumes: ['./shop:/app/shop']\n"}),
        ("", {"compose.prod.yml": SERVICE + "    volumes: ['code:/app/shop']\n"}),
    ],
)
def test_image_may_get_module(scratch, steps, files):
    assert errors(scratch, image("import shop", steps) | files) == []


@pytest.mark.parametrize(
    "earlier",
    ["python make.py", "python -c 'print()'", "echo 'clean = 1' > lib/util.py", "pip install ."],
)
def test_job_may_generate_module(scratch, earlier):
    assert errors(scratch, job(earlier) | {"make.py": "", "pyproject.toml": "[project]"}) == []


def test_script_may_generate_module(scratch):
    files = job()
    files["load.py"] = 'import subprocess\nsubprocess.run(["protoc"])\n' + files["load.py"]
    assert errors(scratch, files) == []


def test_volume_of_logs_holds_no_module(scratch):
    files = {"compose.prod.yml": SERVICE + "    volumes: ['logs:/app/logs']\n"}
    assert errors(scratch, image("import shop") | files) == ["unresolved-binding"]


def workspace(needs, command="uv run --package ingest load", function="main"):
    files = scheduled_job(f"DESTINATION__POSTGRES__CREDENTIALS=${{{{ secrets.URL }}}} {command}")
    (path,) = files
    return {
        path: files[path].replace("pip install -r requirements.txt", "pip install uv"),
        "pyproject.toml": (
            "[tool.uv.workspace]\nmembers = ['packages/*']\n"
            "[tool.uv.sources]\ncommon = {workspace = true}\ningest = {workspace = true}\n"
        ),
        "packages/common/pyproject.toml": "[project]\nname = 'common'\ndependencies = ['pandas']",
        "packages/common/src/common/__init__.py": "import pandas\n",
        "packages/ingest/pyproject.toml": (
            f"[project]\nname = 'ingest'\ndependencies = ['dlt[postgres]', {needs}]\n"
            f"[project.scripts]\nload = 'ingest:{function}'\n"
        ),
        "packages/ingest/src/ingest/__init__.py": (
            "import common\ndef main():" + PIPELINE.replace("\n", "\n    ")
        ),
    }


def test_member_that_is_not_installed(scratch):
    (finding,) = scratch.write(workspace("")).stage().expect(["error missing-dependency: dlt"])
    assert finding["help"] == "add `common` to packages/ingest/pyproject.toml"


@pytest.mark.parametrize(
    ("needs", "command"),
    [
        ("'common'", "uv run --package ingest load"),
        ("", "uv run --all-packages load"),
        ("'pandas'", "PYTHONPATH=packages/common/src uv run --package ingest load"),
    ],
)
def test_member_that_can_be_imported(scratch, needs, command):
    assert errors(scratch, workspace(needs, command)) == []


def test_importing_member_is_told_to_list_a_package(scratch):
    files = workspace("'common'")
    files["packages/common/src/common/__init__.py"] = "import dagster_dlt\n"
    (finding,) = scratch.write(files).stage().findings()
    assert finding["help"] == "add `dagster-dlt` to packages/common/pyproject.toml"


def test_console_script_lacks_its_function(scratch):
    scratch.write(workspace("'common'", function="cli")).stage()
    finding, _ = scratch.expect(["error unresolved-binding: uv run", "warning not-checked: import"])
    assert finding["message"] == "this command calls `cli`, which `ingest` does not define"


@pytest.mark.parametrize("code", ["from os import *", "def __getattr__(name): ...", "cli = main"])
def test_console_script_may_have_its_function(scratch, code):
    files = workspace("'common'", function="cli")
    files["packages/ingest/src/ingest/__init__.py"] += f"\n{code}\n"
    assert "unresolved-binding" not in errors(scratch, files)
