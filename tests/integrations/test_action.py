"""The action's scripts, run as GitHub runs a `shell: bash` step."""

import json
import re
from pathlib import Path

import pytest

from tests.integrations.shell import ECHO, bash, load, program
from tests.projects import etlantic

ACTION = load("action.yml")
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
DEFAULTS = {name: about.get("default", "") for name, about in ACTION["inputs"].items()}


@pytest.fixture
def step(scratch, programs):
    """Runs a step, and gives its process and outputs."""

    def run(name, inputs=(), **variables):
        context = {f"inputs.{key}": value for key, value in (DEFAULTS | dict(inputs)).items()} | {
            "steps.install.outputs.folder": str(programs.parent),
            "steps.install.outputs.libraries": str(programs.parent / "lib"),
            "steps.python.outputs.python-path": str(programs / "python"),
        }
        env = {key: context[value.strip("${} ")] for key, value in STEPS[name]["env"].items()}
        outputs = programs.parent / "outputs"
        outputs.write_text("")
        process = bash(
            STEPS[name]["run"],
            scratch.root,
            programs,
            GITHUB_OUTPUT=str(outputs),
            **env,
            **variables,
        )
        return process, dict(line.split("=", 1) for line in outputs.read_text().splitlines())

    return run


def test_no_script_has_an_expression_and_every_input_is_used():
    assert not [step for step in STEPS.values() if "${{" in step.get("run", "")]
    assert set(re.findall(r"inputs\.([\w-]+)", json.dumps(STEPS))) == DEFAULTS.keys()


def test_prodgate_is_installed_from_the_actions_own_folder(step, programs):
    program(programs / "python", 'mkdir "$4/bin" && cp "$(dirname "$0")/pip" "$4/bin"')
    program(programs / "pip", ECHO)
    process, outputs = step(
        "install", RUNNER_TEMP=str(programs.parent), GITHUB_ACTION_PATH="/the action"
    )
    arguments = [line for line in process.stdout.splitlines() if not line.startswith("--")]
    assert (process.returncode, arguments) == (0, ["install", "/the action"])
    assert Path(outputs["folder"]).parent == programs.parent


@pytest.mark.parametrize(("inherited", "rest"), [({}, ""), ({"LD_LIBRARY_PATH": "/job"}, ":/job")])
def test_python_gets_its_library_path_in_every_step(step, programs, inherited, rest):
    show_path = 'echo "$LD_LIBRARY_PATH"'
    program(programs / "prodgate", show_path)
    libraries = str(programs.parent / "lib")
    program(programs / "pip", show_path)
    program(programs / "python", f'{show_path}; mkdir "$4/bin"; cp "${{0%/*}}/pip" "$4/bin"')
    install, outputs = step("install", RUNNER_TEMP=str(programs.parent), **inherited)
    validate, _ = step("validate", **inherited)
    assert outputs["libraries"] == libraries
    assert (install.stdout + validate.stdout).splitlines() == [libraries + rest] * 3


@pytest.mark.parametrize(
    ("allowlist", "status", "found"), [({"etlantic": "==0.48.0"}, 0, []), ({}, 1, ["PMPLUG401"])]
)
def test_the_report_is_handed_to_the_upload_whether_or_not_the_step_fails(
    scratch, step, allowlist, status, found
):
    scratch.write(etlantic(plugin_allowlist=allowlist)).stage()
    process, outputs = step("validate")
    (run,) = json.loads(Path(outputs["sarif"]).read_text())["runs"]
    assert (process.returncode, [result["ruleId"] for result in run["results"]]) == (status, found)
    assert all(rule in process.stdout for rule in found)
    assert "!cancelled()" in STEPS["upload"]["if"]
    assert STEPS["upload"]["with"]["sarif_file"] == "${{ steps.validate.outputs.sarif }}"


def test_a_check_that_cannot_be_made_fails_and_uploads_nothing(scratch, step):
    scratch.stage()
    process, outputs = step("validate")
    assert (process.returncode, outputs) == (2, {})
    assert "steps.validate.outputs.sarif != ''" in STEPS["upload"]["if"]


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({}, ["--committed", "--"]),
        ({"view": "live", "suppressions": "false"}, ["--live", "--no-suppressions", "--"]),
        (
            {"view": "default", "profiles": "prod\n\n  staging \n"},
            ["--profile=prod", "--profile=staging", "--"],
        ),
        (
            {"view": "default", "targets": "data team\n--help\n*"},
            ["--", "data team", "--help", "*"],
        ),
        (
            {"view": "default", "config": '$(echo a)"; `b` \\n'},
            ['--config=$(echo a)"; `b` \\n', "--"],
        ),
    ],
)
def test_inputs_become_arguments_and_nothing_else(step, programs, inputs, expected):
    program(programs / "prodgate", ECHO)
    assert step("validate", inputs)[0].stdout.splitlines()[3:] == expected


def test_prodgate_knows_the_option_of_every_input(scratch, step):
    rule = """
        from prodgate.model import Level, rule

        check = rule("ours", Level.ERROR)(lambda profile: [])
    """
    files = {
        "a.env": "A=1",
        "a.toml": "",
        "a.json": '{"version": 1, "findings": []}',
        "ours/one.py": rule,
    }
    scratch.write(etlantic(plugin_allowlist={}) | files).stage()
    inputs = {
        "targets": ".",
        "profiles": "prod",
        "env-files": "a.env",
        "config": "a.toml",
        "baseline": "a.json",
    }
    process, _ = step(
        "validate", inputs | {"rules": "ours", "fail-on": "never", "suppressions": "false"}
    )
    assert (process.returncode, "PMPLUG401" in process.stdout) == (0, True)


@pytest.mark.parametrize("name", ["view", "suppressions", "upload"])
def test_a_mistyped_choice_fails_the_job(step, name):
    process, outputs = step("validate", {name: "no"})
    assert (process.returncode, outputs) == (2, {})
    assert process.stdout.startswith(f"::error::The input {name} must be")
