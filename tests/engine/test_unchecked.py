"""A production that was not checked does not pass, and the closing counts are right."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.projects import CLEAN, CREDENTIALS, DECLARATION, UNDECLARED, dlt, etlantic, within
from tests.scratch import BARE_ENV

DEVELOPMENT = etlantic("development")
SCRIPT_IN_DEV_MODE = 'import dlt\ndlt.pipeline("a", destination="bigquery", dev_mode=True)\n'


def test_a_project_that_never_had_production_is_not_said_to_pass(scratch):
    scratch.write(DEVELOPMENT).stage().git("commit", "-qm", "Start")
    status, stdout, _ = scratch.run("validate")
    assert status == 0
    assert "Passed" not in stdout
    assert "production was not checked" in stdout.splitlines()[-1]


@pytest.mark.parametrize("view", [[], ["--committed"]])
@pytest.mark.parametrize("committed", [False, True])
def test_a_change_that_deletes_the_last_production_profile_fails(scratch, view, committed):
    scratch.write(CLEAN | DEVELOPMENT).stage().git("commit", "-qm", "Start")
    scratch.git("rm", "-q", "profiles/production.json")
    if committed:
        scratch.git("commit", "-qm", "Delete")
    (finding,) = scratch.expect(["error not-checked: development.json"], *view)
    assert "deletes `production`" in finding["message"]


def test_the_change_after_such_a_deletion_is_only_warned(scratch):
    scratch.write(CLEAN | DEVELOPMENT).stage().git("commit", "-qm", "Start")
    scratch.git("rm", "-q", "profiles/production.json")
    scratch.git("commit", "-qm", "Delete")
    scratch.write({"notes.md": "Next."}).stage()
    scratch.expect(["warning not-checked: development.json"], "--committed")


def test_a_fault_of_the_last_commit_does_not_stop_the_commit_that_mends_it(scratch):
    scratch.write(DEVELOPMENT | {"prodgate.toml": "nonsense"}).stage().git("commit", "-qm", "Start")
    scratch.write({"prodgate.toml": ""}).stage()
    scratch.expect(["warning not-checked: development.json"], "--committed")


@pytest.mark.parametrize("config", [{"prodgate.toml": ""}, {"pyproject.toml": "[tool.prodgate]"}])
def test_a_configuration_whose_project_is_gone_fails(scratch, config):
    scratch.write(within("a", CLEAN) | within("b", config | {"notes.md": ""})).stage()
    scratch.expect([f"error not-checked: b/{next(iter(config))}"])


@pytest.mark.parametrize(
    "files",
    [
        {"b/prodgate.toml": "", "prodgate.toml": 'exclude = ["b"]'},
        {"b/prodgate.toml": 'exclude = ["old"]'} | within("b/old", CLEAN),
        {"b/prodgate.toml": "# prodgate: ignore[not-checked] for --config only\n"},
        {"tests/sample/prodgate.toml": ""},
    ],
)
def test_such_a_configuration_can_be_meant(scratch, files):
    scratch.write(within("a", CLEAN) | files).stage().expect([])


@pytest.mark.parametrize("path", ["test_results_pipeline.py", "jobs/testing/load.py", "bin/load"])
def test_a_file_that_may_run_in_production_is_checked_whatever_its_name(scratch, path):
    scratch.write(dlt() | {path: "#!/usr/bin/env python\n" + SCRIPT_IN_DEV_MODE}).stage()
    scratch.expect([f"error not-production-mode: {path}"])


def as_an_ordinary_user():
    """The start of a command that may not read everything, even if root runs the tests."""
    if sys.platform == "win32" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("No folder can be closed here.")
    if os.geteuid() != 0:
        return []
    rights = "-dac_override,-dac_read_search"
    return ["setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}"]


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(("config", "status"), [("", 2), ('exclude = ["jobs"]', 0)])
def test_a_folder_that_cannot_be_opened_is_named(scratch, in_git, config, status):
    command = [*as_an_ordinary_user(), sys.executable, "-m", "prodgate", "validate", "--live"]
    scratch.write(dlt() | {"jobs/load.py": SCRIPT_IN_DEV_MODE, "prodgate.toml": config})
    if in_git:
        scratch.stage()
    (scratch.root / "jobs").chmod(0)
    done = subprocess.run(command, cwd=scratch.root, env=BARE_ENV, capture_output=True, text=True)
    (scratch.root / "jobs").chmod(0o755)
    assert done.returncode == status
    assert ("cannot open the folder jobs" in done.stderr) == bool(status)


def test_a_variable_that_several_projects_need_is_one_value_taken_on_trust(scratch):
    scratch.write(
        within("a", UNDECLARED) | within("b", UNDECLARED) | {"prodgate.toml": DECLARATION}
    )
    assert scratch.json("validate")["summary"]["trusted"] == 2


def test_a_declared_value_counts_although_it_is_optional(scratch):
    provides = [CREDENTIALS, "LOAD__WORKERS", "RUNTIME__LOG_LEVEL", "NOTHING_READS_THIS"]
    config = {"prodgate.toml": f"[profile.production]\nprovides = {provides}"}
    scratch.write(dlt(destination="postgres") | config)
    assert scratch.json("validate")["summary"]["trusted"] == 3


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_a_number_must_be_finite(scratch, number):
    scratch.write(etlantic(timeout_seconds=number)).expect(["error invalid-value: timeout_seconds"])
