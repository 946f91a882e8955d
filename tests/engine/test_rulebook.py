import pytest

from prodgate.engine.config import rulebook
from tests.projects import etlantic
from tests.scratch import refusal

RULE = '''
    """A run must have a time limit.

    Otherwise a stuck run holds its locks.
    """

    from prodgate.model import Level, Problem, rule


    @rule("needs-timeout", Level.ERROR, production_only=True)
    def check(profile):
        timeout = profile.values.at("timeout_seconds")
        if timeout.value is None:
            yield Problem("there is no time limit", timeout.origin, "set `timeout_seconds`")
    '''


def test_a_folder_of_rules_runs_and_is_explained_like_the_built_in_ones(scratch):
    scratch.write(etlantic() | {"ours/timeout.py": RULE, "ours/_helpers.py": "1 / 0"}).stage()
    scratch.expect(["error needs-timeout: profiles/production.json"], "--rules", "ours")
    assert scratch.run("validate", "--rules", "ours").stdout.startswith(
        "error[needs-timeout]: there is no time limit"
    )
    assert "holds its locks" in scratch.run("explain", "needs-timeout", "--rules", "ours").stdout
    scratch.expect([])


@pytest.mark.parametrize("target", ["team_rules", "team_rules.timeout", "team_rules.timeout:check"])
def test_an_entry_point_names_a_package_a_module_or_a_rule(target, scratch, monkeypatch, request):
    plugin = {
        "site/team_rules/__init__.py": "",
        "site/team_rules/timeout.py": RULE,
        "site/team-1.dist-info/METADATA": "Name: team\n",
        "site/team-1.dist-info/entry_points.txt": f"[prodgate.rules]\nteam = {target}\n",
    }
    scratch.write(etlantic() | plugin).stage()
    monkeypatch.syspath_prepend(scratch.root / "site")
    rulebook._installed_rules.cache_clear()
    request.addfinalizer(rulebook._installed_rules.cache_clear)
    scratch.expect(["error needs-timeout: profiles/production.json"])


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "is not a folder"),
        ({"ours/a.py": ""}, "holds no rule"),
        ({"ours/a.py": "\ndef ("}, "SyntaxError at a.py:2"),
        (
            {"ours/a.py": RULE.replace("needs-timeout", "inline-secret")},
            "two rules are called `inline-secret`",
        ),
        (
            {"ours/a.py": RULE.replace("timeout.value", "int('<<secret:password>>')")},
            "failed: ValueError at a.py",
        ),
        ({"ours/a.py": RULE.replace("yield Problem(", "yield (")}, "must yield `Problem`s"),
    ],
)
def test_a_broken_rule_stops_the_run(files, said, scratch):
    status, _, stderr = scratch.write(etlantic() | files).stage().run("validate", "--rules", "ours")
    assert status == 2
    assert said in stderr


def test_a_crash_in_a_users_rule_gives_its_traceback(scratch):
    broken = RULE.replace("timeout.value", "timeout.valeu")
    stderr = (
        scratch.write(etlantic() | {"ours/a.py": broken}).run("validate", "--rules", "ours").stderr
    )
    assert "Traceback (most recent call last):" in stderr
    assert "in check" in stderr
    assert "AttributeError: `valeu`" in stderr


def test_options_that_leave_no_rule_are_refused(scratch):
    outcome = scratch.write(etlantic()).run(
        "validate", "--select", "PG301", "--ignore", "inline-secret"
    )
    assert "nothing would be checked" in refusal(outcome)
