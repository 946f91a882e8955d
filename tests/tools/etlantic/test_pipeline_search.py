import json

import pytest

from tests.tools.etlantic.projects import ORDERS, project

REFUNDS = "class Refunds(Pipeline):\n    raw = Extract('refunds')\n"


def definition(asset, schema="etlantic.pipeline/1"):
    child = {"nodes": [{"kind": "source", "asset": asset}, {"kind": "step", "asset": None}]}
    return json.dumps({"schema": schema, "nodes": [{"kind": "subpipeline", "nested": child}]})


def test_a_target_chooses_among_the_pipelines(scratch):
    scratch.write(project(code=ORDERS + REFUNDS, files={"job.json": definition("jobs")}))
    assert [finding["file"] for finding in scratch.findings("--live")] == [
        "job.json",
        "pipeline.py",
    ]
    assert [finding["file"] for finding in scratch.findings("--live", "job.json")] == ["job.json"]
    assert [finding["file"] for finding in scratch.findings("--live", "pipeline:Refunds")] == [
        "pipeline.py"
    ]
    assert scratch.findings("--live", "pipeline.py:Orders") == []


def test_nodes_built_by_functions_name_assets(scratch):
    scratch.write(
        project(
            files={
                "job.py": "from etlantic.authoring import load_node\nload_node('out', asset='jobs')"
            }
        )
    )
    (finding,) = scratch.findings("--live")
    assert "`jobs`" in finding["message"]


@pytest.mark.parametrize(
    "files",
    [
        {"tests/job.json": definition("jobs")},
        {"job.example.json": definition("jobs")},
        {"plan.json": definition("etlantic.pipeline/1", schema="etlantic.plan/1")},
    ],
)
def test_fixtures_samples_and_other_documents_are_no_pipelines(scratch, files):
    scratch.write(project(files=files))
    scratch.expect([], "--live")


def test_a_broken_definition_is_reported(scratch):
    scratch.write(project(files={"job.json": definition("sink")[:-1]}))
    scratch.expect(["error parse-error"], "--live")


@pytest.mark.parametrize(
    ("code", "name", "message"),
    [
        (ORDERS, "Order", "did you mean `Orders`?"),
        (f"{ORDERS}class Row(etl.Data): ...", "Row", "the project's pipelines: `Orders`"),
    ],
)
def test_a_target_that_is_no_pipeline_cannot_be_checked(scratch, code, name, message):
    run = scratch.write(project(code=code)).run("validate", f"pipeline.py:{name}", "--live")
    assert run.status == 2
    assert message in " ".join(run.stderr.split())


@pytest.mark.parametrize("target", [".", "pipeline.py:Orders"])
@pytest.mark.parametrize("damage", ["def (", "<<<<<<< HEAD\na = 1\n=======\n>>>>>>> other"])
def test_a_pipeline_that_cannot_be_read_does_not_pass(scratch, target, damage):
    scratch.write(project(code=ORDERS + damage))
    scratch.expect(["error parse-error: pipeline.py"], target, "--live")


def test_a_profile_with_no_pipeline_passes(scratch):
    scratch.write(project(code="")).expect([], "--live")
