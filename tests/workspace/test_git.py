import os
import subprocess

import pytest

from prodgate.workspace import View
from prodgate.workspace.git import Git
from tests.projects import CLEAN, DEV_MODE, REMOTE, SECRETS, within
from tests.scratch import Scratch

DLT = REMOTE | {".gitignore": ""}
CONFIG = ".dlt/config.toml"
IN_DEV_MODE = [f"error not-production-mode: {CONFIG}"]


def committed(scratch):
    scratch.stage().git("commit", "-qm", "change")
    return scratch


@pytest.fixture
def git_calls(monkeypatch):
    calls, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda command, **how: calls.append(command) or start(command, **how)
    )
    return calls


@pytest.mark.parametrize("view", [[], ["--committed"]])
def test_git_is_started_no_more_often_for_more_projects(scratch, git_calls, view):
    project = {
        **DLT,
        "__init__.py": "",
        "prodgate.toml": '[profile.production]\nenv-files = [".env"]',
    }
    counts = []
    for number in (1, 10):
        scratch.write({".gitignore": ".env"})
        for index in range(number):
            scratch.write(within(f"project{index}", project))
        scratch.stage()
        git_calls.clear()
        assert len(scratch.json("validate", *view)["checked"]) == number
        counts.append(len(git_calls))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_a_file_that_is_only_meant_to_be_added_is_not_in_the_commit(scratch, repository, hashes):
    scratch.git("init", "-q", f"--object-format={hashes}")
    scratch.write({"empty": ""}).stage().write({"meant": "text"}).git(
        "add", "--intent-to-add", "meant"
    )
    assert repository(View.COMMITTED).names("") == {"empty"}
    assert repository().is_exposed("meant")


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_hides_files_from_the_disk_but_not_from_the_commit(scratch, index):
    committed(
        scratch.write(
            {
                **within("here", DLT),
                **within("away", DLT | {CONFIG: DEV_MODE}),
                "away/__init__.py": "",
            }
        )
    )
    scratch.git("sparse-checkout", "set", "--cone", index, "here")
    scratch.expect([])
    scratch.expect([f"error not-production-mode: away/{CONFIG}"], "--committed")


@pytest.mark.parametrize("view", [[], ["--committed"]])
def test_a_merge_conflict_is_a_finding_although_each_side_would_pass(scratch, view):
    committed(scratch.write({**DLT, "__init__.py": ""})).git("branch", "other")
    committed(scratch.write({CONFIG: '[runtime]\nlog_level = "ERROR"\n'})).git(
        "switch", "-q", "other"
    )
    committed(scratch.write({CONFIG: '[runtime]\nlog_level = "WARNING"\n'}))
    with pytest.raises(subprocess.CalledProcessError):
        scratch.git("merge", "-")
    (finding,) = scratch.findings(*view)
    assert "unresolved merge conflict" in finding["message"]


@pytest.mark.parametrize("is_submodule", [True, False])
def test_a_nested_repository_is_judged_by_its_own_git(scratch, is_submodule):
    scratch.write(CLEAN).stage()
    inner = DLT | {CONFIG: DEV_MODE, ".gitignore": "secrets.toml", ".dlt/secrets.toml": SECRETS}
    committed(Scratch(scratch.write(within("inner", inner)).root / "inner"))
    if is_submodule:
        scratch.stage()
    scratch.expect([f"error not-production-mode: inner/{CONFIG}"])
    scratch.expect([], "--committed")
    scratch.expect(IN_DEV_MODE, "inner", "--committed")


def test_a_submodule_that_is_not_checked_out_or_is_a_link_is_passed_over(scratch):
    scratch.write(DLT).stage()
    for name in ("absent", "loop"):
        scratch.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{name}")
    (scratch.root / "absent").mkdir()
    (scratch.root / "loop").symlink_to(".")
    assert len(scratch.json("validate")["checked"]) == 1


@pytest.mark.parametrize("as_hook", [True, False])
def test_a_linked_worktree_has_its_own_index(scratch, as_hook):
    main = committed(Scratch(scratch.root / "main").write(DLT))
    main.git("worktree", "add", "-q", "../linked")
    linked = Scratch(scratch.root / "linked").write({CONFIG: DEV_MODE})
    linked.git("add", CONFIG)
    own = main.root / ".git/worktrees/linked"
    variables = {"GIT_DIR": own, "GIT_INDEX_FILE": own / "index"} if as_hook else {}
    linked.expect(IN_DEV_MODE, "--committed", env=variables, cwd=".dlt")
    main.expect([], "--committed")


def test_a_hook_sees_the_index_of_the_commit_being_made(scratch):
    """`git commit -a` and `git commit FILE` stage into an index of their own."""
    scratch.write(DLT | {CONFIG: DEV_MODE}).stage()
    (scratch.root / ".git/index").rename(scratch.root / ".git/next-index")
    scratch.write(DLT).stage()
    variables = {"GIT_INDEX_FILE": ".git/next-index", "GIT_DIR": ".git", "GIT_WORK_TREE": "."}
    scratch.expect(IN_DEV_MODE, "--committed", env=variables, cwd=".dlt")


def test_a_hooks_variables_do_not_apply_to_another_repository(scratch):
    own = Scratch(scratch.root / "own").write(DLT).stage()
    Scratch(scratch.root / "other").write(DLT | {CONFIG: DEV_MODE}).stage()
    folder = own.root / ".git"
    variables = {
        "GIT_DIR": folder,
        "GIT_INDEX_FILE": folder / "index",
        "GIT_OBJECT_DIRECTORY": folder / "objects",
    }
    own.expect(IN_DEV_MODE, "../other", "--committed", env=variables)


@pytest.mark.parametrize("in_git", [True, False])
def test_git_says_which_absent_paths_it_would_ignore(scratch, in_git):
    scratch.write({".gitignore": "*.env\n!public.env\n"})
    (scratch.root / "link").symlink_to(".")
    if in_git:
        scratch.stage()
    answers = {
        "a.env": True,
        "public.env": False,
        "link/a.env": False,
        ":(é)/b.env": True,
        "a\0.env": False,
        "a": False,
    }
    with scratch.entered({"GIT_LITERAL_PATHSPECS": 1}), Git(str(scratch.root)) as git:
        assert {path: git.ignores(path) for path in answers} == answers


def test_a_blob_is_cut_at_the_limit_and_the_next_one_is_whole(scratch):
    scratch.write({"long": "x" * 100_000, "short": "12345"}).stage()
    with scratch.entered(), Git(str(scratch.root)) as git:
        blobs = git.staged_files().tracked
        assert git.blobs([blobs["long"], blobs["short"], blobs["short"]], 5) == [
            b"xxxxx",
            b"12345",
            b"12345",
        ]


def test_a_staged_file_whose_object_is_missing_is_a_finding(scratch):
    scratch.write(DLT).stage().git("update-index", "--cacheinfo", f"100644,{'1' * 40},{CONFIG}")
    scratch.expect([f"error parse-error: {CONFIG}"], "--committed")


def test_a_replacement_object_does_not_stand_in_for_what_is_staged(scratch):
    clean = scratch.write(DLT).stage().git("rev-parse", f":{CONFIG}").strip()
    staged = scratch.write({CONFIG: DEV_MODE}).stage().git("rev-parse", f":{CONFIG}").strip()
    scratch.git("replace", staged, clean)
    scratch.expect(IN_DEV_MODE, "--committed")


@pytest.mark.parametrize("view", [[], ["--committed"], ["--live"]])
@pytest.mark.parametrize(
    ("damage", "variables", "cause"),
    [
        ({}, {"PATH": os.devnull}, "git is needed"),
        ({}, {"GIT_TEST_ASSUME_DIFFERENT_OWNER": 1}, "safe.directory"),
        ({".git/index": "broken"}, {}, "git status"),
        ({".git/HEAD": "broken"}, {}, "git status"),
    ],
)
def test_without_an_answer_from_git_nothing_passes(scratch, damage, variables, cause, view):
    scratch.write(CLEAN).stage()
    inner = Scratch(scratch.root / "inner").write(DLT).stage().write(damage)
    run = inner.run("validate", *view, env=variables)
    assert (run.status, run.stdout) == (2, "")
    assert cause in " ".join(run.stderr.split())


def test_a_deployed_image_needs_no_git(scratch):
    assert scratch.write(DLT).run("validate", "--live", env={"PATH": os.devnull}).status == 0
