"""What the reports say of runs, related places and a production that was not checked."""

import json

import pytest

import prodgate
from prodgate import reports
from prodgate.model import CheckedRun, Location, Repair
from prodgate.reports import ReportFormat
from tests.projects import CLEAN, ONE_WARNING, dlt, within

RUN = CheckedRun(
    name="daily.yml:load",
    file="daily.yml",
    line=9,
    tool="dlt",
    project=".",
    profile="production",
    starts="load.py",
    directory=".",
    production=True,
    complete=True,
)


@pytest.fixture
def report(scratch):
    with scratch.write(ONE_WARNING).stage().entered():
        return prodgate.validate()


def with_finding(report, **fields):
    return report._replace(findings=[report.findings[0]._replace(**fields)])


def lines_of(report, form=ReportFormat.TEXT):
    return reports.render(report, form).splitlines()


def test_runs_are_listed_with_production_first(report):
    trial = RUN._replace(name="ci.yml:try", starts=".", production=False, complete=False)
    lines = lines_of(with_finding(report, runs=(RUN.name,))._replace(runs=[trial, RUN]))
    assert "  = run: `daily.yml:load`" in lines
    assert lines[lines.index("Checked 2 runs:") + 1 :][:2] == [
        "  daily.yml:load  load.py, profile `production`",
        "  ci.yml:try  dlt, not production, may get other variables",
    ]


def test_runs_that_look_alike_share_a_line(report):
    lines = lines_of(report._replace(runs=[RUN] * 3))
    listed = [line for line in lines if RUN.name in line]
    assert listed == ["  daily.yml:load  load.py, profile `production` (3 runs)"]


def test_a_long_list_of_runs_is_cut(report):
    lines = lines_of(report._replace(runs=[RUN._replace(starts=f"{n}.py") for n in range(50)]))
    assert sum(RUN.name in line for line in lines) == 10
    assert "  and 40 more: --format json lists them all" in lines


@pytest.mark.parametrize("form", [ReportFormat.TEXT, ReportFormat.CONCISE, ReportFormat.GITHUB])
@pytest.mark.parametrize(
    ("projects", "where"),
    [(["."], ""), ([".", "a"], " in the root folder and a"), (list("abcde"), " in 5 projects")],
)
def test_a_production_that_was_not_checked_is_the_last_line(projects, where, form, report):
    lines = lines_of(report._replace(unchecked_projects=projects), form)
    assert lines[-1] == f"Note: production was not checked{where}"
    assert not any("Passed" in line for line in lines)


def test_json_says_that_production_was_not_checked(report):
    document = json.loads(
        reports.render(report._replace(unchecked_projects=["."]), ReportFormat.JSON)
    )
    assert document["summary"]["production_checked"] is False
    assert document["summary"]["unchecked_projects"] == ["."]


def test_the_root_project_is_labelled_among_several(scratch):
    stdout = scratch.write(CLEAN | within("a", dlt())).stage().run("validate").stdout
    assert "ETLantic profile `production` (the root folder)" in " ".join(stdout.split())


def test_a_related_place_is_in_text_json_and_sarif(report):
    report = with_finding(report, related=(Location("a [near] miss", "a b.toml", 3, 5),))
    assert "  = see: a b.toml:3:5: a [near] miss" in lines_of(report)

    (finding,) = json.loads(reports.render(report, ReportFormat.JSON))["findings"]
    assert finding["related"] == [
        {"label": "a [near] miss", "file": "a b.toml", "line": 3, "column": 5}
    ]

    (result,) = json.loads(reports.render(report, ReportFormat.SARIF))["runs"][0]["results"]
    (related,) = result["relatedLocations"]
    assert result["message"]["text"].endswith(rf"See: [a \[near\] miss]({related['id']})")
    assert related["physicalLocation"]["artifactLocation"] == {"uri": "a%20b.toml"}


@pytest.mark.parametrize(("safe", "mark"), [(True, "fix"), (False, "unsafe fix")])
def test_what_is_fixable_is_marked(safe, mark, report):
    report = with_finding(report, message="it is wrong", fix=Repair("rename it", safe, ()))
    assert f"  = {mark}: rename it" in lines_of(report)
    assert lines_of(report, ReportFormat.CONCISE)[0] == (
        f".dlt/config.toml:2:1: warning[PG104 unknown-key]: it is wrong [{mark}]"
    )
