"""The README and the manual say what the product does."""

import re
import shlex
import shutil

import pytest

from prodgate.engine.rulebook import Rulebook
from tests.manual import blocks, page
from tests.projects import etlantic
from tests.scratch import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


@pytest.fixture
def clone(scratch):
    shutil.copytree(REPOSITORY / "examples", scratch.root / "examples")
    return scratch.stage()


def test_the_readme_shows_the_real_output_of_its_command(clone):
    arguments = shlex.split(blocks("README.md", "sh")[0].partition("bin/prodgate ")[2])
    assert clone.run(*arguments) == (1, blocks("README.md", "text")[0], "")
    assert (clone.root / "prodgate.sarif").is_file()


def test_the_readme_shows_the_hook_that_init_writes(clone):
    clone.run("init", cwd="examples/dlt")
    assert blocks("README.md", "yaml")[0] in (clone.root / ".pre-commit-config.yaml").read_text()


def test_the_readme_counts_the_rules():
    assert f"[{len(Rulebook().rules)} rules]" in page("README.md")


@pytest.mark.parametrize("view", [[], ["--committed"]])
@pytest.mark.parametrize("tool", ["etlantic", "dlt", "sayn"])
def test_each_example_passes_quietly(tool, view, clone):
    clone.expect([], f"examples/{tool}", *view)


def test_the_example_rule_runs(scratch):
    scratch.write(
        etlantic() | {"policy/needs_timeout.py": blocks("docs/extending.md", "python")[0]}
    ).stage()
    scratch.expect(["error needs-timeout: profiles/production.json"], "--rules", "policy")


def test_the_api_example_holds(clone):
    names = {}
    with clone.entered():
        exec(blocks("docs/extending.md", "python")[1], names)
    assert names["report"].findings


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_every_link_leads_to_a_file(file):
    links = re.findall(r"\]\((?!#|https:)([\w./-]+)[)#]", page(file))
    assert [link for link in links if not (file.parent / link).exists()] == []
