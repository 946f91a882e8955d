import os

import pytest

from prodgate.workspace import Snapshot, View
from tests.projects import CLEAN, DEV_MODE, REMOTE, SAYN, SECRETS, within

VIEWS = {View.DEFAULT: [], View.COMMITTED: ["--committed"], View.LIVE: ["--live"]}
ON_DISK = ["ignored", "staged", "untracked"]


def seen(repository):
    return sorted(
        f"{folder}/{name}".lstrip("/")
        for folder in repository.walk("")
        for name in repository.names(folder)
    )


DLT = REMOTE | {".gitignore": ""}
IN_DEV = DLT | {".dlt/config.toml": DEV_MODE}


@pytest.mark.parametrize(
    ("view", "files", "exposed", "content"),
    [
        (View.DEFAULT, ON_DISK, ["staged", "untracked"], "edited"),
        (View.LIVE, ON_DISK, ["staged", "untracked"], "edited"),
        (View.CLONE, ["staged", "untracked"], ["staged", "untracked"], "edited"),
        (View.COMMITTED, ["deleted", "staged"], ["deleted", "staged"], "as staged"),
    ],
)
def test_each_view_in_a_repository(scratch, repository, view, files, exposed, content):
    scratch.write(
        {".gitignore": "ignored", "staged": "as staged", "deleted": "", "ignored": ""}
    ).stage()
    scratch.write({"staged": "edited", "untracked": ""})
    (scratch.root / "deleted").unlink()
    opened = repository(view)
    assert seen(opened) == [".gitignore", *files]
    assert list(filter(opened.is_exposed, ["deleted", *ON_DISK])) == exposed
    assert opened.peek("staged") == content


@pytest.mark.parametrize(
    ("view", "files", "exposed"),
    [
        (View.DEFAULT, ["a/ignored", "a/plain"], ["a/plain"]),
        (View.COMMITTED, ["a/plain"], ["a/plain"]),
        (View.LIVE, ["a/ignored", "a/plain"], []),
    ],
)
def test_each_view_outside_git(scratch, repository, view, files, exposed):
    scratch.write({".gitignore": "ignored", "a/ignored": "", "a/plain": ""})
    assert seen(repository(view)) == [".gitignore", *files]
    assert list(filter(repository(view).is_exposed, files)) == exposed
    assert not (scratch.root / ".git").exists()


@pytest.mark.parametrize(
    ("source", "passes_in"),
    [
        ("nothing", []),
        ("the shell", [View.DEFAULT, View.LIVE]),
        ("an ignored file", [View.DEFAULT, View.LIVE]),
        ("a declaration", [View.DEFAULT, View.COMMITTED]),
        ("--env-file", list(VIEWS)),
    ],
)
def test_each_view_counts_its_own_sources_of_a_secret(scratch, source, passes_in):
    name = "SOURCES__CRM__API_KEY"
    files = {
        "an ignored file": {".dlt/secrets.toml": SECRETS},
        "a declaration": {"prodgate.toml": f'[profile.production]\nprovides = ["{name}"]'},
        "--env-file": {"private/a.env": f"{name}=<<secret:api_key>>"},
    }
    script = DLT["load.py"] + 'key = dlt.secrets["sources.crm.api_key"]'
    scratch.write(
        {**DLT, "load.py": script, ".gitignore": "secrets.toml\nprivate/", **files.get(source, {})}
    ).stage()
    options = ["--env-file", "private/a.env"] if source == "--env-file" else []
    shell = {name: "<<secret:api_key>>"} if source == "the shell" else {}
    statuses = {
        view: scratch.run("validate", *VIEWS[view], *options, env=shell).status for view in VIEWS
    }
    assert statuses == {view: 0 if view in passes_in else 1 for view in VIEWS}


@pytest.mark.parametrize("view", VIEWS)
def test_installed_packages_are_never_searched(scratch, repository, view):
    scratch.write(
        {
            "env/pyvenv.cfg": "",
            "env/a/x": "",
            "a/node_modules/b/x": "",
            "node_modules/.dlt/x": "",
            "x": "",
        }
    )
    assert seen(repository(view)) == ["x"]


def test_an_ignored_folder_is_not_searched_unless_it_holds_settings(scratch, repository):
    scratch.write(
        {".gitignore": "build/\n.dlt/", "build/a/x": "", ".dlt/x": "", ".dlt/data/x": ""}
    ).stage()
    assert seen(repository()) == [".dlt/x", ".gitignore"]
    assert seen(repository(View.COMMITTED)) == [".gitignore"]


def test_a_file_in_an_ignored_folder_is_found_by_its_path(scratch, repository):
    scratch.write({".gitignore": "build/", "build/a/x": ""}).stage()
    assert [
        repository().has(path) for path in ("build/a/x", "build/a/y", "other/x", "build/\0")
    ] == [
        True,
        *[False] * 3,
    ]
    assert not repository(View.COMMITTED).has("build/a/x")


def test_a_file_with_the_name_of_a_settings_folder_is_a_file(scratch, repository):
    scratch.write({".dlt": ""}).stage()
    assert seen(repository()) == seen(repository(View.COMMITTED)) == [".dlt"]


def test_a_project_that_git_ignores_is_checked_when_it_is_named(scratch):
    scratch.write({".gitignore": "mine/", **within("mine", IN_DEV), **within("ours", DLT)}).stage()
    scratch.expect([])
    scratch.expect(
        ["error not-production-mode: dev_mode"], "mine/.dlt/config.toml", "--ignore", "PG901"
    )
    scratch.expect(["error not-production-mode: mine/.dlt/config.toml"], "mine")


def test_a_named_file_is_read_from_disk_only_if_it_is_not_staged(scratch, repository):
    scratch.write({"staged": "as staged"}).stage().write({"staged": "edited", "new": "on disk"})
    opened = repository(View.COMMITTED)
    opened.admit("staged")
    opened.admit("new")
    assert (opened.peek("staged"), opened.peek("new")) == ("as staged", "on disk")


@pytest.mark.parametrize("view", VIEWS.values())
@pytest.mark.parametrize(
    "folder", ["données d'été", "a [b] #c %20 *", "-x", ":(glob)y", "tab\there"]
)
def test_a_folder_may_have_any_name(scratch, folder, view):
    scratch.write(within(folder, IN_DEV)).stage()
    scratch.expect([f"error not-production-mode: {folder}/.dlt/config.toml"], *view)


@pytest.mark.parametrize("view", VIEWS.values())
def test_from_a_subfolder_paths_are_still_from_the_root(scratch, view):
    scratch.write(within("a", IN_DEV | {"sql/x.sql": ""}) | within("b", IN_DEV)).stage()
    scratch.expect(["error not-production-mode: a/.dlt/config.toml"], *view, cwd="a/sql")
    scratch.expect(["error not-production-mode: b/.dlt/config.toml"], "../b", *view, cwd="a")


def test_outside_git_paths_are_from_the_working_folder(scratch):
    scratch.write({"app/x": "", **within("app2", IN_DEV)})
    scratch.expect(["error not-production-mode: ../app2/.dlt/config.toml"], "../app2", cwd="app")
    scratch.expect(["error not-production-mode: app2/.dlt/config.toml"], "app2")


def test_a_path_outside_or_in_gits_own_folder_is_not_relative(scratch, repository):
    paths = [
        scratch.root,
        scratch.root / "a/..b",
        scratch.root.parent,
        scratch.root / "a/.git/config",
    ]
    assert [repository().relative(str(path)) for path in paths] == ["", "a/..b", None, None]


@pytest.mark.parametrize("view", VIEWS.values())
@pytest.mark.parametrize(
    ("link", "target"),
    [("app/.dlt", "../common"), ("app/.dlt/config.toml", "../../common/config.toml")],
)
def test_settings_are_read_through_a_link(scratch, link, target, view):
    scratch.write({"common/config.toml": DEV_MODE, "app/load.py": DLT["load.py"]})
    (scratch.root / link).parent.mkdir(parents=True, exist_ok=True)
    (scratch.root / link).symlink_to(target)
    expected = ["error not-production-mode: app/.dlt/config.toml"]
    scratch.expect(expected, *view)
    scratch.stage().expect(expected, *view)


@pytest.mark.parametrize("view", View)
def test_a_file_behind_any_linked_folder_is_found_by_its_path(scratch, repository, view):
    scratch.write({"common/a/x.sql": "select 1"})
    (scratch.root / "sql").symlink_to("common")
    scratch.stage()
    opened = repository(view)
    assert (opened.has("sql/a/x.sql"), opened.has("sql/a/y.sql")) == (True, False)
    assert opened.peek("sql/a/x.sql") == "select 1"


@pytest.mark.parametrize("view", View)
def test_a_file_is_a_link_by_itself_and_not_by_its_folder(scratch, repository, view):
    scratch.write({"real/file": ""})
    for link, target in {"real/link": "file", "folder": "real", "up": ".."}.items():
        (scratch.root / link).symlink_to(target)
    scratch.stage()
    paths = ["real/link", "folder/link", "folder", "real/file", "folder/file", "up/file"]
    assert list(filter(repository(view).is_link, paths)) == paths[:3]


def test_a_link_to_an_ignored_file_exposes_nothing_and_is_absent_from_a_clone(scratch):
    scratch.write({**DLT, ".gitignore": "/private.toml", "private.toml": SECRETS})
    (scratch.root / ".dlt/secrets.toml").symlink_to("../private.toml")
    scratch.stage()
    assert scratch.findings() == scratch.findings("--committed")
    (scratch.root / "private.toml").unlink()
    scratch.expect([])


def test_an_ignored_link_does_not_hide_a_tracked_secret(scratch):
    scratch.write({".gitignore": "secrets.toml", "common.toml": SECRETS, **DLT})
    (scratch.root / ".dlt/secrets.toml").symlink_to("../common.toml")
    scratch.stage().expect(["error inline-secret: api_key"], "--select", "inline-secret")


def test_a_broken_link_is_a_finding(scratch):
    (scratch.write(DLT).root / ".dlt/secrets.toml").symlink_to("../gone.toml")
    assert scratch.stage().findings() == scratch.findings("--committed")


@pytest.mark.parametrize(
    ("project", "name", "rules"),
    [
        (DLT, ".dlt/config.toml", []),
        (CLEAN, "etlantic.toml", []),
        (CLEAN, "prodgate.toml", []),
        (CLEAN | {"etlantic.toml": ""}, "profiles/production.json", ["parse-error"]),
    ],
)
def test_an_empty_file_means_what_it_does_to_the_tool(scratch, project, name, rules):
    scratch.write(project | {name: ""}).stage()
    for view in VIEWS.values():
        assert [finding["rule"] for finding in scratch.findings(*view)] == rules


def test_an_empty_sayn_file_stops_the_run_as_it_stops_sayn(scratch):
    assert (
        scratch.write(SAYN | {"settings.yaml": "", ".gitignore": "settings.yaml"})
        .run("validate")
        .status
        == 1
    )


def test_a_large_file_is_recognised_by_its_text_like_any_other(scratch):
    scratch.write({**DLT, "profiles/customers.json": b"[" + b"1," * 3_000_000 + b"1]"})
    scratch.expect([])


def test_a_file_too_large_to_search_does_not_drop_out_of_sight(scratch):
    scratch.write({**DLT, "profiles/production.json": b" " * 20_000_001}).stage()
    assert scratch.findings() == scratch.findings("--committed")


def test_the_root_outside_git_is_the_working_folder_or_else_the_searched_one(scratch):
    inner, beside = (
        str(scratch.write({f"{name}/x": ""}).root / name) for name in ("app/inner", "app2")
    )
    with scratch.entered(cwd="app"):
        assert (Snapshot.root_for(inner), Snapshot.root_for(beside)) == (os.getcwd(), beside)
