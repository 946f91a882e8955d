import contextlib
import json

import pytest

from prodgate.workspace import Snapshot, View, dependency_format, packages

LOCK = '[[package]]\nname = "etlantic"\nversion = "0.48.0"\n\n[[package]]\nname = "etlantic-s3"\nversion = "0.48.1"\n'
LOCKED = {"etlantic": "0.48.0", "etlantic-s3": "0.48.1"}
PROJECT = '[project]\ndependencies = ["etlantic>=0.40"]\n'


def found(scratch, files, root=""):
    with contextlib.closing(Snapshot(str(scratch.write(files).root), View.LIVE)) as repository:
        return packages(repository, root, "etlantic")


def required(scratch, files, root=""):
    return {one.name for one in found(scratch, files, root).requirements if not one.optional}


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("etlantic==0.48.0", "0.48.0"),
        ("ETLantic [polars, sql] == 0.48.0  # core", "0.48.0"),
        ("etlantic (==0.48.0) ; python_version >= '3.11'", "0.48.0"),
        ("etlantic==0.48.0 \\\r\n    --hash=sha256:00", "0.48.0"),
        ("etlantic>=0.40,===0.48.0", "0.48.0"),
        ("\ufeffetlantic==0.48.0", "0.48.0"),
        ("etlantic==0.48.*", None),
        ("etlantic>=0.48", None),
        ("etlantic @ file:///wheels/etlantic.whl", None),
    ],
)
def test_only_an_exact_pin_gives_a_version(scratch, line, version):
    text = f"{line}\n# etlantic-s3==0.1\nflask==3.0\n-e ./etlantic-fork\n"
    assert found(scratch, {"requirements.txt": text.encode()}).versions == {"etlantic": version}


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\ndependencies = ["etlantic==0.48.0", "etlantic_s3==0.48.1"]'},
        {
            "pyproject.toml": '[tool.poetry.dependencies]\netlantic = "0.48.0"\netlantic-s3 = {version = "==0.48.1"}'
        },
        {"Pipfile": '[packages]\netlantic = "==0.48.0"\netlantic-s3 = "==0.48.1"'},
        {
            "Pipfile.lock": json.dumps(
                {"default": {n: {"version": f"=={v}"} for n, v in LOCKED.items()}}, indent=4
            )
        },
        {"uv.lock": LOCK, "requirements.txt": "etlantic==0.20.0"},
        {"poetry.lock": LOCK.replace("\n", "\r\n").encode()},
        {
            "requirements.txt": "etlantic==0.48.0\netlantic-s3==0.48.1",
            "requirements-dev.txt": "etlantic==0.20.0",
        },
        {
            "requirements.txt": "-r deps/all.txt\n-r absent.txt\n--constraint=deps/pins.txt",
            "deps/all.txt": "-r core.txt\netlantic-s3",
            "deps/core.txt": "-r all.txt\netlantic==0.48.0",
            "deps/pins.txt": "etlantic-s3==0.48.1\netlantic-kafka==0.48.0",
        },
    ],
)
def test_every_kind_of_dependency_file_is_read(scratch, files):
    assert found(scratch, files).versions == LOCKED
    assert required(scratch, files) == set(LOCKED)


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT + 'optional-dependencies.s3 = ["etlantic-s3"]', "uv.lock": LOCK},
        {
            "pyproject.toml": PROJECT
            + '[dependency-groups]\ndev = ["etlantic-s3", {include-group = "lint"}]'
        },
        {"pyproject.toml": PROJECT + '[tool.poetry.group.dev.dependencies]\netlantic-s3 = "^0.48"'},
        {
            "pyproject.toml": PROJECT
            + '[tool.poetry.dependencies]\netlantic-s3 = {version = "*", optional = true}'
        },
        {"pyproject.toml": PROJECT, "uv.lock": f'[manifest]\nmembers = ["orders", "lake"]\n{LOCK}'},
        {"pyproject.toml": PROJECT, "requirements-test.txt": "etlantic-s3"},
    ],
)
def test_extras_groups_and_other_members_packages_are_optional(scratch, files):
    assert set(found(scratch, files).versions) == set(LOCKED)
    assert required(scratch, files) == {"etlantic"}


def test_extras_are_kept(scratch):
    (requirement,) = found(
        scratch, {"Pipfile": 'packages.etlantic = {extras = ["Spark_Connect"]}'}
    ).requirements
    assert requirement.extras == ("spark-connect",)


def test_a_lock_further_up_supplies_versions_but_no_packages(scratch):
    assert found(scratch, {"uv.lock": LOCK, "job/pyproject.toml": PROJECT}, "job").versions == {
        "etlantic": "0.48.0"
    }


def test_a_project_without_its_own_list_inherits_only_what_is_required(scratch):
    files = {
        "pyproject.toml": PROJECT + 'optional-dependencies.s3 = ["etlantic-s3"]',
        "job/etlantic.toml": "",
    }
    assert [one.name for one in found(scratch, files, "job").requirements] == ["etlantic"]


def test_pins_that_differ_by_environment_settle_no_version(scratch):
    lines = 'etlantic==0.59.0; python_version>="3.11"\netlantic==0.20.0; python_version<"3.11"\n'
    assert found(scratch, {"requirements.txt": lines})[0] == {"etlantic": None}


def test_a_broken_or_unrelated_file_lists_nothing(scratch):
    assert found(scratch, {"pyproject.toml": '[project\n"etlantic"', "Pipfile": "[packages]"})[
        :2
    ] == (
        {},
        [],
    )


@pytest.mark.parametrize(
    ("name", "expected"), [("requirements-prod.in", True), ("requirements.md", False)]
)
def test_a_dependency_file_is_known_by_its_name(name, expected):
    assert bool(dependency_format(name)) is expected
