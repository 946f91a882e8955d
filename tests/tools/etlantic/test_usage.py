import json

import pytest

from tests.tools.etlantic.projects import (
    ORDERS,
    findings,
    verdict,
    wording,
    write,
)

REFUNDS = "class Refunds(Pipeline):\n    raw = Extract('refunds')\n"


def definition(asset, schema="etlantic.pipeline/1"):
    child = {"nodes": [{"kind": "source", "asset": asset}, {"kind": "step", "asset": None}]}
    return json.dumps({"schema": schema, "nodes": [{"kind": "subpipeline", "nested": child}]})


def test_a_target_chooses_among_the_pipelines(scratch):
    write(scratch, code=ORDERS + REFUNDS, files={"job.json": definition("jobs")})
    assert [finding["file"] for finding in findings(scratch)] == ["job.json", "pipeline.py"]
    assert [finding["file"] for finding in findings(scratch, "job.json")] == ["job.json"]
    assert [finding["file"] for finding in findings(scratch, "pipeline:Refunds")] == ["pipeline.py"]
    assert findings(scratch, "pipeline.py:Orders") == []


def test_nodes_built_by_functions_name_assets(scratch):
    write(
        scratch,
        files={
            "job.py": "from etlantic.authoring import load_node\nload_node('out', asset='jobs')"
        },
    )
    assert "`jobs`" in wording(scratch)


@pytest.mark.parametrize(
    "files",
    [
        {"tests/job.json": definition("jobs")},
        {"job.example.json": definition("jobs")},
        {"plan.json": definition("etlantic.pipeline/1", schema="etlantic.plan/1")},
    ],
)
def test_fixtures_samples_and_other_documents_are_no_pipelines(scratch, files):
    assert verdict(write(scratch, files=files)) == []


def test_a_broken_definition_is_reported(scratch):
    assert verdict(write(scratch, files={"job.json": definition("sink")[:-1]})) == [
        "error parse-error"
    ]


@pytest.mark.parametrize(
    ("code", "name", "message"),
    [
        (ORDERS, "Order", "did you mean `Orders`?"),
        (f"{ORDERS}class Row(etl.Data): ...", "Row", "the project's pipelines: `Orders`"),
        ("def (", "Orders", "cannot be parsed"),
    ],
)
def test_a_target_that_is_no_pipeline_cannot_be_checked(scratch, code, name, message):
    run = write(scratch, code=code).run("validate", f"pipeline.py:{name}", "--live")
    assert run.status == 2
    assert message in " ".join(run.stderr.split())
