import pytest

from prodgate.documents import Format
from prodgate.workspace import ConfigFile, ProjectFiles


@pytest.fixture
def site(scratch, repository):
    def site_of(files, root="", named=None):
        scratch.write(files)
        return ProjectFiles(repository(), root, sorted(files), named)

    return site_of


def test_files_in_a_folder_are_only_those_directly_in_it(site):
    files = dict.fromkeys(["app/a", "app/tasks/b", "app/tasks/old/c", "app/tasks2/d"], "")
    assert site(files, "app").files_in("tasks") == ["app/tasks/b"]
    assert site(files, "app").files_in(".") == ["app/a"]
    assert site(files | {"top": ""}).files_in(".") == ["top"]


def test_a_file_is_parsed_once(site):
    opened, file = site({"a.json": "1"}), ConfigFile("a.json", Format.JSON)
    assert opened.read(file) is opened.read(file)


def test_tests_are_no_scripts_unless_named(site):
    files = dict.fromkeys(["a.py", "a.sql", "tests/b.py", "test_c.py"], "")
    assert site(files, named="test_c.py").scripts == ["a.py", "test_c.py"]


def test_only_scripts_that_reach_the_library_are_parsed(site):
    opened = site(
        {
            "a.py": "import library\ndef première(): ...",
            "b.py": "from a import première\ndef second(): ...",
            "c.py": "from b import second",
            "broken.py": "import os, library\n(",
            "other.py": "import os",
        }
    )
    modules = opened.modules_using(
        "library",
        lambda module: {"première", "second"} & set(module.source.text.replace("(", " ").split()),
    )
    assert [module.source.path for module in modules] == ["a.py", "b.py", "c.py"]
    assert "other.py" not in opened.documents


def test_a_script_that_cannot_be_read_is_spoken_of_if_it_was_wanted(site, scratch):
    (scratch.root / "gone.py").symlink_to("nowhere")
    opened = site({"broken.py": "import library\n(", "fine.py": "import library", "other.py": "("})
    opened.files.append("gone.py")
    opened.modules_using("library", lambda module: ())
    assert [fact.origin.source.path for fact in opened.unread_scripts()] == ["broken.py", "gone.py"]
