import pytest

from prodgate.workspace import globbed, is_dotenv, is_template, is_test

PATHS = ["a.py", "a/b.py", "a/b/c.py", "a/[x].py", "ab/c.py", "a/new\nline/d.py"]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("*.py", ["a.py"]),
        ("a/?.py", ["a/b.py"]),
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
def test_many_wildcards_do_not_stall_a_match(wildcard):
    assert globbed(["a" * 200, "a/" * 200], wildcard * 50 + "b") == []


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("secrets.example.toml", True),
        ("a/SAMPLE_env", True),
        ("example/a.toml", False),
        ("district.json", False),
    ],
)
def test_a_template_has_the_word_in_its_own_name(path, expected):
    assert is_template(path) == expected


@pytest.mark.parametrize(
    ("path", "root", "expected"),
    [
        ("tests/a.py", "", True),
        ("app/test_a.py", "app", True),
        ("src/testing/a.py", "", True),
        ("ab_test.py", "", False),
        ("conftest.py", "", True),
        ("latest/a.py", "", False),
        ("tests/app/a.py", "tests/app", False),
    ],
)
def test_tests_are_told_by_their_path_below_the_project(path, root, expected):
    assert is_test(path, root) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (".env", True),
        ("a/.env.prod", True),
        ("prod.env", True),
        (".envrc", True),
        (".env/a.py", False),
        ("a.py", False),
    ],
)
def test_dotenv_files_are_told_by_their_name(path, expected):
    assert is_dotenv(path) == expected
