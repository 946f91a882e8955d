from pathlib import Path

import pytest

from tests.projects import DECLARATION, DECLARED, UNDECLARED, etlantic, within
from tests.scratch import refusal

FAULTY = etlantic(plugin_allowlist={})
FAULT = "empty-allowlist: plugin_allowlist"
LOWERED = '[rules]\nempty-allowlist = "warning"\n'
IN_PYPROJECT = '[tool.prodgate.rules]\nempty-allowlist = "warning"\n'
IGNORE = '[[ignore]]\nrule = "PG301"\n'


@pytest.mark.parametrize(
    ("text", "line", "problem", "fix"),
    [
        ('fail_on = "error"', 1, "unknown key `fail_on`", "did you mean `fail-on`?"),
        ("colour = 1", 1, "unknown key `colour`", "use `profiles`, `exclude`"),
        ('rules-dir = "rules"', 1, "unknown key `rules-dir`", ""),
        (
            'fail-on = "Warning"',
            1,
            "`fail-on` must be `error`, `warning` or `never`",
            "did you mean `warning`?",
        ),
        ('profiles = "prod"', 1, "`profiles` must be a list", 'write `profiles = ["production"]`'),
        (
            "[profiles.prod]\nprovides = []",
            1,
            "`profiles` must be a list",
            "`profile.NAME`, without the s",
        ),
        ('profile = "prod"', 1, "`profile` must be a table", 'write `profiles = ["production"]`'),
        ('exclude = [\n"a",\n""]', 3, "each entry of `exclude` must be a glob", "in quotes"),
        ("provides = []", 1, "`provides` does not belong here", "move it under `[profile.NAME]`"),
        (
            "[profile]\nproduction = true",
            2,
            "`production` does not belong here",
            "under `[profile.NAME]`",
        ),
        (
            "[profile.prod]\nexclude = []",
            2,
            "`exclude` does not belong here",
            "move it above the first table",
        ),
        (
            "[rules]\nschemas = []",
            2,
            "`schemas` does not belong here",
            "move it above the first table",
        ),
        ("[tool.prodgate]\nexclude = []", 1, "unknown key `tool`", "only pyproject.toml needs"),
        (
            '[profile.prod]\nprovides = ["A=<<secret:password>>"]',
            2,
            "the name of one variable",
            "no value",
        ),
        (
            '[profile.prod]\nprovides = ["A,B"]',
            2,
            "the name of one variable",
            "each name in its own quotes",
        ),
        ('[profile.prod]\nprovides = ["$A"]', 2, "the name of one variable", "no `$`"),
        (
            '[profile.prod]\nproduction = "no"',
            2,
            "must be `true` or `false`",
            "`production = false`",
        ),
        ('[profile.prod]\ntargets = ["a.py"]', 2, "must be a pipeline", "file.py:Class"),
        ('[rules]\nPG403 = "warn"', 2, "`rules.PG403` must be", "did you mean `warning`?"),
        (
            '[rules]\nlocal-resouce = "off"',
            2,
            "there is no rule `local-resouce`",
            "did you mean `local-resource`?",
        ),
        ('[rules]\nneeds-timeout = "off"', 2, "there is no rule", "`--rules DIR`"),
        ('ignore = ["PG301"]', 1, "each entry of `ignore` must be a table", "under `[rules]`"),
        ('[ignore]\nrule = "PG301"', 1, "`ignore` must be a list", "double brackets"),
        (f'{IGNORE}file = "a"', 1, "`ignore.reason` must be set", "add `reason`"),
        (f'{IGNORE}file = "a"\nreason = " "', 4, "`ignore.reason` must be a few words", "why"),
        (f'{IGNORE}path = "a"\nreason = "b"', 3, "unknown key `path`", "`file`"),
        (
            '[[ignore]]\nrule = "inline-secrets"\nfile = "a"\nreason = "b"',
            2,
            "no rule",
            "mean `inline-secret`?",
        ),
        ('exclude = ["' + "*a" * 50 + '"]', 1, "more than 8 `*`", "split it"),
        ("[rules]\n[rules]", 2, "`rules` is given twice", "delete one"),
        ("\nexclude = [<<secret:password>>]", 2, "cannot read this file", ""),
        ('"<<secret:github>>" = 1', 1, "unknown key", ""),
    ],
)
def test_a_mistake_stops_the_run_with_its_line_and_a_fix(scratch, text, line, problem, fix):
    message = refusal(scratch.write(FAULTY | {"prodgate.toml": text}).run("validate"))
    said, _, helped = message.partition(" help: ")
    assert said.startswith(f"error: prodgate.toml:{line}: ")
    assert problem in said
    assert helped
    assert fix in helped


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[tool.prodgate]\nprovides = []", "move it under `[tool.prodgate.profile.NAME]`"),
        ("[tool.prodgate.rules]\nexclude = []", "move it directly under `[tool.prodgate]`"),
        ("[tool]\nprodgate = 1", "`tool.prodgate` must be a table"),
        ("[tool.prodgate]\nexclude =", "pyproject.toml:2: cannot read this file"),
    ],
)
def test_a_mistake_in_pyproject_is_worded_for_that_file(scratch, text, expected):
    assert expected in refusal(scratch.write(FAULTY | {"pyproject.toml": text}).run("validate"))


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({"a/b/prodgate.toml": LOWERED}, "warning"),
        ({"prodgate.toml": LOWERED}, "warning"),
        ({"a/pyproject.toml": IN_PYPROJECT}, "warning"),
        ({"prodgate.toml": LOWERED, "a/prodgate.toml": ""}, "error"),
        ({"prodgate.toml": "", "pyproject.toml": IN_PYPROJECT}, "error"),
        (
            {
                "prodgate.toml": LOWERED,
                "a/pyproject.toml": '[project]\ndependencies = ["prodgate"]',
            },
            "warning",
        ),
        ({"a/prodgate.toml": LOWERED, "pyproject.toml": "prodgate = ["}, "warning"),
        ({"other/prodgate.toml": LOWERED}, "error"),
        ({"prodgate.toml": b"\xef\xbb\xbf" + LOWERED.replace("\n", "\r\n").encode()}, "warning"),
    ],
)
def test_the_nearest_configuration_applies_alone(scratch, files, level):
    scratch.write(within("a/b", FAULTY) | files).stage()
    scratch.expect([f"{level} empty-allowlist: a/b/profiles/production.json"], cwd="a/b")


def test_the_committed_view_reads_the_staged_configuration(scratch):
    scratch.write(FAULTY | {"prodgate.toml": ""}).stage().write({"prodgate.toml": LOWERED})
    scratch.expect([f"error {FAULT}"], "--committed")
    scratch.expect([f"warning {FAULT}"])


@pytest.mark.parametrize(
    ("name", "text"), [("central.toml", LOWERED), ("pyproject.toml", IN_PYPROJECT)]
)
def test_a_given_configuration_replaces_even_a_broken_one(scratch, name, text):
    scratch.write(within("repo", FAULTY | {"prodgate.toml": "nonsense"}) | {name: text})
    scratch.expect([f"warning {FAULT}"], "--config", f"../{name}", cwd="repo")


def test_a_given_pyproject_must_configure_prodgate(scratch):
    run = scratch.write(FAULTY | {"pyproject.toml": "[project]"}).run(
        "validate", "--config", "pyproject.toml"
    )
    assert "there is no `[tool.prodgate]`" in refusal(run)


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (LOWERED, [], 0),
        ('fail-on = "warning"\n' + LOWERED, [], 1),
        ('fail-on = "warning"\n' + LOWERED, ["--fail-on", "error"], 0),
        ('fail-on = "never"', [], 0),
        ('[rules]\npmplug401 = "off"', ["--fail-on", "warning"], 0),
    ],
)
def test_levels_and_the_threshold_decide_the_exit_code(scratch, text, options, status):
    assert (
        scratch.write(FAULTY | {"prodgate.toml": text}).run("validate", *options).status == status
    )


@pytest.mark.parametrize(
    ("glob", "excluded"),
    [
        *(
            (glob, True)
            for glob in [
                "old",
                "old/",
                "./old",
                "/old",
                "old/**",
                "**/one",
                "old/*",
                "o?d",
                "[n-p]ld/**",
                "o*/**",
            ]
        ),
        *((glob, False) for glob in ["one", "ol", "team/old", "*.json", "[a-c]ld/**"]),
    ],
)
def test_exclude_starts_from_the_configuration_and_covers_what_is_below(scratch, glob, excluded):
    files = (
        {"prodgate.toml": f'exclude = ["{glob}"]'}
        | within("old/one", FAULTY)
        | within("new", etlantic())
    )
    assert bool(scratch.write(within("team", files)).stage().findings()) is not excluded


def test_profiles_says_what_a_bare_run_checks(scratch):
    scratch.write(
        etlantic()
        | {"profiles/dev.json": '{"name": "dev"}', "prodgate.toml": 'profiles = ["prod"]'}
    )
    checked = [
        scratch.json("validate", *options)["checked"] for options in ([], ["--profile", "dev"])
    ]
    assert [[one["profile"] for one in run] for run in checked] == [["production"], ["dev"]]


@pytest.mark.parametrize(("name", "production"), [("staging", False), ("ci", True)])
def test_the_configuration_says_what_is_production(scratch, name, production):
    scratch.write(
        UNDECLARED | {"prodgate.toml": f"[profile.{name}]\nproduction = {str(production).lower()}"}
    )
    assert scratch.run("validate", "--profile", name).status == int(production)


@pytest.mark.parametrize(
    ("target", "unbound"), [("shop.flows:Bound", []), ("shop/flows.py:Unbound", ["refunds"])]
)
def test_targets_choose_the_pipelines_of_a_profile(scratch, target, unbound):
    flows = """\
        from etlantic import Extract, Pipeline
        class Bound(Pipeline):
            rows = Extract(asset="orders")
        class Unbound(Pipeline):
            rows = Extract(asset="refunds")
        """
    files = {
        "shop/flows.py": flows,
        "prodgate.toml": f'[profile.production]\ntargets = ["{target}"]',
    }
    scratch.write(etlantic(assets={"orders": "json://orders.json"}) | files)
    scratch.expect([f"error unresolved-binding: {asset}" for asset in unbound])


def test_prod_stands_for_production(scratch):
    scratch.write(DECLARED).expect([], "--profile", "prod")


def test_prod_is_not_production_where_a_project_has_both(scratch):
    profiles = {
        ".dlt/.workspace": "",
        ".dlt/prod.config.toml": "",
        ".dlt/production.config.toml": "",
    }
    findings = scratch.write(UNDECLARED | profiles | {"prodgate.toml": DECLARATION}).findings()
    assert [(f["rule"], f["profiles"]) for f in findings] == [("unverified-values", ["prod"])]


def test_a_configuration_of_format_1_keeps_its_meaning(scratch):
    """The sample is frozen: users have files like it. If this fails, change the code."""
    files = {
        "prodgate.toml": Path(__file__)
        .with_name("frozen")
        .joinpath("prodgate-1.toml")
        .read_bytes(),
        "policy/team.schema.json": '{"properties": {"concurrency": {"maximum": 16}}}',
        "deploy/production.env": "SOURCES__CRM__TOKEN=\n",
        "orders/profiles/staging.json": '{"name": "staging"}',
        "orders/pipeline.py": "from etlantic import Pipeline\n\nclass Orders(Pipeline): ...\n",
    }
    orders = etlantic(
        plugin_allowlist={},
        concurrency=64,
        resources={"demo": "postgresql://a:<<secret:password>>@b/c"},
    )
    scratch.write(
        files
        | within("ingest", UNDECLARED)
        | within("orders", orders)
        | within("experiments/one", FAULTY)
    ).stage()
    scratch.expect(
        [
            "warning empty-allowlist: orders/profiles/production.json",
            "warning team-policy: concurrency",
        ],
        "--committed",
    )
    assert scratch.run("validate", "--committed").status == 1
