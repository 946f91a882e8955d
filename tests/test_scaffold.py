import re
import shlex
import tomllib

import pytest
import yaml

from tests.projects import CREDENTIALS, DECLARED, TOKEN, UNDECLARED, etlantic, job, within, workflow
from tests.scratch import refusal

HOOK, WORKFLOW = ".pre-commit-config.yaml", ".github/workflows/prodgate.yml"
SAYN = {"project.yaml": "required_credentials: [warehouse]\n"}
FROM_ENVIRON = """
    import dlt, os
    dlt.pipeline("a", destination=dlt.destinations.mssql(os.environ["DB"])).run([])
    """
WORKSPACE = {".dlt/.workspace": "", ".dlt/prod.config.toml": "", ".dlt/dev.config.toml": ""}


def provides(scratch, path="prodgate.toml"):
    tables = tomllib.loads((scratch.root / path).read_text(encoding="utf-8")).get("profile", {})
    return {name: table["provides"] for name, table in tables.items()}


def contents(scratch):
    return {path: path.read_bytes() for path in scratch.root.rglob("*") if path.is_file()}


def lines_after(heading, run):
    return re.search(rf"(?s){re.escape(heading)}:\n\n(.*?\n)\n(?:Kept|Wrote|Did|Next)", run.stdout)[
        1
    ]


def stage_as_told(scratch, run, cwd="."):
    for command in re.findall(r"(?m)^ {5}git (.*)", run.stdout):
        scratch.git("-C", cwd, *shlex.split(command))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (UNDECLARED, {"production": [CREDENTIALS, TOKEN]}),
        (UNDECLARED | WORKSPACE, {"prod": [CREDENTIALS, TOKEN]}),
        (
            UNDECLARED | WORKSPACE | {".dlt/eu.config.toml": ""},
            {"prod": [CREDENTIALS, TOKEN], "eu": [CREDENTIALS, TOKEN]},
        ),
        (
            UNDECLARED | {".dlt/secrets.toml": 'sources.crm.token = "<<secret:api_key>>"'},
            {"production": [CREDENTIALS, TOKEN]},
        ),
        (
            UNDECLARED | {"a.py": FROM_ENVIRON},
            {"production": ["DB", CREDENTIALS, TOKEN]},
        ),
        (SAYN, {"production": ["SAYN_CREDENTIAL_warehouse"]}),
        (etlantic(), {"production": []}),
        (
            etlantic() | etlantic("eu west"),
            {"production": [], "eu west": []},
        ),
    ],
)
def test_it_declares_what_a_clone_lacks_and_the_hook_then_passes(scratch, files, expected):
    run = scratch.write(files).run("init", env={TOKEN: "<<secret:api_key>>"})
    assert provides(scratch) == expected
    assert ("Check that production really sets" in run.stdout) == any(expected.values())
    assert max(map(len, run.stdout.splitlines())) <= 80
    stage_as_told(scratch, run)
    scratch.expect([], "--committed")


@pytest.mark.parametrize("key", ["sources.*", "sources.crm.a b", "sources.crm.a=\\x1b"])
def test_a_name_that_is_a_pattern_or_no_variable_is_never_declared(scratch, key):
    scratch.write(
        UNDECLARED | {"load.py": UNDECLARED["load.py"].replace("sources.crm.token", key)}
    ).run("init")
    assert provides(scratch) == {"production": [CREDENTIALS]}


def test_a_secret_written_in_place_of_a_name_is_not_copied(scratch):
    scratch.write({"project.yaml": "required_credentials: [<<secret:github>>]"}).run("init")
    assert not scratch.secrets.appear_in((scratch.root / "prodgate.toml").read_text())


@pytest.mark.parametrize("cwd", [".", "data team/ingest", "web"])
def test_the_whole_repository_is_set_up_from_any_folder(scratch, cwd):
    scratch.write(
        within("data team/ingest", UNDECLARED)
        | within("data team/models", SAYN)
        | {"web/index.html": ""}
    ).stage()
    run = scratch.run("init", cwd=cwd)
    assert provides(scratch, "data team/prodgate.toml") == {
        "production": [CREDENTIALS, "SAYN_CREDENTIAL_warehouse", TOKEN]
    }
    stage_as_told(scratch, run, cwd)
    assert {HOOK, WORKFLOW} <= set(scratch.git("ls-files").splitlines())
    scratch.expect([], "--committed")


def test_a_project_with_its_own_configuration_keeps_it(scratch):
    run = scratch.write(within("a", DECLARED) | within("b", SAYN)).run("init")
    assert run.stdout.startswith(
        "Kept a/prodgate.toml: there is nothing to add.\nWrote b/prodgate.toml.\n"
    )


def test_unrelated_files_are_not_staged_and_ignored_ones_of_ours_are(scratch):
    scratch.write(SAYN | {".gitignore": ".*\n"}).stage().write({"notes.txt": ""})
    stage_as_told(scratch, scratch.run("init"))
    assert set(scratch.git("ls-files").split()) == {"project.yaml", "prodgate.toml", HOOK, WORKFLOW}


def test_a_second_run_changes_nothing(scratch):
    scratch.write(UNDECLARED).run("init")
    before = contents(scratch)
    assert scratch.run("init").stdout.count("there is nothing to add") == 3
    assert contents(scratch) == before


@pytest.mark.parametrize(
    ("name", "text", "heading"),
    [
        ("prodgate.toml", 'fail-on = "warning"\n', "At its end, add"),
        ("pyproject.toml", "[tool.prodgate]\n[tool.ruff]\n", "At its end, add"),
        ("prodgate.toml", "[profile.prod]\n", "Under [profile.prod], set"),
        (
            "pyproject.toml",
            "[tool.prodgate.profile.production]\n",
            "Under [tool.prodgate.profile.production], set",
        ),
    ],
)
def test_an_existing_configuration_is_told_what_to_add(scratch, name, text, heading):
    run = scratch.write(UNDECLARED | {name: text}).run("init")
    assert [path.read_text() for path in scratch.root.glob("*.toml")] == [text]
    scratch.write({name: text + lines_after(heading, run)}).expect([])


def test_a_declaration_that_fell_behind_keeps_its_names(scratch):
    run = scratch.write(
        UNDECLARED | {"prodgate.toml": '[profile.production]\nprovides = ["DESTINATION__*"]'}
    ).run("init")
    assert tomllib.loads(lines_after("set", run)) == {"provides": ["DESTINATION__*", TOKEN]}


@pytest.mark.parametrize(
    "text",
    [
        "repos:\n",
        "repos:\n- repo: meta\n  hooks: []  # id: prodgate\n",
        "repos:\n-   repo: meta\n    hooks: []\n",
        "repos:\n    - repo: meta\n      hooks: []\n",
    ],
)
def test_the_hook_to_add_is_indented_like_those_that_exist(scratch, text):
    run = scratch.write(SAYN | {HOOK: text}).run("init")
    assert (scratch.root / HOOK).read_text() == text
    assert (
        yaml.safe_load(text + lines_after("Under `repos:`, add", run))["repos"][-1]["hooks"][0][
            "id"
        ]
        == "prodgate"
    )


def test_a_workflow_that_is_in_the_way_is_kept_and_ours_is_printed_whole(scratch):
    run = scratch.write(SAYN | {WORKFLOW: "name: mine\n"}).run("init")
    assert (scratch.root / WORKFLOW).read_text() == "name: mine\n"
    (scratch.root / WORKFLOW).unlink()
    scratch.run("init")
    assert lines_after("Make it say", run) == (scratch.root / WORKFLOW).read_text()


@pytest.mark.parametrize(
    ("link", "target"), [(".github", "outside"), (HOOK, "outside/a"), (WORKFLOW, "outside/a")]
)
def test_nothing_is_written_through_a_link(scratch, link, target):
    scratch.write(within("repo", SAYN))
    outside, path = scratch.root / "outside", scratch.root / "repo" / link
    outside.mkdir()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(scratch.root / target)
    assert (
        "prodgate validate --committed"
        in scratch.run("init", cwd="repo").stdout.partition("Next:")[0]
    )
    assert (path.is_symlink(), list(outside.iterdir())) == (True, [])


def test_a_file_that_cannot_be_written_is_named_and_leaves_no_draft(scratch):
    assert "cannot write" in refusal(scratch.write(SAYN | {".github": "a file"}).run("init"))
    assert list(scratch.root.rglob("*.tmp")) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [({"a.txt": ""}, "found no project"), (SAYN | {"prodgate.toml": "a = 1"}, "unknown key")],
)
def test_nothing_is_written_when_nothing_can_be_checked(scratch, files, expected):
    before = contents(scratch.write(files))
    assert expected in refusal(scratch.run("init"))
    assert contents(scratch) == before


def test_a_folders_name_stays_text(scratch):
    run = scratch.write(within("\x1b[2J##[error]", SAYN)).run("init")
    assert "Wrote" in run.stdout
    assert "\x1b" not in run.stdout
    assert "##[" not in run.stdout


@pytest.mark.parametrize(
    ("runner", "declared", "remark"),
    [("ubuntu-latest", [], "load.py\n"), ("self-hosted", [TOKEN], "not all its variables")],
)
def test_it_shows_the_runs_and_declares_only_what_none_supplies(scratch, runner, declared, remark):
    run = scratch.write(UNDECLARED | workflow(load=job(CREDENTIALS, runner=runner))).run("init")
    assert provides(scratch) == {"production": declared}
    assert ".github/workflows/daily.yml:load starts load.py" in run.stdout
    assert remark in run.stdout


def test_one_table_serves_a_project_with_prod_and_one_with_production(scratch):
    run = scratch.write(within("a", UNDECLARED | WORKSPACE) | within("b", SAYN)).run("init")
    assert provides(scratch) == {"production": [CREDENTIALS, "SAYN_CREDENTIAL_warehouse", TOKEN]}
    stage_as_told(scratch, run)
    scratch.expect([], "--committed")
