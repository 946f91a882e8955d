"""What users stored or wrote for an earlier release still works. The samples are frozen."""

import json
import shutil

from tests.projects import CREDENTIALS, UNDECLARED, etlantic, job, within, workflow
from tests.scratch import REPOSITORY

FROZEN = REPOSITORY / "tests/engine/frozen"
LOAD = "pip install dlt==1.31.0 && python load.py"
# The repository from which release 0.2.0 wrote its baseline.
FILES = (
    UNDECLARED
    | workflow(load=job(CREDENTIALS, run=LOAD, RUNTIME__LOG_LEVEL="DEBUG"), other=job(run=LOAD))
    | within(
        "transform",
        {
            "dbt_project.yml": "name: shop\nprofile: shop\nmodels:\n  shop:\n    mats: {+tags: a}",
            "models/marts/a.sql": "select '{{ env_var('DBT_REGION') }}'",
            "profiles.yml": "shop: {target: prod, outputs: {prod: {type: duckdb, pth: a.db}}}",
        },
    )
    | {"prodgate.toml": (FROZEN / "prodgate-0.2.0.toml").read_bytes()}
)


def test_a_configuration_and_a_baseline_of_0_2_0_open_whole(scratch):
    stored = (FROZEN / "baseline-0.2.0.json").read_bytes()
    report = scratch.write(FILES | {"baseline.json": stored}).stage().json("validate")
    accepted = {one["fingerprint"] for one in report["findings"] if one["baselined"]}
    assert accepted == {one["fingerprint"] for one in json.loads(stored)["findings"]}
    assert [run["name"] for run in report["runs"]] == [".github/workflows/daily.yml:load"]
    assert report["summary"]["passed"]


def test_the_example_rule_of_0_1_0_and_0_2_0_runs(scratch):
    rule = (FROZEN / "rule-example.txt").read_bytes()
    scratch.write(etlantic() | {"policy/needs_timeout.py": rule}).stage()
    scratch.expect(["error needs-timeout: profiles/production.json"], "--rules", "policy")


def test_the_api_example_of_0_1_0_and_0_2_0_holds(scratch):
    shutil.copytree(REPOSITORY / "examples", scratch.root / "examples")
    names = {}
    with scratch.stage().entered():
        exec((FROZEN / "api-example.txt").read_text(encoding="utf-8"), names)
    assert names["report"].findings
