"""Each repository would create the file `ran` if it made prodgate, or git, run anything."""

import pytest

from tests.projects import within
from tests.robustness.projects import DLT, ETLANTIC, SAYN
from tests.scratch import Scratch

COMMANDS = [["validate"], ["validate", "--committed"], ["validate", "--live"], ["show"], ["init"]]
CREATE = "open('ran', 'w')"
TAG = "extra: !!python/object/apply:builtins.open [ran, w]\n"
JINJA = "{{ cycler.__init__.__globals__.os.mkdir('ran') }}"
SHELL = "touch ran; python a.py $(touch ran)"
PROJECTS = {
    "a tag in dlt.yml": {"dlt.yml": f"profiles: {{prod: {{}}}}\n{TAG}"},
    "a tag in a SAYN file": SAYN | {"settings.yaml": TAG},
    "a tag in a YAML profile": {"profiles/production.yaml": f"security_mode: production\n{TAG}"},
    "a tag in an env file": DLT
    | {"prodgate.toml": '[profile.production]\nenv-files = ["a.yml"]', "a.yml": TAG},
    "a dlt script": DLT
    | {"load.py": f"import dlt\n{CREATE}\ndlt.pipeline('p', destination={CREATE}).run([])"},
    "a dlt+ source": {
        "dlt.yml": "sources: {a: {type: mine.a}}\nprofiles: {prod: {}}",
        "mine.py": CREATE,
    },
    "an ETLantic script": ETLANTIC
    | {"p.py": f"from etlantic import *\nclass P(Pipeline):\n  a = {CREATE}"},
    "a SAYN template": SAYN
    | {"tasks/a.yaml": "tasks: {a: {type: sql, file_name: a.sql}}", "sql/a.sql": JINJA},
    "a shell in a dotenv file": DLT | {".env": "A=$(touch ran)\nB=`touch ran`"},
    "a workflow": DLT
    | {".github/workflows/a.yml": f"on: push\njobs: {{a: {{steps: [{{run: '{SHELL}'}}]}}}}"},
    "a Dockerfile": DLT
    | {"Dockerfile": f"FROM python\nRUN touch ran\nCMD {SHELL}", "a.py": CREATE},
    "a dbt profile": {
        "dbt_project.yml": "name: a\nprofile: a",
        "profiles.yml": f'a: {{outputs: {{prod: {{type: "{JINJA}"}}}}}}',
    },
    "a rules folder": DLT | {"rules/mine.py": CREATE, "conftest.py": CREATE},
}


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_a_projects_files_are_only_read(scratch, files):
    scratch.write(files).stage()
    for command in COMMANDS:
        scratch.run(*command)
    assert not list(scratch.root.rglob("ran"))


@pytest.mark.parametrize("folder", [".", "nested"])
def test_gits_settings_run_nothing(scratch, folder):
    scratch.write(within(folder, {**DLT, "__init__.py": "", ".gitattributes": "* filter=x diff=x"}))
    own = Scratch(scratch.root / folder).stage()
    own.write(
        {"prodgate.toml": '[profile.production]\nenv-files = [".env"]', ".gitignore": ".env"}
    ).stage()
    script = f"#!/bin/sh\ntouch {scratch.root}/ran\n"
    hooks = [
        f"hooks/{name}"
        for name in ("post-index-change", "reference-transaction", "fsmonitor-watchman")
    ]
    for name in hooks:
        (own.write({name: script}).root / name).chmod(0o755)
    own.git("config", "core.hooksPath", "hooks")
    for setting in (
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "diff.external",
        "core.pager",
        "core.fsmonitor",
    ):
        own.git("config", setting, str(own.root / hooks[0]))
    own.write({".dlt/config.toml": DLT[".dlt/config.toml"].lower()})

    for command in COMMANDS:
        assert scratch.run(*command).status != 2 or folder == "nested"
    assert not (scratch.root / "ran").exists()
    own.git("status")
    assert (scratch.root / "ran").exists(), "the settings would have run nothing anyway"


def test_git_fetches_no_missing_object(scratch):
    scratch.write(DLT).stage().git(
        "update-index", "--cacheinfo", f"100644,{'1' * 40},.dlt/config.toml"
    )
    remote = {
        "url": str(scratch.root),
        "promisor": "true",
        "uploadpack": f"touch {scratch.root}/ran;",
    }
    for name, value in remote.items():
        scratch.git("config", f"remote.origin.{name}", value)
    assert scratch.run("validate", "--committed").status != 0
    assert not (scratch.root / "ran").exists()
