"""A safe fix loses nothing that is needed, and changes no other finding."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from prodgate import terminal
from prodgate.model import CannotCheck
from tests.acceptance.loading import CASES, command_of
from tests.projects import dlt, job, within, workflow

CONFIG = ".dlt/config.toml"
WORKFLOW = ".github/workflows/daily.yml"
COMMENT = "# prodgate: ignore[not-production-mode] tracing"
DEBUG = f'[runtime]\nlog_level = "DEBUG"  {COMMENT}\n'
ENTRY = f'rule = "not-production-mode"\nfile = "{WORKFLOW}"\nreason = "tracing"\n'
DEBUG_JOB = workflow({"schedule": [{"cron": "0 3 * * *"}]}, load=job(RUNTIME__LOG_LEVEL="DEBUG"))
BY_ENTRY = dlt() | DEBUG_JOB | {"prodgate.toml": f"[[ignore]]\n{ENTRY}"}


@pytest.mark.parametrize(
    ("files", "options", "env"),
    [
        (dlt(DEBUG, '[runtime]\nlog_level = "INFO"\n'), [], {}),
        (dlt(DEBUG), [], {"RUNTIME__LOG_LEVEL": "INFO"}),
        (dlt(DEBUG), ["--live"], {"RUNTIME__LOG_LEVEL": "INFO"}),
        (dlt(DEBUG) | {"my.env": "RUNTIME__LOG_LEVEL=INFO\n"}, ["--env-file", "my.env"], {}),
        (BY_ENTRY, ["--live"], {}),
        (BY_ENTRY | {WORKFLOW: BY_ENTRY[WORKFLOW] + "\n x: ["}, [], {}),
        (BY_ENTRY | {"load.py": "import dlt\ndlt.pipeline(\n"}, [], {}),
        (BY_ENTRY | {CONFIG: "[load"} | within("other", dlt()), [], {}),
    ],
)
def test_a_suppression_that_a_clone_needs_stays(scratch, files, options, env):
    scratch.write(files).stage()
    assert "unused-suppression" not in scratch.run("validate", "--fix", *options, env=env).stdout
    assert scratch.git("diff") == ""


def test_a_suppression_that_nobody_needs_goes_despite_local_settings(scratch):
    scratch.write(dlt(DEBUG.replace("DEBUG", "INFO"), "[load]\nworkers = 2\n")).stage()
    scratch.run("validate", "--fix", env={"RUNTIME__LOG_LEVEL": "ERROR"})
    assert COMMENT not in (scratch.root / CONFIG).read_text()


@pytest.mark.parametrize("entries", [1, 3])
@pytest.mark.parametrize("header", ["", "[tool.prodgate]\n"])
def test_a_project_keeps_its_own_configuration(scratch, entries, header):
    entry = '[[tool.prodgate.ignore]]\nrule = "local-resource"\nfile = "load.py"\nreason = "old"\n'
    team = dlt('[runtime]\nlog_level = "NOPE"\n') | {"pyproject.toml": header + entry * entries}
    scratch.write(dlt() | within("team", team) | {"prodgate.toml": 'exclude = ["team"]\n'}).stage()
    assert scratch.run("validate", "--fix").status == 1
    assert (scratch.root / "team/pyproject.toml").read_text().count("old") == 1


def _with_idle_suppressions(name, text):
    if name.endswith((".toml", ".yml", ".yaml", ".py")):
        return re.sub(r"\n?\Z", "\n# prodgate: ignore[weak-policy] old\n", text, count=1)
    return text


@pytest.mark.parametrize("case", [c for c in CASES if "findings" in c][::9], ids=lambda c: c["id"])
def test_safe_fixes_change_no_finding_but_their_own(scratch, case):
    for name, text in case["files"].items():
        scratch.write({name: scratch.secrets.fill(_with_idle_suppressions(name, text)).encode()})
    scratch.stage(*case.get("force_add", []))
    command = command_of(case | {"mode": "default"}, scratch)
    before = json.loads(command("validate", "--format", "json").stdout)["findings"]
    after = json.loads(command("validate", "--format", "json", "--fix").stdout)["findings"]
    others = [one for one in before if not (one["fix"] and one["fix"]["safe"])]
    kept, left = (Counter((f["rule"], f["level"], f["file"]) for f in x) for x in (others, after))
    assert not kept - left
    # Mending a file that stops the tool may uncover what lay behind.
    if all(one["rule"] == "unused-suppression" for one in before if one not in others):
        assert left == kept


@pytest.mark.parametrize("failure", [CannotCheck("disk full"), None])
def test_every_changed_file_is_named(scratch, monkeypatch, failure):
    names = [f"p{number:02}" for number in range(24)]
    for name in names:
        scratch.write(within(name, dlt("[load]\nwokers = 1\n")))
    write_whole = terminal.write_whole

    def write(path: Path, text):
        if failure and "p23" in path.parts:
            raise failure
        write_whole(path, text)

    monkeypatch.setattr(terminal, "write_whole", write)
    run = scratch.stage().run("validate", "--fix", "--unsafe-fixes")
    changed = scratch.git("diff", "--name-only").split()
    assert len(changed) == 24 - bool(failure)
    assert re.findall(r"p\d\d/.dlt/config.toml", run.stderr) == changed
