"""A new user goes from `prodgate init` to a passing hook by doing only what it prints."""

import re
import shutil

import pytest
import yaml

from tests.integrations.shell import bash, program
from tests.scratch import REPOSITORY


@pytest.mark.parametrize("example", ["etlantic", "dlt", "dlt-jobs", "sayn", "dbt"])
def test_an_example_is_gated_by_the_printed_commands(scratch, programs, example):
    left_out = shutil.ignore_patterns("prodgate.toml", "__pycache__")
    shutil.copytree(
        REPOSITORY / "examples" / example, scratch.root, ignore=left_out, dirs_exist_ok=True
    )
    commands = re.findall(r"(?m)^ {5}(\S.*)", scratch.run("init").stdout)
    (repo,) = yaml.safe_load((scratch.root / ".pre-commit-config.yaml").read_text())["repos"]
    # A stand-in for `pre-commit install`, so that git runs the hook's entry.
    program(programs / "hook", repo["hooks"][0]["entry"])
    program(
        programs / "pre-commit",
        f'mkdir -p .git/hooks && cp "{programs}/hook" .git/hooks/pre-commit',
    )

    prepared = bash("\n".join(commands), scratch.root, programs)
    assert prepared.returncode == 0, prepared.stdout
    committed = bash("git commit -m Start", scratch.root, programs)
    assert (committed.returncode, "Passed: no findings" in committed.stdout) == (0, True), (
        committed.stdout
    )
    assert scratch.git("status", "--porcelain") == ""
