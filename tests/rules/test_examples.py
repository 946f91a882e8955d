"""Laid over a clean project, the `-` side of a rule's example breaks that rule, and the `+` side none."""

import re

import pytest

from prodgate.engine.rulebook import Rulebook
from prodgate.reports.rule_pages import manual
from tests.manual import page

RULES = Rulebook().rules
CLEAN = {
    "etlantic": {"etlantic.toml": 'project = "shop"\n', "requirements.txt": "etlantic==0.59.0\n"},
    "dlt": {
        ".gitignore": "*secrets.toml\n",
        ".dlt/config.toml": "",
        ".dlt/secrets.toml": 'destination.postgres.credentials = "postgresql://a:<<secret:password>>@db.internal/b"\n',
        "load.py": 'import dlt\n\ndlt.pipeline("orders", destination="postgres").run([])\n',
    },
    "sayn": {
        ".gitignore": "settings.yaml\n",
        "project.yaml": "required_credentials: [warehouse]\n",
    },
}
# What an example's prose takes for granted; None removes a file.
GIVEN = {
    "team-policy": {
        "prodgate.toml": 'schemas = ["team.json"]\n',
        "team.json": '{"properties": {"load": {"properties": {"workers": {"maximum": 32}}}}}',
    },
    "unverified-values": {".dlt/secrets.toml": None},
    "secret-in-config": {
        "load.py": 'import dlt\n\ndlt.pipeline("orders", destination="duckdb").run([])\n'
    },
    "secrets-file-exposed": {".dlt/secrets.toml": "", "load.py": None},
}
# These are fixed in one file and reported in another.
ELSEWHERE = {"unverified-values", "secrets-file-exposed"}


def side(rule, sign, scratch):
    """Stage one side of the example. Gives its file, and the numbers of the lines that have the sign."""
    tool, file, diff = re.search(r"```diff (\w+) (\S+)\n(.*?)\n```", rule.page, re.DOTALL).groups()
    lines = [line for line in diff.split("\n") if line[:1] in ("", " ", sign)]
    files = (
        CLEAN[tool] | GIVEN.get(rule.name, {}) | {file: "".join(f"{line[1:]}\n" for line in lines)}
    )
    scratch.write({name: text for name, text in files.items() if text is not None}).stage()
    return file, [number for number, line in enumerate(lines, 1) if line.startswith(sign)]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_the_bad_side_gives_exactly_this_finding_on_its_line(rule, scratch):
    file, removed = side(rule, "-", scratch)
    (finding,) = scratch.findings()
    assert finding["rule"] == rule.name
    assert finding["help"]
    if rule.name not in ELSEWHERE:
        assert finding["file"] == file
        assert finding["line"] in removed or not removed


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_the_good_side_gives_no_finding(rule, scratch):
    side(rule, "+", scratch)
    assert scratch.findings() == []


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_page_has_a_title_and_a_reason_that_fit_a_terminal(rule):
    assert rule.title.endswith(".")
    assert rule.reason.endswith(".")
    assert max(map(len, rule.page.split("\n"))) <= 80


def test_the_manual_is_current():
    assert page("docs/rules.md") == manual(RULES)
