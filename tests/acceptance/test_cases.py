"""Checks each case in every format."""

import functools
import json
from pathlib import Path
from urllib.parse import unquote

import pytest
from jsonschema import validators

from prodgate import schema_validation
from tests.acceptance.loading import CASES, command_of

RELEASES = [
    json.loads(file.read_text("utf-8"))
    for file in Path(__file__).parent.glob("fingerprints-*.json")
]


def described(finding):
    text = "{level} {rule} {file}:{line}".format_map(finding)
    if finding["variable"]:
        return f"{text} {finding['variable']}"
    return text


def check_findings(case, findings):
    words = "\n".join(f"{one['message']} {one['help']}" for one in findings)
    assert sorted(map(described, findings)) == sorted(case["findings"]), words
    assert [text for text in case.get("mentions", []) if text not in words] == []
    assert len({finding["fingerprint"] for finding in findings}) == len(findings)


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

    statuses = {run.status for run in runs.values()}
    if "stderr" in case:
        assert statuses == {2}
        assert case["stderr"] in runs["text"].stderr
        return
    report = json.loads(runs["json"].stdout)
    validator("report").validate(report)
    check_findings(case, report["findings"])
    has_error = any(one.startswith("error") for one in case["findings"])
    assert statuses == {case.get("exit", int(has_error))}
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
