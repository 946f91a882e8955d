"""The workflow that `init` writes, and the pins of every workflow that we publish."""

import json
import re

import pytest
import yaml

from tests.deployments.test_manifests import CHART, LOGIN, PROJECT, rendered
from tests.integrations.shell import ECHO, bash, program
from tests.manual import page
from tests.projects import etlantic, within


@pytest.fixture
def workflow(scratch):
    scratch.write(etlantic(plugin_allowlist={})).run("init")
    return (scratch.stage().root / ".github/workflows/prodgate.yml").read_text()


@pytest.fixture
def steps(workflow):
    return yaml.safe_load(workflow)["jobs"]["validate"]["steps"][2:]


@pytest.mark.parametrize(
    "source", ["./vendor/prodgate 1.whl", "git+https://example.invalid/prodgate@v1"]
)
def test_the_named_source_is_installed(scratch, steps, programs, source):
    program(programs / "pip", ECHO)
    assert steps[0]["env"] == {"PRODGATE_SOURCE": "${{ vars.PRODGATE_SOURCE }}"}
    assert (
        bash(steps[0]["run"], scratch.root, programs, PRODGATE_SOURCE=source).stdout
        == f"install\n--\n{source}\n"
    )


@pytest.mark.parametrize("source", ["", "prodgate", "prodgate==1"])
def test_without_a_source_the_job_fails_and_installs_nothing(scratch, steps, programs, source):
    program(programs / "pip", ECHO)
    process = bash(steps[0]["run"], scratch.root, programs, PRODGATE_SOURCE=source)
    (line,) = process.stdout.splitlines()
    assert (
        process.returncode,
        line.startswith("::error::Set the repository variable PRODGATE_SOURCE"),
    ) == (1, True)


def test_findings_fail_the_job_and_are_uploaded(scratch, steps, programs):
    _, validate, upload = steps
    assert bash(validate["run"], scratch.root, programs).returncode == 1
    (run,) = json.loads((scratch.root / upload["with"]["sarif_file"]).read_text())["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["PMPLUG401"]
    assert "!cancelled()" in upload["if"]
    assert "continue-on-error" not in validate


def test_its_pins_are_not_taken_for_secrets_when_it_is_an_env_file(scratch, workflow):
    scratch.expect([], "--env-file", ".github/workflows/prodgate.yml", "--select", "inline-secret")


def test_each_action_is_pinned_to_one_commit_everywhere(workflow):
    files = ["action.yml", ".github/workflows/ci.yml", "docs/ci.md"]
    text = workflow + "".join(map(page, files))
    used = set(re.findall(r"uses: (?!OWNER/)(.*)", text))
    assert all(re.fullmatch(r"[\w/-]+@[0-9a-f]{40} # v[\d.]+", action) for action in used)
    assert len(used) == len({action.partition("@")[0] for action in used}) == 3


@pytest.mark.parametrize(("env", "status"), [(LOGIN, 0), ("[]", 1)])
def test_the_jobs_of_a_chart_are_rendered_and_checked(scratch, programs, env, status):
    said = scratch.write(PROJECT | CHART).stage().run("init").stdout
    assert "helm template chart -f chart/values-prod.yaml | prodgate validate" in said
    workflow = (scratch.stage().root / ".github/workflows/prodgate.yml").read_text()
    script = yaml.safe_load(workflow)["jobs"]["validate"]["steps"][3]["run"]
    program(programs / "helm", f"cat <<'END'\n{rendered(env)}END")
    assert bash(script, scratch.root, programs, RUNNER_TEMP=str(programs)).returncode == status


def test_a_charts_folder_never_becomes_code(scratch):
    scratch.write(PROJECT | within("${{ secrets.A }}", CHART)).stage().run("init")
    assert "secrets.A" not in (scratch.root / ".github/workflows/prodgate.yml").read_text()
