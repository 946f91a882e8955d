"""Whole projects, each with the findings expected of it. The expectations are model-labelled.

A case's `reference` says what the real tool did with it. `errors` lists all the errors. `warnings`
lists all the warnings only if the case is `quiet`. In a case marked `loosely`, the rule and the
line are only a suggestion: any definite finding of that level will do.
"""

import functools
import json
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from jsonschema import validators

from prodgate import schema_validation

CASES = [
    case
    for file in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for case in yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
]
RELEASES = [
    json.loads(file.read_text("utf-8"))
    for file in Path(__file__).parent.glob("fingerprints-*.json")
]
MODES = {"live": ["--live"], "committed": ["--committed"], "default": []}
# A misspelt name and a misplaced one are often the same mistake.
ALIKE = {"unknown-key", "ignored-setting"}
UNSURE = {"not-checked", "unverified-values"}


def matches(want, got):
    same_rule = want["rule"] == got["rule"] or {want["rule"], got["rule"]} == ALIKE
    if not same_rule or want.get("mentions", "") not in f"{got['message']} {got['help']}":
        return False
    if "variable" in want:
        return want["variable"] == got["variable"]
    lines = want.get("line", got["line"])
    return want["file"] == got["file"] and got["line"] in (
        lines if isinstance(lines, list) else [lines]
    )


def check_findings(case, findings):
    if case.get("loosely"):
        levels = {"error"} if case["errors"] else {"error", "warning"}
        assert [one for one in findings if one["level"] in levels and one["rule"] not in UNSURE]
        return
    left = list(findings)
    lesser = {"error", "warning"} if case["errors"] else {"warning"}
    for kind, levels in (("errors", {"error"}), ("warnings", lesser)):
        for want in case.get(kind, []):
            got = next(
                (
                    finding
                    for finding in left
                    if finding["level"] in levels and matches(want, finding)
                ),
                None,
            )
            assert got, f"not among the {kind}: {want}"
            left.remove(got)
    assert [finding for finding in left if finding["level"] == "error" or case.get("quiet")] == []
    assert len({finding["fingerprint"] for finding in findings}) == len(findings)


def admits_doubt(findings):
    blames = any(one["level"] == "error" and one["rule"] != "not-checked" for one in findings)
    doubts = [one for one in findings if one["rule"] == "not-checked"]
    return not blames and any(not one["file"].endswith(".py") for one in doubts)


def check_fingerprints(stored, findings):
    """A finding that an earlier release also gave must still match a baseline of that release."""
    released = {}
    for entry in stored:
        place, _, fingerprint = entry.rpartition(" ")
        released.setdefault(place, []).append(fingerprint)
    today = {finding["fingerprint"] for finding in findings}
    for finding in findings:
        fingerprints = released.get(f"{finding['id']} {finding['file']}:{finding['line']}", [])
        assert not fingerprints or not today.isdisjoint(fingerprints), finding


def check_runs(case, runs):
    left = list(runs)
    for want in case["runs"]:
        got = next((run for run in left if want.items() <= run.items()), None)
        assert got, f"not among the runs: {want}, of {runs}"
        left.remove(got)
    assert left == []


def check_sarif(log, findings, root):
    (run,) = log["runs"]
    seen = []
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        file, line = unquote(place["artifactLocation"]["uri"]), place["region"]["startLine"]
        assert line <= (root / file).read_bytes().count(b"\n") + 1
        seen.append((result["ruleId"], result["level"], file, line))
    assert sorted(seen) == sorted((f["id"], f["level"], f["file"], f["line"]) for f in findings)


@functools.cache
def validator(name):
    return validators.validator_for(schema_validation.schema(name))(schema_validation.schema(name))


def check_values(case, shown):
    validator("show").validate(shown)
    (profile,) = shown
    for path, want in case["resolved"].items():
        got = functools.reduce(lambda table, key: table[key], path.split("."), profile["values"])
        assert (got, isinstance(got, bool)) == (want, isinstance(want, bool)), path


def command_of(case, scratch):
    scope = [case["target"]] if "target" in case else []
    scope += ["--profile", str(case["profile"])] if "profile" in case else []
    scope += ["--env-file", case["env_file"]] if "env_file" in case else []
    scope += MODES[case.get("mode", "live")]
    return lambda name, *more: scratch.run(
        name, *scope, *more, env=case.get("env"), cwd=case.get("cwd", ".")
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_project_gives_the_expected_findings_in_every_format(case, scratch):
    scratch.write(
        {name: scratch.secrets.fill(text).encode() for name, text in case["files"].items()}
    )
    if case.get("git", True):
        scratch.stage(*case.get("force_add", []))
    command = command_of(case, scratch)
    runs = {
        form: command("validate", "--format", form, *case.get("args", []))
        for form in ("json", "sarif", "text")
    }

    if case.get("or_unchecked") and admits_doubt(json.loads(runs["json"].stdout)["findings"]):
        return
    status = case.get("exit", 1 if case.get("errors") else 0)
    assert {run.status for run in runs.values()} == {status}, runs["text"]
    if status == 2:
        assert case["stderr"] in runs["text"].stderr
        return
    report = json.loads(runs["json"].stdout)
    validator("report").validate(report)
    check_findings(case, report["findings"])
    for release in RELEASES:
        check_fingerprints(release.get(case["id"], []), report["findings"])
    if "runs" in case:
        check_runs(case, report["runs"])
    check_sarif(json.loads(runs["sarif"].stdout), report["findings"], scratch.root)
    assert all(finding["id"] in runs["text"].stdout for finding in report["findings"])
    checked = sorted(f"{item['tool']}:{item['profile']}" for item in report["checked"])
    assert checked == sorted(case.get("checked", checked))
    command("show")
    if "resolved" in case:
        check_values(case, json.loads(command("show", "--format", "json").stdout))
