import pytest

from tests.tools.etlantic.projects import (
    ASSETS,
    verdict,
    write,
)

NO_ROOTS = ["error missing-value safe_io.approved_roots"]


@pytest.mark.parametrize(
    ("version", "safe_io", "assets", "expected"),
    [
        (59, {}, {}, []),
        (59, {"max_read_bytes": 1000}, {}, NO_ROOTS),
        (33, {"max_read_bytes": 1000}, {}, []),
        (59, {}, {"source": {"provider": "local-files", "root": "landing"}}, NO_ROOTS),
        (59, {"approved_roots": ["."]}, {}, []),
        (59, {"approved_roots": ["logs", "./data/"]}, {}, []),
        (
            59,
            {"approved_roots": ["data"]},
            {"sink": "json://database/out.json"},
            ["error invalid-value assets.sink"],
        ),
        (59, {"approved_roots": [".", "/srv"]}, {"sink": "json:///mnt/out.json"}, []),
        (59, {"approved_roots": ["../job/data"]}, {}, []),
    ],
)
def test_files_must_lie_under_the_approved_roots(scratch, version, safe_io, assets, expected):
    assert verdict(write(scratch, version, safe_io=safe_io, assets=ASSETS | assets)) == expected
