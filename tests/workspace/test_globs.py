import pytest

from prodgate.model import CannotCheck
from prodgate.workspace import GlobTable, globbed

PATHS = ["a.py", "a/b.py", "a/b/c.py", "a/[x].py", "ab/c.py", "a/new\nline/d.py"]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("*.py", ["a.py"]),
        ("a/?.py", ["a/b.py"]),
        ("a/[a-c].py", ["a/b.py"]),
        ("a/*", ["a/b.py", "a/[x].py"]),
        ("a/[z-a].py", []),
        ("a/[x].py", ["a/[x].py"]),
        ("**/c.py", ["a/b/c.py", "ab/c.py"]),
        ("a/**/?.py", ["a/b.py", "a/b/c.py", "a/new\nline/d.py"]),
        ("a/b/**", ["a/b/c.py"]),
        ("a*/c.py", ["ab/c.py"]),
        ("**c.py", ["a/b/c.py", "ab/c.py"]),
        ("**/*b*/**", ["a/b/c.py", "ab/c.py"]),
    ],
)
def test_only_a_double_star_crosses_folders(glob, expected):
    assert globbed(PATHS, glob) == expected


@pytest.mark.parametrize("wildcard", ["*a", "**/a/"])
def test_a_glob_that_could_stall_a_match_is_refused(wildcard):
    with pytest.raises(CannotCheck, match="more than 8"):
        globbed(["a" * 200, "a/" * 200], wildcard * 50 + "b")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("exp1/load.py", ["numbered", "any below"]),
        ("expert.py", []),
        ("old/a/b.py", ["folder"]),
        ("older/b.py", []),
    ],
)
def test_a_table_gives_the_values_whose_globs_cover_a_path(path, expected):
    table = GlobTable([("exp[0-9]/**", "numbered"), ("exp*/**", "any below"), ("old", "folder")])
    assert list(table.values_for(path)) == expected
