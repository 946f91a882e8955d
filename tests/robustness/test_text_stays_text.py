"""Keys, values and file names reach terminals and CI logs. None may act there."""

import json
import os
import re

import pytest

from tests.robustness.projects import DEV_MODE, DLT, PROFILE, SAYN

PAYLOADS = [
    "\x1b[2J\x9b2J\x07\u202e",
    "x\n::stop-commands::x\r::stop-commands::x",
    "##[stop-commands]x ##vso[x]",
]
# A runner reads one command from a line, so `##[` does nothing within an annotation of ours.
ACTS = re.compile(
    r"(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|^\s*::stop|^(?!::error |::warning ).*##(?:vso)?\["
)
COMMANDS = [
    *(["validate", "--format", form] for form in ("text", "json", "sarif", "github", "gitlab")),
    *(["show", "--format", form] for form in ("text", "json")),
    ["diff", "production", "development"],
    ["init"],
]
# `TEXT` stands for the payload: as it is in a file's name, and as a quoted string in its content.
PROJECTS = {
    "a key": {"profiles/production.json": PROFILE.replace('"name"', 'TEXT: 1, "name"')},
    "a value": {
        "profiles/production.json": PROFILE.replace('"name"', '"assets": {TEXT: TEXT}, "name"')
    },
    "a profile's file": {"profiles/TEXT.json": PROFILE.replace("strict", "other")},
    "a folder": {"TEXT/.dlt/config.toml": DEV_MODE},
    "a dlt key": {
        ".dlt/config.toml": "[pipelines.TEXT]\ndev_mode = true\n[destination.TEXT]\nTEXT = TEXT"
    },
    "a script": DLT
    | {"load.py": "import dlt\ndlt.secrets[TEXT]\ndlt.pipeline(TEXT, destination=TEXT).run([])"},
    "a SAYN credential": {"project.yaml": "required_credentials: [TEXT]"},
    "a SAYN profile": SAYN
    | {"settings.yaml": "profiles: {TEXT: {credentials: {warehouse: TEXT}}}\ncredentials: {}"},
    "a workflow's job": DLT
    | {
        "load.py": "import dlt\ndlt.pipeline('p', destination='postgres').run([])",
        ".github/workflows/TEXT.yml": "on: push\njobs: {TEXT: {steps: [run: python load.py]}}",
    },
    "a dbt target": {
        "dbt_project.yml": "name: a\nprofile: a",
        "profiles.yml": "a: {target: TEXT, outputs: {prod: {type: TEXT, TEXT: 1}}}",
    },
    "the configuration": DLT | {"prodgate.toml": "TEXT = 1"},
    "an env file's name": DLT | {"prodgate.toml": "[profile.production]\nenv-files = [TEXT]"},
}


@pytest.mark.parametrize("payload", PAYLOADS, ids=["escapes", "commands", "older commands"])
@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_nothing_that_is_printed_acts_on_a_terminal_or_a_ci_runner(scratch, files, payload):
    quoted = json.dumps(payload)
    scratch.write(
        {
            name.replace("TEXT", payload): text.replace("TEXT", quoted)
            for name, text in files.items()
        }
    )
    runs = {" ".join(command): scratch.run(*command) for command in COMMANDS}
    assert {
        command: acts
        for command, run in runs.items()
        if (acts := ACTS.findall(run.stdout + run.stderr))
    } == {}


def test_a_file_name_that_is_not_utf_8_is_reported_in_every_format(scratch):
    scratch.write({os.fsdecode(b"caf\xe9/.dlt/config.toml"): DEV_MODE}).stage()
    for form in ("text", "json", "sarif", "github", "gitlab"):
        run = scratch.run("validate", "--committed", "--format", form)
        assert (run.status, "caf" in run.stdout) == (1, True)
