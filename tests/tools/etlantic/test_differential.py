"""prodgate against the real ETLantic. Set ETLANTIC_PROGRAM to its command to run these."""

import os
import subprocess
from pathlib import Path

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
ROOTS = {"approved_roots": ["data"]}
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
    {"timeout_seconds": "60"},
    {"timeout_seconds": "0"},
    {"timeout_seconds": "soon"},
    {"retry_max_attempts": 0},
    {"retry_max_attempts": -1},
    {"retry_max_attempts": "3"},
    {"retry_max_attempts": "3.5"},
    {"spark_udf_policy": "never"},
    {"spark_streaming": "false"},
    {"allow_trusted_sql": "true"},
    {"allow_trusted_sql": 0},
    {"require_plugin_probe": "false"},
    {"tenant": 7},
    {"resources": {"slots": 4}},
    {"schedule": {"type": "daily"}},
    {"execution": {"retries": "many"}},
    {"outbound": HOSTS | {"timeout_seconds": "5", "default_deny": "false"}},
    {"outbound": HOSTS | {"max_response_bytes": "lots"}},
    {"outbound": HOSTS | {"default_deny": None}},
    {"safe_io": ROOTS | {"max_read_bytes": "1000", "enable_locking": "false"}},
    {"safe_io": ROOTS | {"enable_locking": "no"}},
    {"safe_io": ROOTS | {"symlink_policy": "follow"}},
    {"portable_transform_policy": "sometimes"},
    {"secrets": {"sink": TOKEN}},
    {"secrets": {"unused": TOKEN}},
    {"secrets": {"sink": TOKEN | {"provider": "evn"}}},
    {"outbound": HOSTS},
    {"outbound": {"default_deny": True}},
    {"outbound": {"default_deny": False}},
    {"outbound": HOSTS | {"default_deny": False}},
    {"safe_io": ROOTS},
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


@pytest.mark.parametrize(
    ("change", "loaded"),
    [
        ({"allow_trusted_sql": "false"}, "profile.allow_trusted_sql"),
        (
            {"outbound": HOSTS | {"allow_private": "false"}},
            "OutboundPolicy.from_dict(profile.outbound).allow_private",
        ),
    ],
)
def test_a_safeguard_that_is_lost_is_an_error_although_the_run_works(scratch, change, loaded):
    scratch.write(project(code=PIPELINE, files={"data/in.json": '[{"id": 1}]'}, **change)).stage()
    assert works(scratch)
    assert not passes(scratch)
    code = f"""
from etlantic.outbound import OutboundPolicy
from etlantic.profile import load_profile
profile = load_profile("profiles/production.json")
assert {loaded} is True
"""
    python = Path(PROGRAM).with_name("python")
    subprocess.run([python, "-c", code], cwd=scratch.root, env=BARE_ENV, check=True)
