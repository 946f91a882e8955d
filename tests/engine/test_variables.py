import pytest

from tests.projects import CREDENTIALS, DECLARATION, DECLARED, TOKEN, UNDECLARED, within
from tests.scratch import refusal

URL = "postgresql://loader:<<secret:password>>@db.example.com/shop"
VALUES = {CREDENTIALS: URL, TOKEN: "<<secret:api_key>>"}
DOTENV = "".join(f"{name}={value}\n" for name, value in VALUES.items())
NAMES_ONLY = f"{CREDENTIALS}=\n{TOKEN}=${{CRM}}\n"
NO_TOKEN = "error missing-value: sources.crm.token"
NO_CREDENTIALS = "error missing-value: postgres"
VIEWS = {"default": [], "committed": ["--committed"], "live": ["--live"]}


def listing(*paths):
    return {"prodgate.toml": f"[profile.production]\nenv-files = {list(paths)}\n"}


def rules(scratch, *options, **how):
    return {finding["rule"] for finding in scratch.findings(*options, **how)}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("files", "options", "env", "counts_in"),
    [
        pytest.param({}, [], {}, "", id="nothing"),
        pytest.param(
            {"prodgate.toml": "[profile.production]\nprovides = []"}, [], {}, "", id="an empty list"
        ),
        pytest.param(
            {"prodgate.toml": DECLARATION.replace("production", "dev")},
            [],
            {},
            "",
            id="another profile",
        ),
        pytest.param({".env": DOTENV}, [], {}, "", id="a dotenv file that nothing names"),
        pytest.param({}, [], VALUES, "default live", id="the shell"),
        pytest.param(DECLARED, [], {}, "default committed", id="provides"),
        pytest.param(
            {"prodgate.toml": '[profile.prod]\nprovides = ["*"]'},
            [],
            {},
            "default committed",
            id="*",
        ),
        pytest.param(
            listing("a.env") | {"a.env": NAMES_ONLY}, [], {}, "default committed", id="listed names"
        ),
        pytest.param(listing(".env") | {".env": DOTENV}, [], {}, "default", id="an ignored file"),
        pytest.param(
            listing("private/a") | {"private/a": DOTENV}, [], {}, "default", id="an ignored folder"
        ),
        pytest.param(listing(".env"), [], {}, "", id="an ignored file that is absent"),
        pytest.param(
            {".env": DOTENV},
            ["--env-file", ".env"],
            {},
            "default committed live",
            id="given values",
        ),
        pytest.param(
            {".env": f"{CREDENTIALS}=${{A}}\n{TOKEN}=${{B}}"},
            ["--env-file", ".env"],
            {},
            "default committed",
            id="given names",
        ),
    ],
)
def test_each_view_counts_its_own_sources(scratch, view, files, options, env, counts_in):
    unmet = {"missing-value"} if view == "live" else {"unverified-values"}
    found = rules(
        scratch.write(UNDECLARED | files).stage(),
        *VIEWS[view],
        *options,
        "--ignore",
        "ignored-setting",
        env=env,
    )
    assert found == (set() if view in counts_in else unmet)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.env", f"# production\nexport {CREDENTIALS}=''\n"),
        ("a.env", f"\ufeff{CREDENTIALS}=\r\n".encode()),
        ("deploy.yml", f"env:\n  {CREDENTIALS}: ${{{{ secrets.DB }}}}\njobs: {{}}"),
        (
            "deploy.yaml",
            f"jobs:\n  a:\n    steps:\n    - env:\n        {CREDENTIALS}: ${{{{ secrets.DB }}}}",
        ),
        ("COMPOSE.YML", f"services:\n  a:\n    environment:\n      - {CREDENTIALS}"),
        ("compose.yaml", f"services:\n  a:\n    environment:\n      {CREDENTIALS}: ${{DB}}"),
    ],
)
def test_an_env_file_declares_only_what_it_names(scratch, name, text):
    scratch.write(UNDECLARED | listing(name) | {name: text}).stage().expect(
        [NO_TOKEN], "--committed"
    )


def test_a_workflow_without_variables_declares_nothing(scratch):
    scratch.write(UNDECLARED | listing("a.yml") | {"a.yml": "jobs:\n  a:\n    steps: []"})
    assert rules(scratch) == {"unverified-values"}


def test_env_files_start_from_the_configuration(scratch):
    files = within("team", UNDECLARED | listing("../deploy/a.env")) | {"deploy/a.env": NAMES_ONLY}
    scratch.write(files).stage().expect([], "--committed")


def test_stronger_sources_override_weaker_ones(scratch):
    config = '[profile.production]\nprovides = ["LOAD__WORKERS"]\nenv-files = ["1.env", "2.env"]'
    scratch.write(
        UNDECLARED
        | {"prodgate.toml": config}
        | {f"{n}.env": f"LOAD__WORKERS={n}" for n in (1, 2, 4, 5)}
    )
    shell, given = {"LOAD__WORKERS": "3"}, ["--env-file", "4.env", "--env-file", "5.env"]
    runs = [scratch.values(), scratch.values(env=shell), scratch.values(*given, env=shell)]
    assert [values["load"]["workers"] for values in runs] == [2, 3, 5]


def test_a_pattern_hides_nothing_that_a_file_says(scratch):
    files = {
        "prodgate.toml": '[profile.production]\nprovides = ["*"]',
        ".dlt/config.toml": '[load]\nworkers = "many"',
    }
    scratch.write(UNDECLARED | files).expect(["error invalid-value: workers"])


def test_a_pattern_covers_only_what_it_matches(scratch):
    scratch.write(
        UNDECLARED | {"prodgate.toml": '[profile.prod]\nprovides = ["SOURCES__*"]'}
    ).expect([NO_CREDENTIALS])


def test_a_literal_is_judged_at_its_own_line(scratch):
    scratch.write(UNDECLARED | listing("a.env") | {"a.env": f"{NAMES_ONLY}DEV_MODE=true\n"})
    scratch.expect(["error not-production-mode: DEV_MODE"])


def test_a_file_outside_the_repository_is_reported_at_what_it_affects(scratch):
    scratch.write(within("repo", DECLARED) | {"a.env": "DEV_MODE=true\n"})
    (finding,) = scratch.findings("--env-file", "../a.env", cwd="repo")
    assert (finding["rule"], finding["variable"], finding["file"]) == (
        "not-production-mode",
        "DEV_MODE",
        "load.py",
    )


def test_a_configuration_outside_the_repository_lists_files_inside_it(scratch):
    scratch.write(within("repo", UNDECLARED | {"a.env": NAMES_ONLY}) | listing("a.env"))
    scratch.expect([], "--config", "../prodgate.toml", cwd="repo")


@pytest.mark.parametrize("options", [[], ["--profile", "dev"], ["--live"]])
def test_a_secret_in_a_listed_file_is_found_whatever_is_checked(scratch, options):
    scratch.write(
        UNDECLARED | listing("a.yml") | {"a.yml": f"env:\n  {TOKEN}: <<secret:api_key>>\n"}
    ).stage()
    scratch.expect(["error inline-secret: a.yml"], *options, "--select", "inline-secret")


def test_a_deployed_image_may_lack_a_listed_file(scratch):
    scratch.write(UNDECLARED | listing(".github/workflows/deploy.yml")).expect(
        [], "--live", env=VALUES
    )


def test_projects_that_share_declarations_are_not_blamed_for_each_other(scratch):
    other = {
        name: text.replace("postgres", "snowflake").replace("crm", "erp")
        for name, text in UNDECLARED.items()
    }
    names = [CREDENTIALS, TOKEN, "DESTINATION__SNOWFLAKE__CREDENTIALS", "SOURCES__ERP__TOKEN"]
    names += ["SAYN_CREDENTIAL_lake", "SAYN_CREDENTIAL_mart"]
    models = {
        f"{name}/project.yaml": f"required_credentials: [{name}]" for name in ("lake", "mart")
    }
    config = {"prodgate.toml": f"[profile.production]\nprovides = {names}"}
    scratch.write(within("a", UNDECLARED) | within("b", other) | models | config).expect([])


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        (listing("deploy.env"), [], "prodgate.toml:2: the repository has no file deploy.env"),
        (listing(".dlt"), [], "prodgate.toml:2: the repository has no file .dlt"),
        (listing("../a.env"), [], "prodgate.toml:2: an env file must lie in the repository"),
        (listing("/a.env"), [], "prodgate.toml:2: an env file must lie in the repository"),
        (listing(".git/config"), [], "prodgate.toml:2: an env file must lie in the repository"),
        (
            listing("a.env") | {"a.env": "A=1\nB='<<secret:password>>"},
            [],
            "a.env:2: cannot read this file",
        ),
        (
            listing("a.yml") | {"a.yml": "kind: Pod"},
            [],
            "a.yml:1: this env file is neither a GitHub workflow nor",
        ),
        ({"a.yml": "env: ["}, ["--env-file", "a.yml"], "a.yml:1: cannot read this file"),
        ({}, ["--env-file", "a.env"], "cannot open a.env"),
    ],
)
def test_an_env_file_that_cannot_be_used_stops_the_run(scratch, files, options, expected):
    assert expected in refusal(scratch.write(UNDECLARED | files).stage().run("validate", *options))


def test_a_listed_file_must_be_staged_for_the_hook(scratch):
    scratch.write(UNDECLARED | listing("a.env")).stage().write({"a.env": NAMES_ONLY})
    assert "`git add` the file" in refusal(scratch.run("validate", "--committed"))
    scratch.stage().expect([], "--committed")


def test_a_listed_link_is_not_followed_out_of_the_repository(scratch):
    scratch.write(within("repo", UNDECLARED | listing("a.env")) | {"outside.env": DOTENV})
    (scratch.root / "repo/a.env").symlink_to("../outside.env")
    assert "a.env:1: cannot read this file" in refusal(scratch.run("validate", cwd="repo"))
