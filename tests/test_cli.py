import errno
import json
import os
import sys

import pytest

from prodgate import __version__, api, schema_validation
from prodgate.cli import run
from prodgate.reports import ReportFormat
from tests.integrations.shell import bash
from tests.projects import CLEAN, ONE_ERROR, ONE_WARNING, within


def test_version_and_help(scratch):
    assert scratch.run("--version") == (0, f"prodgate {__version__}\n", "")
    assert "prodgate validate --profile production" in scratch.run("--help").stdout


@pytest.mark.parametrize("form", ReportFormat)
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


@pytest.mark.parametrize("value", ["", " "])
@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        *(
            (["validate", option], option)
            for option in ("--output", "--config", "--baseline", "--profile", "--env-file")
        ),
        (["validate", "."], "TARGET"),
        (["show", "--run"], "--run"),
        (["diff", "production"], "B"),
        (["explain"], "RULE"),
    ],
)
def test_an_empty_value_is_refused(arguments, name, value, scratch):
    status, stdout, stderr = scratch.write(CLEAN).stage().run(*arguments, value)
    assert (status, stdout, stderr.splitlines()[0]) == (2, "", f"error: {name} is empty")


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("{} validate >&-", "cannot write to standard output: it is closed"),
        ("mkdir gone; cd gone; rmdir ../gone; {} validate", "the working folder has been deleted"),
        ("mkdir gone; cd gone; rmdir ../gone; {} init", "the working folder has been deleted"),
        ("{} validate >/dev/full", "cannot write to standard output: No space left on device"),
        ("{} --help >/dev/full", "No space left on device"),
        ("{} validate --output /dev/full", "cannot write /dev/full: No space left on device"),
    ],
)
def test_a_broken_output_or_folder_is_named_as_the_cause(script, said, scratch):
    if "/dev/full" in script and not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    command = f"'{sys.executable}' -I -m prodgate"
    process = bash(script.format(command), scratch.write(CLEAN).stage().root, programs="")
    assert (process.returncode, said in process.stdout) == (2, True), process.stdout
    assert "Exception" not in process.stdout


@pytest.mark.parametrize(
    ("error", "said"),
    [(MemoryError(), "out of memory"), (OSError(errno.ENOSPC, ""), os.strerror(errno.ENOSPC))],
)
def test_a_fault_of_the_machine_is_no_bug(error, said, scratch, monkeypatch):
    def fail(*targets, **options):
        raise error

    monkeypatch.setattr(api, "validate", fail)
    status, _, stderr = scratch.run("validate")
    assert (status, said in stderr) == (2, True)
