import pytest

from prodgate.analysis.python import find_module, import_folders

FILES = {"jobs.py", "jobs/__init__.py", "jobs/__main__.py", "src/app/load.py", "etl/jobs.py"}


@pytest.mark.parametrize(
    ("dotted", "folder", "expected"),
    [
        ("jobs", "", "jobs/__init__.py"),
        ("jobs", "etl", "etl/jobs.py"),
        ("app.load", "etl/deep", "src/app/load.py"),
        ("app", "", None),
    ],
)
def test_the_nearest_folder_that_has_a_module_gives_its_file(dotted, folder, expected):
    assert find_module(dotted, import_folders(folder), FILES.__contains__) == expected


def test_a_package_that_is_started_gives_its_main_file():
    assert find_module("jobs", [""], FILES.__contains__, as_main=True) == "jobs/__main__.py"
