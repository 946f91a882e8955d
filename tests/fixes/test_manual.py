"""The pages on commands and fixes show real output."""

import json
import re

import pytest
import typer

from prodgate import cli
from tests.manual import blocks, page
from tests.projects import ONE_WARNING


@pytest.fixture
def project(scratch):
    return scratch.write(ONE_WARNING).stage()


def test_the_report_is_real(project):
    assert blocks("docs/reports.md", "text") == [project.run("validate").stdout]


def test_the_diff_is_real(project):
    stdout = project.run("validate", "--diff", "--unsafe-fixes").stdout
    assert blocks("docs/fixes.md", "diff") == [stdout]


def test_the_fix_in_json_is_real(project):
    (finding,) = project.findings()
    assert json.loads(blocks("docs/fixes.md", "json")[0]) == finding["fix"]


def test_every_option_is_described():
    described = set(re.findall(r"`(--[\w-]+)", page("docs/commands.md")))
    for command in typer.main.get_command(cli.create_app(cli.COMMANDS)).commands.values():
        for parameter in command.params:
            if parameter.opts[0].startswith("--") and not parameter.hidden:
                assert parameter.opts[0] in described
