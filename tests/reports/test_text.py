import textwrap

import pytest

import prodgate
from prodgate import reports
from prodgate.model import Snippet
from prodgate.reports.style import Style, display_width
from tests.projects import CLEAN, ONE_ERROR, dlt, etlantic, within


def test_a_finding_is_a_headline_a_frame_and_help(scratch):
    assert scratch.write(ONE_ERROR).stage().run("validate").stdout == textwrap.dedent("""\
        error[PMPLUG401 empty-allowlist]: the plugin allowlist is empty, so ETLantic
          refuses every production run
         --> profiles/production.json:6:3
          |
        6 |   "plugin_allowlist": {}
          |   ^^^^^^^^^^^^^^^^^^
          = help: write `"plugin_allowlist": {"etlantic": ">=0.50,<0.60"}`
          = unsafe fix: allow `etlantic`

        More: prodgate explain empty-allowlist
        Fixable: 1 with --fix --unsafe-fixes
        Checked production against its files alone
        Failed: 1 error in ETLantic profile `production`
        0 values taken on trust, 0 not checked, 0 suppressed
        """)


def test_a_clean_run_names_what_it_checked(scratch):
    scratch.write(within("shop", CLEAN | etlantic("development"))).stage()
    assert (
        "no findings in ETLantic profiles `development` and `production` (shop)"
        in scratch.run("validate").stdout
    )


def test_long_lists_are_counted(scratch):
    for number in range(8):
        scratch.write(within(f"p{number}", CLEAN) | within("p0", etlantic(f"eu{number}")))
    assert "16 profiles of 8 projects" in scratch.stage().run("validate").stdout
    assert "`eu4` and 4 more" in " ".join(scratch.run("validate", "p0").stdout.split())


def test_a_shared_finding_names_its_profiles_and_what_it_overrode(scratch):
    layers = {
        ".dlt/.workspace": "",
        ".dlt/dev.config.toml": "",
        ".dlt/prod.config.toml": "pipelines.dev_mode = true",
    }
    scratch.write(dlt("pipelines.dev_mode = false\nload.wokers = 1\n") | layers).stage()
    text = scratch.run("validate").stdout
    assert "= profile: `dev` and `prod`\n" in text
    assert "= note: this overrides .dlt/config.toml:1\n" in text


def test_a_long_line_is_cut_around_the_caret(scratch):
    scratch.write(
        dlt(f"load = {{workers = 1,{' ' * 90}wokers = 2,{' ' * 90}raise_on_max_retries = 5}}\n")
    ).stage()
    lines = scratch.run("validate").stdout.splitlines()
    frame, carets = lines[3:5]
    assert frame.index("wokers") == carets.index("^^^^^^")
    assert max(map(len, lines)) <= 80


def test_colour_marks_the_level(scratch):
    with scratch.write(ONE_ERROR).stage().entered():
        text = reports.render(prodgate.validate(), reports.ReportFormat.TEXT, Style(colour=True))
    assert text.startswith("\x1b[1;31merror[PMPLUG401 empty-allowlist]\x1b[0m")


@pytest.mark.parametrize(("before", "columns"), [("日本語", 6), ("e\u0301", 1), ("日" * 60, 27)])
def test_carets_line_up_after_wide_and_combining_characters(before, columns, scratch):
    with scratch.write(ONE_ERROR).stage().entered():
        report = prodgate.validate()
    snippet = Snippet(f"{before}注文{'界' * 60}", len(before), len(before) + 2)
    report = report._replace(findings=[report.findings[0]._replace(frame=snippet)])
    lines = reports.render(report, reports.ReportFormat.TEXT).splitlines()
    carets = next(line for line in lines if "^" in line)
    assert carets == f"  | {' ' * columns}^^^^"
    assert max(map(display_width, lines)) <= 80
