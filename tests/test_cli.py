import json

import pytest

from prodgate import __version__, api, schema_validation
from prodgate.cli import run
from prodgate.reports import Format
from tests.projects import CLEAN, ONE_ERROR, ONE_WARNING, within


def test_version_and_help(scratch):
    assert scratch.run("--version") == (0, f"prodgate {__version__}\n", "")
    assert "prodgate validate --profile production" in scratch.run("--help").stdout


@pytest.mark.parametrize("form", Format)
@pytest.mark.parametrize(
    ("files", "status"), [(CLEAN, 0), (ONE_WARNING, 0), (ONE_ERROR, 1), ({"a.txt": ""}, 2)]
)
def test_the_exit_code_is_the_same_in_every_format(files, status, form, scratch):
    assert scratch.write(files).stage().run("validate", "--format", form).status == status


@pytest.mark.parametrize(
    ("files", "level", "status"),
    [(ONE_WARNING, "warning", 1), (ONE_ERROR, "never", 0), (ONE_WARNING, "error", 0)],
)
def test_fail_on_sets_the_lowest_failing_level(files, level, status, scratch):
    assert scratch.write(files).stage().run("validate", "--fail-on", level).status == status


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        (["--select", "pmplug401"], ["empty-allowlist"]),
        (["--select", "unknown-key, PMPLUG401"], ["empty-allowlist", "unknown-key"]),
        (["--ignore", "empty-allowlist"], ["unknown-key"]),
    ],
)
def test_rules_are_chosen_by_name_or_id(options, rules, scratch):
    scratch.write(within("a", ONE_ERROR) | within("b", ONE_WARNING)).stage()
    assert [finding["rule"] for finding in scratch.findings(*options)] == rules


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["validate", "--committed", "--live"], "exclude each other"),
        (["validate", "--select", "inline-secrets"], "did you mean `inline-secret`?"),
        (["validate", "--format", "xml"], "xml"),
        (["validate", "nowhere"], "nowhere is no file"),
        (["validate", "--env-file", "absent.env"], "cannot open absent.env"),
        (["validate", "--output", "profiles/production.json/out"], "cannot write"),
        (["validate", "--output", "."], "cannot write"),
        (["explain", "zzz"], "`prodgate explain` lists the rules"),
        (["schema", "reprot"], "did you mean `report`?"),
        (["schema", "zzz"], "`dlt-config`"),
    ],
)
def test_wrong_usage_is_exit_2_with_a_message_and_no_report(arguments, said, scratch):
    status, stdout, stderr = scratch.write(CLEAN).stage().run(*arguments)
    assert (status, stdout) == (2, "")
    assert said in stderr


def test_output_goes_to_the_file_and_text_to_the_terminal(scratch):
    done = (
        scratch.write(ONE_ERROR)
        .stage()
        .run("validate", "--format", "sarif", "--output", "out/a.sarif")
    )
    assert done.stdout.startswith("error[PMPLUG401")
    assert (
        json.loads((scratch.root / "out/a.sarif").read_text())["runs"][0]["results"][0]["ruleId"]
        == "PMPLUG401"
    )
    assert [path.name for path in (scratch.root / "out").iterdir()] == ["a.sarif"]


def test_explain_lists_the_rules_or_prints_a_page(scratch):
    assert "PMPLUG401  empty-allowlist" in scratch.run("explain").stdout
    assert "Level: error, production profiles only." in scratch.run("explain", "PMPLUG401").stdout


def test_schema_lists_the_schemas_or_prints_one(scratch):
    assert [
        line.split()[0] for line in scratch.run("schema").stdout.splitlines()
    ] == schema_validation.schema_names()
    assert json.loads(scratch.run("schema", "report").stdout) == schema_validation.schema("report")


def test_a_bug_is_exit_2_and_its_text_stays_unprinted(monkeypatch, capsys):
    def crash(*targets, **options):
        raise ValueError("lantern7")

    monkeypatch.setattr(api, "validate", crash)
    assert run(["validate"]) == 2
    stderr = capsys.readouterr().err
    assert "ValueError at" in stderr
    assert "lantern7" not in stderr
