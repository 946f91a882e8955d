"""The examples in the pages on configuration and CI do what the pages say."""

import re

import pytest
import yaml

from prodgate import schema_validation
from tests.integrations.shell import bash, load, program
from tests.manual import blocks, page
from tests.projects import CREDENTIALS, DECLARED, TOKEN, UNDECLARED, etlantic, job, within, workflow

CI, CONFIGURATION = "docs/ci.md", "docs/configuration.md"
SUPPRESSIONS = "docs/suppressions.md"


def block(name, language, word):
    (found,) = (text for text in blocks(name, language) if word in text)
    return found


@pytest.mark.parametrize("text", blocks(CONFIGURATION, "toml") + blocks(SUPPRESSIONS, "toml"))
def test_each_configuration_is_accepted(scratch, text):
    named = workflow(load=job()) | {"deploy/production.env": "", "policy/team.schema.json": "{}"}
    assert scratch.write(UNDECLARED | named | {"prodgate.toml": text}).run("validate").status != 2


def test_every_key_and_input_is_described():
    top = schema_validation.schema("prodgate")["properties"]
    tables = (
        top,
        top["profile"]["additionalProperties"]["properties"],
        top["ignore"]["items"]["properties"],
    )
    described = {
        word
        for key in re.findall(r"(?m)^\| `([\w.-]+)` \|", page(CONFIGURATION) + page(SUPPRESSIONS))
        for word in key.split(".")
    }
    assert {key for table in tables for key in table} <= described
    assert re.findall(r"(?m)^\| `([a-z-]+)` \|", page(CI)) == list(load("action.yml")["inputs"])


def test_the_comments_suppress_real_findings(scratch):
    first, second = block(SUPPRESSIONS, "text", "ignore").split("\n\n")
    secrets = {".dlt/secrets.toml": f"[destination.postgres.credentials]\n{second}"}
    scratch.write(UNDECLARED | secrets | {".dlt/config.toml": f"[runtime]\n{first}"})
    options = ("--ignore", "missing-value")
    assert len(scratch.findings(*options, "--no-suppressions")) == 2
    scratch.expect([], *options)


def test_the_team_schema_limits_workers(scratch):
    scratch.write(
        DECLARED
        | {
            "a.json": block("docs/team-schemas.md", "json", "workers"),
            "a.toml": 'schemas = ["a.json"]',
        }
    )
    (finding,) = scratch.findings(
        "--config", "a.toml", "--select", "team-policy", env={"LOAD__WORKERS": "33"}
    )
    assert "32 slots" in finding["help"]


def test_the_baseline_commands_accept_a_known_finding(scratch, programs):
    scratch.write(etlantic(plugin_allowlist={})).stage()
    process = bash(block(SUPPRESSIONS, "sh", "--baseline"), scratch.root, programs)
    assert (process.returncode, "1 in the baseline" in process.stdout) == (0, True)


def test_the_gitlab_job_fails_and_leaves_its_report(scratch, programs):
    job = yaml.safe_load(block(CI, "yaml", "codequality"))["prodgate"]
    program(programs / "pip", "true")
    scratch.write(etlantic(plugin_allowlist={})).stage()
    assert (
        bash("\n".join(job["script"]), scratch.root, programs, PRODGATE_SOURCE="./a.whl").returncode
        == 1
    )
    assert "PMPLUG401" in (scratch.root / job["artifacts"]["reports"]["codequality"]).read_text()


def test_the_deploy_step_stops_at_an_undefined_secret(scratch, programs):
    (step,) = yaml.safe_load(block(CI, "yaml", "--live"))
    program(programs / "python", "echo Loading")
    variables = {CREDENTIALS: "", TOKEN: scratch.secrets.make("api_key")}
    process = bash(step["run"], scratch.write(DECLARED).stage().root, programs, **variables)
    assert (process.returncode, "PG201" in process.stdout, "Loading" in process.stdout) == (
        1,
        True,
        False,
    )


def test_a_pull_request_cannot_switch_off_the_main_branchs_gate(scratch, programs):
    scratch.write(within("repo", etlantic() | {"prodgate.toml": ""}))
    bash(
        "git init; git add .; git commit -m Start; git update-ref refs/remotes/origin/main HEAD",
        scratch.root / "repo",
        programs,
    )
    scratch.write(
        within("repo", etlantic(plugin_allowlist={}) | {"prodgate.toml": 'fail-on = "never"'})
    )
    process = bash("git add .\n" + block(CI, "sh", "origin/main"), scratch.root / "repo", programs)
    assert (process.returncode, "PMPLUG401" in process.stdout) == (1, True)
