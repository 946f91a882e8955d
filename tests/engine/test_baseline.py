import json
import shlex
from pathlib import Path

import pytest

from tests.projects import CREDENTIALS, UNDECLARED, etlantic, within
from tests.scratch import refusal

FAULTY = etlantic(plugin_allowlist={})
USE = ("--baseline", "baseline.json")


def record(scratch, files):
    assert (
        scratch.write(files).run("validate", "--format", "json", "--output", "baseline.json").status
        == 1
    )
    return scratch


def test_known_findings_pass_even_on_another_line(scratch):
    record(scratch, FAULTY).write(
        {"profiles/production.json": b"\n\n" + FAULTY["profiles/production.json"].encode()}
    )
    assert scratch.run("validate", *USE, "--fail-on", "warning").status == 0


def test_a_new_finding_fails(scratch):
    record(scratch, FAULTY).write(within("second", FAULTY))
    assert scratch.run("validate", *USE).status == 1
    assert [(f["project"], f["baselined"]) for f in scratch.findings(*USE)] == [
        (".", True),
        ("second", False),
    ]


def test_a_baseline_holds_in_any_working_folder(scratch):
    record(scratch.write(within("team", FAULTY)).stage(), {})
    assert scratch.run("validate", "--baseline", "../baseline.json", cwd="team").status == 0


@pytest.mark.parametrize(
    ("form", "kept"),
    [("text", False), ("github", False), ("json", True), ("sarif", True), ("gitlab", True)],
)
def test_known_findings_stay_where_their_absence_would_mean_fixed(scratch, form, kept):
    run = record(scratch, FAULTY).run("validate", *USE, "--format", form)
    assert (run.status, "profiles/production.json" in run.stdout) == (0, kept)


@pytest.mark.parametrize(
    "files", [UNDECLARED, etlantic(resources={"db": "postgresql://a:<<secret:password>>@b/c"})]
)
def test_secrets_and_unverified_values_are_never_accepted(scratch, files):
    assert record(scratch, files).run("validate", *USE).status == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_may_be_redirected_by_powershell(scratch, encoding):
    text = json.dumps(scratch.write(FAULTY).json("validate"))
    assert scratch.write({"baseline.json": text.encode(encoding)}).run("validate", *USE).status == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "is not JSON"),
        ("<<<<<<< HEAD\n<<secret:password>>", "is not JSON"),
        pytest.param("[" * 100_000, "is not JSON", id="deep"),
        ("[]", "is not a JSON report of prodgate's"),
        ('{"version": "2.1.0", "runs": []}', "is not a JSON report of prodgate's"),
        ('{"version": 1, "findings": {}}', "is not a JSON report of prodgate's"),
        ('{"version": 1, "findings": [{"fingerprint": []}]}', "is not a JSON report of prodgate's"),
        ('{"version": 2, "findings": []}', "is from a later release help: upgrade prodgate"),
    ],
)
def test_anything_else_is_refused(scratch, text, expected):
    assert expected in refusal(
        scratch.write(FAULTY | {"baseline.json": text}).run("validate", *USE)
    )


def test_the_help_for_an_absent_baseline_writes_one(scratch):
    message = refusal(scratch.write(FAULTY).run("validate", "--baseline", "old findings.json"))
    scratch.run(*shlex.split(message.split("`")[1])[1:])
    assert scratch.run("validate", "--baseline", "old findings.json").status == 0


def test_a_baseline_of_format_1_still_matches(scratch):
    """The sample is frozen: users have files like it, so no fingerprint may change."""
    frozen = str(Path(__file__).with_name("frozen") / "baseline-1.json")
    ingest = {
        "prodgate.toml": f'[profile.production]\nprovides = ["{CREDENTIALS}"]',
        ".dlt/config.toml": '[runtime]\nlog_level = "DEBUG"\n',
    }
    models = {"project.yaml": "required_credentials: [warehouse]\ndefault_db: lake\n"}
    scratch.write(
        within("ingest", UNDECLARED | ingest) | within("models", models) | within("orders", FAULTY)
    )
    findings = scratch.findings("--baseline", frozen, "--ignore", "PG202")
    assert {finding["tool"] for finding in findings} == {"dlt", "etlantic", "sayn"}
    assert [finding for finding in findings if not finding["baselined"]] == []


CONFIGURED = {"prodgate.toml": 'baseline = "baseline.json"\n'}


def test_the_configuration_can_name_the_baseline_before_it_is_written(scratch):
    assert record(scratch, FAULTY | CONFIGURED).run("validate").status == 0


def test_the_hook_reads_the_staged_baseline(scratch):
    record(scratch.write(FAULTY | CONFIGURED).stage(), {})
    assert scratch.run("validate", "--committed").status == 1
    assert scratch.stage().run("validate", "--committed").status == 0


def test_no_suppressions_sees_past_a_configured_baseline(scratch):
    assert record(scratch, FAULTY | CONFIGURED).run("validate", "--no-suppressions").status == 1


def test_a_configured_baseline_lies_in_the_repository(scratch):
    scratch.write(FAULTY | {"prodgate.toml": 'baseline = "../old.json"'})
    assert "must lie in the repository" in refusal(scratch.run("validate"))
