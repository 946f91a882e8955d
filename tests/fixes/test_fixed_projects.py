"""A healthy project with random slips of the kinds that have a fix, saved as people save files."""

import random

import pytest

from tests.projects import dlt, etlantic

WORKFLOW = """\
on:
  schedule: [{cron: "0 4 * * *"}]
jobs:
  load:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pip install wheels/*.whl
      - run: python load.py
        env:
          DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}  # the login
"""
CONFIG = """\
# Settings for production.
[runtime]
log_level = 'WARNING'  # quiet
request_timeout = 60

[normalize]
workers = 2

[normalize.data_writer]
file_max_items = 1000
"""
SAYN_PROJECT = """\
required_credentials: [warehouse]  # one is enough
default_db: warehouse
parameters:
  region: eu
"""
UNUSED_COMMENT = "  # prodgate: ignore[inline-secret] it was a demo"
UNUSED_ENTRY = '\n[[ignore]]\nrule = "inline-secret"\nfile = "old.py"\nreason = "A demo."\n'
PROFILE = "profiles/production.json"
CONFIGURATION = {"prodgate.toml": 'fail-on = "error"\n'}

# Each slip is a file, a text in it, and what was typed instead.
PROJECTS = {
    "dlt": (
        dlt(CONFIG, destination="postgres") | {".github/workflows/daily.yml": WORKFLOW},
        [
            (".dlt/config.toml", "workers", "wokers"),
            (".dlt/config.toml", "file_max_items", "file_max_item"),
            (".dlt/config.toml", "[runtime]", "[runtme]"),
            (".dlt/config.toml", "= 60", f"= 60{UNUSED_COMMENT}"),
            (".github/workflows/daily.yml", "__CREDENTIALS", "__CREDENTIAL"),
            ("load.py", "import dlt", f"import dlt{UNUSED_COMMENT}"),
        ],
    ),
    "etlantic": (
        etlantic(assets={"orders": "json://landing/orders.json"})
        | {"requirements.txt": "etlantic==0.59.0\n"},
        [
            (PROFILE, '{"etlantic": ">=0.50,<0.60"}', "{}"),
            (PROFILE, '"plugin_allowlist"', '"plugin_allow_list"'),
            (PROFILE, '"assets"', '"bindings"'),
            (PROFILE, '"tenant"', '"tenent"'),
        ],
    ),
    "sayn": (
        {
            "project.yaml": SAYN_PROJECT,
            "prodgate.toml": CONFIGURATION["prodgate.toml"]
            + '\n[profile.production]\nprovides = ["SAYN_CREDENTIAL_warehouse"]\n',
        },
        [
            ("project.yaml", "default_db", "defualt_db"),
            ("project.yaml", "parameters", "paramters"),
            ("project.yaml", "region: eu", f"region: eu{UNUSED_COMMENT}"),
        ],
    ),
}
SLIP_IN_CONFIGURATION = ("prodgate.toml", '"error"\n', f'"error"\n{UNUSED_ENTRY}')
FIX_ALL = ("--fix", "--unsafe-fixes")


def saved(files, line_end):
    return {name: text.replace("\n", line_end).encode() for name, text in files.items()}


def contents(scratch, names):
    return {name: (scratch.root / name).read_bytes() for name in names}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("tool", PROJECTS)
def test_fixes_clear_their_findings_and_a_second_pass_changes_nothing(tool, seed, scratch):
    rng = random.Random(seed)
    healthy, slips = CONFIGURATION | PROJECTS[tool][0], [*PROJECTS[tool][1], SLIP_IN_CONFIGURATION]
    faulty = dict(healthy)
    for name, right, wrong in rng.sample(slips, rng.randint(1, len(slips))):
        faulty[name] = faulty[name].replace(right, wrong)
    line_end = rng.choice(["\n", "\r\n"])
    scratch.write(saved(faulty, line_end)).stage()
    assert any(finding["fix"] for finding in scratch.findings())

    assert scratch.findings(*FIX_ALL) == []
    fixed = contents(scratch, healthy)
    # The pin that fills an allowlist is not the one that was there.
    for name in healthy.keys() - {PROFILE}:
        assert fixed[name] == saved(healthy, line_end)[name]

    assert scratch.run("validate", *FIX_ALL).stderr == ""
    assert contents(scratch, healthy) == fixed
