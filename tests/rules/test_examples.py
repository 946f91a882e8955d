"""Each rule's documented example is a test.

Laid over a clean project, its `-` side breaks that rule and its `+` side breaks none. If the rule
has a fix, that makes the `-` side clean too.
"""

import re

import pytest

from prodgate.engine.config.rulebook import Rulebook
from scripts.update_rules_page import manual
from tests.manual import page

RULES = Rulebook().rules
CLEAN_PROJECTS = {
    "etlantic": {"etlantic.toml": 'project = "shop"\n', "requirements.txt": "etlantic==0.59.0\n"},
    "dlt": {
        ".gitignore": "*secrets.toml\n",
        ".dlt/config.toml": "",
        ".dlt/secrets.toml": (
            'destination.postgres.credentials = "postgresql://a:<<secret:password>>@db.internal/b"\n'
        ),
        "load.py": 'import dlt\n\ndlt.pipeline("orders", destination="postgres").run([])\n',
    },
    "sayn": {
        ".gitignore": "settings.yaml\n",
        "project.yaml": "required_credentials: [warehouse]\n",
    },
}
LOADS_INTO_DUCKDB = 'import dlt\n\ndlt.pipeline("orders", destination="duckdb").run([])\n'
# The files that an example's prose takes for granted. None removes a file.
ASSUMED_FILES = {
    "team-policy": {
        "prodgate.toml": 'schemas = ["team.json"]\n',
        "team.json": '{"properties": {"load": {"properties": {"workers": {"maximum": 32}}}}}',
    },
    "unverified-values": {".dlt/secrets.toml": None},
    "secret-in-config": {"load.py": LOADS_INTO_DUCKDB},
    "secrets-file-exposed": {".dlt/secrets.toml": "", "load.py": LOADS_INTO_DUCKDB},
}
# These are fixed in one file and reported in another.
REPORTED_ELSEWHERE = {"unverified-values", "secrets-file-exposed"}
MUST_HAVE_A_FIX = {
    "empty-allowlist",
    "ignored-setting",
    "legacy-key",
    "secrets-file-exposed",
    "unknown-key",
    "unused-suppression",
}
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def example_of(rule):
    """The example's tool, its file, and the lines of its diff."""
    tool, file, diff = re.search(r"```diff (\w+) (\S+)\n(.*?)\n```", rule.page, re.DOTALL).groups()
    return tool, file, diff.split("\n")


def lines_of_side(rule, sign):
    return [line for line in example_of(rule)[2] if line[:1] in ("", " ", sign)]


def text_of_side(rule, sign):
    return "".join(f"{line[1:]}\n" for line in lines_of_side(rule, sign))


def write_side(rule, sign, scratch):
    tool, file, _ = example_of(rule)
    files = CLEAN_PROJECTS[tool] | ASSUMED_FILES.get(rule.name, {})
    files[file] = text_of_side(rule, sign)
    scratch.write({name: text for name, text in files.items() if text is not None})
    return file


@each_rule
def test_the_bad_side_gives_exactly_this_finding_on_its_line(rule, scratch):
    file = write_side(rule, "-", scratch)
    (finding,) = scratch.stage().findings()
    assert finding["rule"] == rule.name
    assert finding["help"]
    if rule.name not in REPORTED_ELSEWHERE:
        numbered = enumerate(lines_of_side(rule, "-"), 1)
        removed = [number for number, line in numbered if line.startswith("-")]
        assert finding["file"] == file
        assert finding["line"] in removed or not removed


@each_rule
def test_the_good_side_gives_no_finding(rule, scratch):
    write_side(rule, "+", scratch)
    assert scratch.stage().findings() == []


@each_rule
def test_a_fix_clears_the_finding_of_the_bad_side(rule, scratch):
    write_side(rule, "-", scratch)
    scratch.git("init", "-q")
    (finding,) = scratch.findings()
    left = scratch.findings("--fix", "--unsafe-fixes")
    if finding["fix"] or rule.name in MUST_HAVE_A_FIX:
        assert left == []
    else:
        assert left == [finding]


@each_rule
def test_a_page_has_a_title_and_a_reason_that_fit_a_terminal(rule):
    assert rule.title.endswith(".")
    assert rule.reason.endswith(".")
    assert max(map(len, rule.page.split("\n"))) <= 80


def test_the_manual_is_current():
    assert page("docs/rules.md") == manual(RULES)
