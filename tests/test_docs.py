"""The README and the manual say what the product does."""

import re
import shlex
import shutil

import pytest

from prodgate.engine.rulebook import Rulebook
from tests.projects import etlantic
from tests.scratch import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (REPOSITORY / page).read_text(encoding="utf-8"))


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
    assert f"[{len(Rulebook().rules)} rules]" in (REPOSITORY / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("view", [[], ["--committed"]])
@pytest.mark.parametrize("tool", ["etlantic", "dlt", "sayn"])
def test_each_example_passes_quietly(tool, view, clone):
    assert clone.found(f"examples/{tool}", *view) == []


def test_the_example_rule_runs(scratch):
    scratch.write(etlantic() | {"policy/needs_timeout.py": blocks("docs/extending.md", "python")[0]}).stage()
    assert scratch.found("--rules", "policy") == ["error needs-timeout profiles/production.json:1"]


def test_the_api_example_holds(clone):
    names = {}
    with clone.entered():
        exec(blocks("docs/extending.md", "python")[1], names)
    assert names["report"].findings


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!#|https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
