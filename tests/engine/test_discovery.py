import pytest

from tests.projects import CLEAN, dlt, etlantic, within

SCRIPT = 'import dlt\n\ndlt.pipeline("orders", destination="duckdb").run([])\n'
PIPELINE = """
    from etlantic import Extract, Pipeline

    class Orders(Pipeline):
        orders = Extract(asset="orders")

    class Refunds(Pipeline):
        refunds = Extract(asset="refunds")
    """


def checked(scratch, *options, **how):
    return [
        f"{one['tool']} {one['project']} {one['profile']}"
        for one in scratch.json("validate", *options, **how)["checked"]
    ]


@pytest.mark.parametrize(
    ("files", "options", "cwd", "expected"),
    [
        (
            within("a", CLEAN) | within("a/b", dlt()),
            [],
            ".",
            ["etlantic a production", "dlt a/b production"],
        ),
        (CLEAN | {"docs/a.md": ""}, [], "docs", ["etlantic . production"]),
        ({"a/pyproject.toml": "", "a/src/load.py": SCRIPT}, [], ".", ["dlt a production"]),
        (
            {"a/pyproject.toml": "", "a/load.py": SCRIPT, "a/docs/a.md": ""},
            [],
            "a/docs",
            ["dlt a production"],
        ),
        (
            {"a/pyproject.toml": "", "a/load.py": SCRIPT, "a/a.md": ""},
            ["a/a.md"],
            ".",
            ["dlt a production"],
        ),
        ({"a/load.py": SCRIPT, "tests/test_a.py": SCRIPT}, ["a"], ".", ["dlt a production"]),
        (CLEAN | etlantic("staging"), ["profiles/staging.json"], ".", ["etlantic . staging"]),
        (
            CLEAN | etlantic("staging"),
            ["--profile", "profiles/staging.json"],
            ".",
            ["etlantic . staging"],
        ),
        (etlantic("prod"), ["--profile", "production"], ".", ["etlantic . prod"]),
        (
            within("a", CLEAN) | within("b", CLEAN) | {"prodgate.toml": 'exclude = ["b/**"]'},
            [],
            ".",
            ["etlantic a production"],
        ),
    ],
)
def test_projects_are_found_below_above_and_by_their_code(files, options, cwd, expected, scratch):
    assert checked(scratch.write(files).stage(), *options, cwd=cwd) == expected


@pytest.mark.parametrize("target", ["shop.flows:Refunds", "src/shop/flows.py:Refunds"])
def test_a_class_target_checks_only_that_pipeline(target, scratch):
    scratch.write(CLEAN | {"src/shop/flows.py": PIPELINE}).stage()
    scratch.expect(["error unresolved-binding: refunds ="], target)


def test_configured_targets_choose_the_pipelines_of_a_profile(scratch):
    config = {"prodgate.toml": 'profile.production.targets = ["flows.py:Orders"]'}
    scratch.write(CLEAN | config | {"flows.py": PIPELINE}).stage()
    scratch.expect(["error unresolved-binding: orders ="])


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        ({"a.md": ""}, [], "found no project here"),
        ({"a.md": ""}, ["--committed"], "only what `git add` has staged"),
        ({"a.md": ""}, ["a.md"], "found no project at a.md"),
        ({"a.md": ""}, ["--profile", "a.md", "--profile", "b"], "found no project here"),
        ({"a.md": ""}, ["--profile", "a.md"], "a.md is not a profile of"),
        ({"a.py": ""}, ["a:Orders"], "defines no pipeline class"),
        (CLEAN, ["absent:Orders"], "is no file, folder, console"),
        (CLEAN, [".git"], "git's own folder"),
        (CLEAN | {"prodgate.toml": 'profile.production.targets = ["a:B"]'}, [], "names no file"),
    ],
)
def test_a_target_that_leads_nowhere_is_refused(files, options, said, scratch):
    status, _, stderr = scratch.write(files).stage().run("validate", *options)
    assert status == 2
    assert said in stderr


@pytest.mark.parametrize(("marks", "projects"), [(["py.typed"], 1), ([], 2)])
def test_a_copy_of_the_tool_itself_is_no_project(marks, projects, scratch):
    package = dict.fromkeys(["__init__.py", *marks], "") | {"helpers.py": SCRIPT}
    scratch.write(within("a", CLEAN) | within("libs/dlt", package)).stage()
    assert len(checked(scratch)) == projects
