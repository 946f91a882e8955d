"""The published hook's entry, run by git itself."""

import pytest
import yaml

from tests.integrations.shell import bash, load, program
from tests.projects import etlantic, within

(HOOK,) = load(".pre-commit-hooks.yaml")
DEVELOPMENT = {"profiles/dev.json": '{"name": "dev", "security_mode": "development"}'}
GOOD, BAD = etlantic(concurrency=2), etlantic(plugin_allowlist={})


@pytest.fixture
def repository(scratch):
    """One commit, with a project in a subfolder that `init` set up, and then the hook."""
    scratch.write(within("data team", etlantic() | DEVELOPMENT)).run("init")
    scratch.stage().git("commit", "-qm", "Start")
    program(scratch.root / ".git/hooks/pre-commit", HOOK["entry"])
    return scratch


def test_the_hook_always_checks_everything_and_shows_its_warnings():
    assert (HOOK["id"], HOOK["pass_filenames"], HOOK["always_run"], HOOK["verbose"]) == (
        "prodgate",
        False,
        True,
        True,
    )


def test_init_writes_the_same_hook_for_an_installed_prodgate(scratch):
    scratch.write(GOOD).run("init")
    (repo,) = yaml.safe_load((scratch.root / ".pre-commit-config.yaml").read_text())["repos"]
    (local,) = repo["hooks"]
    assert repo["repo"] == "local"
    assert local == {key: HOOK[key] for key in local} | {"language": "system"}


@pytest.mark.parametrize(
    ("folder", "commit"), [(".", "git commit -am Change"), ("linked", "git commit -m Change .")]
)
def test_a_bad_commit_is_refused_and_a_good_one_accepted(repository, programs, folder, commit):
    repository.git("worktree", "add", "-q", "linked")
    project = f"{folder}/data team"
    refused = bash(commit, repository.write(within(project, BAD)).root / project, programs)
    assert refused.returncode == 1
    assert "--> data team/profiles/production.json:" in refused.stdout
    assert (
        bash(commit, repository.write(within(project, GOOD)).root / project, programs).returncode
        == 0
    )


def test_a_fix_that_is_not_staged_does_not_count(repository, programs):
    repository.write(within("data team", BAD)).stage().write(within("data team", GOOD))
    assert "PMPLUG401" in bash("git commit -m Change", repository.root, programs).stdout


def test_a_commit_that_only_deletes_the_profile_is_refused(repository, programs):
    run = bash(
        "git rm -q */profiles/production.json; git commit -m Delete", repository.root, programs
    )
    assert (run.returncode, "Failed: " in run.stdout) == (1, True)
