import pytest

from prodgate.workspace import is_dotenv, is_template, is_test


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
        ("app/test_a.py", "app", False),
        ("src/testing/a.py", "", False),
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
