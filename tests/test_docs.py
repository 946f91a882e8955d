"""The README and the manual say what the product does."""

import re
import shlex
import shutil

import pytest

from prodgate import model
from prodgate.engine.config.rulebook import Rulebook
from tests.manual import blocks, page
from tests.projects import etlantic
from tests.scratch import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
# Types whose other fields are internal.
PARTLY_PUBLIC = {"Origin", "Run"}


@pytest.fixture
def clone(scratch):
    shutil.copytree(REPOSITORY / "examples", scratch.root / "examples")
    return scratch.stage()


def test_the_readmes_command_finds_three_faults_and_writes_its_report(clone):
    arguments = shlex.split(blocks("README.md", "sh")[0].partition("bin/prodgate ")[2])
    status, stdout, _ = clone.run(*arguments)
    assert (status, "Failed: 3 errors" in stdout) == (1, True)
    assert (clone.root / "prodgate.sarif").is_file()


def test_the_readme_shows_the_real_finding_for_the_guides_mistake(scratch):
    shutil.copytree(REPOSITORY / "examples/dlt-jobs", scratch.root, dirs_exist_ok=True)
    right, wrong = (line[1:] for line in blocks("docs/guide.md", "diff")[0].splitlines())
    workflow = scratch.root / ".github/workflows/nightly.yml"
    healthy = workflow.read_text()
    workflow.write_text(healthy.replace(right, wrong))
    assert scratch.stage().run("validate").stdout.startswith(blocks("README.md", "text")[0])
    assert scratch.run("validate", "--fix", "--unsafe-fixes").status == 0
    assert workflow.read_text() == healthy


def test_the_page_on_the_api_names_every_field_of_its_types():
    text = page("docs/extending.md")
    for name in re.findall(r"(?m)^\| `([A-Z]\w+)` \|", text):
        (row,) = re.findall(rf"(?m)^\| `{name}` \|.*", text)
        if name not in PARTLY_PUBLIC:
            fields = getattr(getattr(model, name), "_fields", ())
            assert [field for field in fields if f"`{field}" not in row] == [], name


def test_the_readme_counts_the_rules():
    assert f"[{len(Rulebook().rules)} rules]" in page("README.md")


@pytest.mark.parametrize("view", [[], ["--committed"]])
@pytest.mark.parametrize("tool", ["etlantic", "dlt", "dlt-jobs", "sayn", "dbt", "dagster"])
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
