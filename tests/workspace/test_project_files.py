import pytest

from prodgate.documents import Format
from prodgate.workspace import ConfigFile, ProjectFiles


@pytest.fixture
def project_files(scratch, repository):
    def open_files(files, root="", named=None):
        scratch.write(files)
        return ProjectFiles(repository(), root, sorted(files), named)

    return open_files


def test_files_in_a_folder_are_only_those_directly_in_it(project_files):
    files = dict.fromkeys(["app/a", "app/tasks/b", "app/tasks/old/c", "app/tasks2/d"], "")
    assert project_files(files, "app").files_in("tasks") == ["app/tasks/b"]
    assert project_files(files, "app").files_in(".") == ["app/a"]
    assert project_files(files | {"top": ""}).files_in(".") == ["top"]


def test_a_file_is_parsed_once(project_files):
    opened, file = project_files({"a.json": "1"}), ConfigFile("a.json", Format.JSON)
    assert opened.read(file) is opened.read(file)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("load.py", "", True),
        ("load.sql", "", False),
        ("tests/load.py", "", False),
        ("conftest.py", "", False),
        ("test_load.py", "def test_rows(): ...", False),
        ("test_load.py", "import pytest", False),
        ("test_load.py", "class TestLoad: ...", False),
        ("test_results_pipeline.py", "run()", True),
        ("test_results_pipeline.py", "@resource\ndef test_results(): ...", True),
        ("pipelines/testing/load.py", "run()", True),
        ("pipelines/testing/load.py", "import unittest", False),
        ("library/testing/samples.py", "", False),
        ("library/testing/samples.py", "if __name__ == '__main__': run()", True),
        ("bin/load", "#!/usr/bin/env python3\n", True),
        ("bin/load", "#!/usr/bin/env -S uv run --script\n", True),
        ("bin/load", "#!/bin/sh\npython load.py", False),
    ],
)
def test_a_script_is_told_by_its_content_where_its_name_leaves_doubt(
    project_files, path, text, expected
):
    package = {"library/__init__.py": "", "library/testing/__init__.py": ""}
    assert (path in project_files(package | {path: text}).scripts) is expected


def test_a_test_that_the_user_names_is_a_script(project_files):
    assert project_files({"tests/a.py": ""}, named="tests/a.py").scripts == ["tests/a.py"]
