"""Each repository points at files beside it. Python's audit hook says if one was touched."""

import json
import os
import sys

import pytest

from tests.robustness.projects import DLT, ETLANTIC, SAYN
from tests.scratch import Scratch

OUTSIDE = {
    "a.json": "{}",
    "a.yml": "a: 1",
    "a.yaml": "a: 1",
    "config.toml": "",
    "a.env": "A=1",
    "a.py": "",
    "a.sql": "",
}
PLUS = "profiles: {prod: {}}\n"
WITH_SCHEMA = DLT | {"prodgate.toml": 'schemas = ["team.json"]'}
SQL_TASK = SAYN | {"tasks/a.yaml": "tasks: {a: {type: sql, file_name: a.sql}}"}
# `OUT` stands for each way to name the folder outside.
PATHS = {
    "an include": {"dlt.yml": f"{PLUS}sources: !include OUT/a.yml"},
    "a profile": {"etlantic.toml": '[profiles]\nproduction = "OUT/a.json"'},
    "a task's file": SAYN | {"tasks/a.yaml": "tasks: {a: {type: sql, file_name: ../OUT/a.sql}}"},
    "a Jinja include": SQL_TASK | {"sql/a.sql": "{% include 'OUT/a.sql' %}"},
    "an env file": DLT | {"prodgate.toml": '[profile.production]\nenv-files = ["OUT/a.env"]'},
    "a schema": DLT | {"prodgate.toml": 'schemas = ["OUT/a.json"]'},
    "a target": ETLANTIC | {"prodgate.toml": '[profile.production]\ntargets = ["OUT/a.py:A"]'},
    "a $ref": WITH_SCHEMA | {"team.json": json.dumps({"$ref": "OUT/a.json"})},
    "a $ref by URL": WITH_SCHEMA | {"team.json": json.dumps({"$ref": "file://OUT/a.json"})},
    "a $ref from an $id": WITH_SCHEMA
    | {"team.json": json.dumps({"$id": "OUT/team.json", "$ref": "a.json"})},
}
LINKS = {
    ".dlt": ({}, ""),
    ".dlt/config.toml": ({}, "config.toml"),
    "profiles": ({"etlantic.toml": ""}, ""),
    "profiles/production.json": ({}, "a.json"),
    "tasks": (SAYN, ""),
    "sql": (SQL_TASK, ""),
    "settings.yaml": (SAYN, "a.yaml"),
    "prodgate.toml": (DLT, "config.toml"),
    "team.json": (WITH_SCHEMA, "a.json"),
}
VIEWS = [[], ["--committed"], ["--live"]]
_watchers = []


def _audit(event, arguments):
    if (
        _watchers
        and event in ("open", "os.scandir", "os.listdir")
        and isinstance(arguments[0], str | os.PathLike)
    ):
        _watchers[-1].append(os.path.realpath(arguments[0]))


sys.addaudithook(_audit)


@pytest.fixture
def inside(scratch):
    """A repository beside the folder `outside`. The test fails if anything there is touched."""
    outside = Scratch(scratch.root / "outside").write(OUTSIDE).root
    (scratch.root / "inside").mkdir()
    _watchers.append([])
    yield Scratch(scratch.root / "inside")
    touched = _watchers.pop()
    assert touched
    assert [path for path in touched if path.startswith(str(outside))] == []


@pytest.mark.parametrize("way", ["../outside", "{beside}/outside", "link"])
@pytest.mark.parametrize("files", PATHS.values(), ids=PATHS)
def test_a_path_in_a_file_does_not_lead_outside_and_does_not_pass(inside, files, way):
    inside.write(
        {
            name: text.replace("OUT", way.format(beside=inside.root.parent))
            for name, text in files.items()
        }
    )
    (inside.root / "link").symlink_to("../outside")
    inside.stage()
    for view in VIEWS[:2]:
        assert inside.run("validate", "--fail-on", "warning", *view).status != 0


@pytest.mark.parametrize("link", LINKS)
def test_a_link_to_the_outside_is_named_as_the_cause(inside, link):
    files, target = LINKS[link]
    (inside.write(files).root / link).parent.mkdir(exist_ok=True)
    (inside.root / link).symlink_to(inside.root.parent / "outside" / target)
    runs = [inside.run("validate", *view) for view in VIEWS]
    runs += [inside.stage().run("validate", *view) for view in VIEWS]
    for run in runs:
        assert run.status != 0
        assert "leaves the repository" in " ".join((run.stdout + run.stderr).split())


def test_the_dlt_project_passes_when_nothing_leads_outside(inside):
    inside.write(DLT).stage().expect([])


def test_other_links_to_the_outside_are_left_alone(inside):
    inside.write(DLT | {"requirements.txt": "-r ../outside/a.env\n-r data/a.env"})
    for name, target in {"data": "", ".env": "a.env", "helper.py": "a.py"}.items():
        (inside.root / name).symlink_to(f"../outside/{target}")
    assert inside.stage().run("validate").status == 0
