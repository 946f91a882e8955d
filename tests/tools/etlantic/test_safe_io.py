import pytest

from tests.tools.etlantic.projects import ASSETS, project

NO_ROOTS = ["error missing-value: safe_io"]
OUTSIDE = ['error invalid-value: "sink"']
UNKNOWN = ['warning not-checked: "sink"']


@pytest.mark.parametrize(
    ("version", "safe_io", "assets", "expected"),
    [
        (59, {}, {}, []),
        (59, {"max_read_bytes": 1000}, {}, NO_ROOTS),
        (33, {"max_read_bytes": 1000}, {}, []),
        (59, {}, {"source": {"provider": "local-files", "root": "landing"}}, NO_ROOTS),
    ],
)
def test_a_policy_needs_roots(scratch, version, safe_io, assets, expected):
    scratch.write(project(version, safe_io=safe_io, assets=ASSETS | assets))
    scratch.expect(expected, "--live")


@pytest.mark.parametrize(
    ("roots", "path", "expected"),
    [
        (["."], "data/out.json", []),
        ([""], "data/out.json", []),
        ([".."], "data/out.json", []),
        (["/"], "data/out.json", []),
        (["logs", "./data/"], "data/out.json", []),
        (["../shared"], "../shared/out.json", []),
        (["~/data"], "~/data/out.json", []),
        (["data"], "database/out.json", OUTSIDE),
        (["data/*"], "data/out.json", OUTSIDE),
        (["data"], "data/../out.json", OUTSIDE),
        (["."], "../out.json", OUTSIDE),
        (["/srv"], "/mnt/out.json", OUTSIDE),
        (["data"], "/mnt/out.json", OUTSIDE),
        (["~/data"], "~/out.json", OUTSIDE),
        (["data"], "/srv/job/data/out.json", UNKNOWN),
        (["."], "/mnt/out.json", UNKNOWN),
        (["/srv"], "data/out.json", UNKNOWN),
        (["../job/data"], "data/out.json", UNKNOWN),
    ],
)
def test_a_file_must_lie_under_an_approved_root(scratch, roots, path, expected):
    files = project(code="", safe_io={"approved_roots": roots}, assets={"sink": f"json://{path}"})
    scratch.write(files).expect(expected, "--live")


@pytest.mark.parametrize(
    ("root", "expected"), [("landing", []), ("../landing", ['error invalid-value: "root"'])]
)
def test_the_folder_of_local_files_is_taken_from_the_first_root(scratch, root, expected):
    source = {"provider": "local-files", "root": root}
    scratch.write(project(safe_io={"approved_roots": ["data"]}, assets=ASSETS | {"source": source}))
    scratch.expect(expected, "--live")
