"""prodgate against the real ETLantic. Set ETLANTIC_PROGRAM to its command to run these."""

import os
import subprocess

import pytest

from tests.scratch import BARE_ENV
from tests.tools.etlantic.projects import ABSENT, ALLOWLIST, ASSETS, project
from tests.tools.workflows import scheduled_job

PROGRAM = os.environ.get("ETLANTIC_PROGRAM")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="ETLantic is not installed")

ARGUMENTS = "--ephemeral run pipeline.py:Orders --profile production"
PIPELINE = """
class Row(etl.Data):
    id: int

class Orders(Pipeline):
    raw = Extract[Row](asset="source")
    out = Load[Row](input=raw, asset="sink")
"""
TOKEN = {"provider": "env", "name": "shop", "key": "token"}
HOSTS = {"allowed_hosts": ["api.example.com"]}
PLACED = {"placement_targets": {"here": {"engine": "local"}}}

# Changes to a working profile.
CHANGES = [
    {},
    {"plugin_allowlist": {}},
    {"plugin_allowlist": {"etlantic": "==0.59.0"}},
    {"plugin_allowlist": {"etlantic": None}},
    {"plugin_allowlist": {"etlantic": "latest"}},
    {"plugin_allowlist": {"etlantic-polars": ">=0.50"}},
    {"plugin_allowlist": ALLOWLIST | {"etlantic-polars": "latest"}},
    {"plugin_allowlist": ALLOWLIST | {"etlantic-polars": None}},
    {"assets": ABSENT, "bindings": ASSETS},
    {"bindings": ASSETS},
    {"assets": {"source": ASSETS["source"], "snik": ASSETS["sink"]}},
    {"assets": ASSETS | {"sink": "memory"}},
    {"assets": ASSETS | {"source": "memory"}},
    {"assets": ASSETS | {"sink": "json"}},
    {"assets": ASSETS | {"sink": "jsno://data/out.json"}},
    {"assets": ASSETS | {"sink": "json:/data/out.json"}},
    {"assets": ASSETS | {"sink": "my_store://data/out.json"}},
    {"assets": ASSETS | {"sink": "json://data/out#1.json"}},
    {"assets": ASSETS | {"sink": "json://data/"}},
    {"assets": ASSETS | {"sink": "callable"}},
    {"assets": ASSETS | {"source": "json://data/absent.json"}},
    {"assets": ASSETS | {"unused": "jsno://data/other.json"}},
    {"dataframe_engine": "locl"},
    {"orchestrator": "locl"},
    {"validation_policy": "strct"},
    {"validation_policy": "permissive"},
    {"concurrency": 4.0},
    {"concurrency": 0},
    {"concurrency": "4"},
    {"concurency": 4},
    {"timeout_seconds": -1},
    {"retry_max_attempts": 0},
    {"portable_transform_policy": "sometimes"},
    {"secrets": {"sink": TOKEN}},
    {"secrets": {"unused": TOKEN}},
    {"secrets": {"sink": TOKEN | {"provider": "evn"}}},
    {"outbound": HOSTS},
    {"outbound": {"default_deny": True}},
    {"outbound": {"default_deny": False}},
    {"outbound": HOSTS | {"default_deny": False}},
    {"safe_io": {"approved_roots": ["data"]}},
    {"safe_io": {"approved_roots": ["elsewhere"]}},
    {"safe_io": {"max_read_bytes": 1000}},
    {"metadata": {"owner": "data"}},
    {"metadata": {"plugin:acme": {"token": "none"}}},
    PLACED | {"eligible_targets": ["her"]},
    PLACED | {"eligible_targets": ["here"], "execution_strategy": "adaptive"},
]


def works(scratch):
    """Whether a real run delivers the row."""
    output = scratch.root / "data/out.json"
    output.unlink(missing_ok=True)
    command = [PROGRAM, *ARGUMENTS.split()]
    run = subprocess.run(command, cwd=scratch.root, env=BARE_ENV, capture_output=True, check=False)
    return run.returncode == 0 and output.exists() and '"id"' in output.read_text()


def passes(scratch):
    return scratch.run("validate").status == 0


@pytest.mark.parametrize("change", CHANGES)
def test_an_error_means_that_the_run_fails_and_a_fix_mends_it(scratch, change):
    files = scheduled_job(f"etlantic {ARGUMENTS}") | {"data/in.json": '[{"id": 1}]'}
    scratch.write(project(code=PIPELINE, files=files, **change)).stage()
    assert passes(scratch) == works(scratch)
    if not passes(scratch):
        scratch.run("validate", "--fix", "--unsafe-fixes")
        assert not passes(scratch) or works(scratch)
