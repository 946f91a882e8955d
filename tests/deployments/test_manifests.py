"""Helm charts and Kustomize overlays, with and without `--manifests`."""

import io
import shutil
import subprocess
from unittest import mock

import pytest

from prodgate import api
from prodgate.model import CannotCheck

PROJECT = {
    ".dlt/config.toml": "",
    "load.py": 'import dlt\n\ndlt.pipeline("orders", destination="postgres").run([])\n',
    "Dockerfile": 'FROM python:3\nWORKDIR /app\nCOPY . .\nRUN pip install "dlt[postgres]"\n',
    "prodgate.toml": '[profile.production]\nprovides = ["DESTINATION__POSTGRES__CREDENTIALS"]\n',
}
JOB = """\
apiVersion: batch/v1
kind: Job
metadata:
  name: {name}
spec:
  template:
    spec:
      containers:
        - name: load
          image: acme/orders
          command: {command}
          env: {env}
"""
COMMAND = "[python, load.py]"
LOGIN = "[{name: DESTINATION__POSTGRES__CREDENTIALS, valueFrom: {secretKeyRef: {name: a, key: b}}}]"
TEMPLATE = JOB.format(
    name="{{ .Release.Name }}",
    command="{{ toJson .Values.command }}",
    env="{{ toJson .Values.env }}",
)
CHART = {
    "chart/Chart.yaml": "apiVersion: v2\nname: orders\nversion: 0.1.0\n",
    "chart/templates/job.yaml": TEMPLATE,
    "chart/values-prod.yaml": f"command: {COMMAND}\n",
}
OVERLAY = {
    "k8s/base/kustomization.yaml": "resources: [job.yaml]\n",
    "k8s/base/job.yaml": JOB.format(name="orders", command=COMMAND, env=LOGIN),
    "k8s/prod/kustomization.yaml": """\
        resources: [../base]
        namePrefix: prod-
        patches:
          - target: {kind: Job}
            patch: '- {op: remove, path: /spec/template/spec/containers/0/env}'
        """,
    "k8s/dev/kustomization.yaml": "resources: [../base]\n",
}


def rendered(env, source="orders/templates/job.yaml"):
    return f"---\n# Source: {source}\n" + JOB.format(name="nightly", command=COMMAND, env=env)


def piped(scratch, text, *arguments):
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(scratch.secrets.fill(text).encode()))):
        return scratch.run(*arguments, "--manifests", "-")


@pytest.mark.parametrize(
    ("files", "finding", "command"),
    [
        (CHART, "name: orders", "helm template chart -f chart/values-prod.yaml"),
        (OVERLAY, "patches:", "kustomize build k8s/prod"),
    ],
)
def test_what_was_not_rendered_is_not_checked(scratch, files, finding, command):
    (found,) = scratch.write(PROJECT | files).expect([f"warning not-checked: {finding}"])
    assert f"`{command} | prodgate validate --manifests -`" in found["help"]
    assert "Passed" not in scratch.run("validate").stdout


def test_the_patches_of_another_overlay_do_not_touch_production(scratch):
    staging = {"k8s/staging/kustomization.yaml": OVERLAY["k8s/prod/kustomization.yaml"]}
    plain = {"k8s/prod/kustomization.yaml": "resources: [../base]\nnamespace: shop\n"}
    scratch.write(PROJECT | OVERLAY | staging | plain).expect([])


def test_a_chart_of_public_images_starts_no_pipeline(scratch):
    files = {"chart/templates/job.yaml": TEMPLATE.replace("acme/orders", "postgres:16")}
    scratch.write(PROJECT | CHART | files | {"chart/values-prod.yaml": ""}).expect([])


def test_a_rendered_job_passes_or_fails_at_its_template(scratch):
    scratch.write(PROJECT | CHART)
    assert "Passed: no findings" in piped(scratch, rendered(LOGIN), "validate").stdout
    scratch.write({"out.yaml": rendered("[]")})
    (found,) = scratch.expect(["error missing-value: command: {{"], "--manifests", "out.yaml")
    assert (found["file"], found["runs"]) == (
        "chart/templates/job.yaml",
        ["chart/templates/job.yaml:nightly"],
    )


@pytest.mark.parametrize(
    ("source", "file"),
    [
        ("orders/charts/remote/templates/job.yaml", "chart/Chart.yaml"),
        ("remote/templates/job.yaml", "chart/values-prod.yaml"),
        ("../../etc/passwd", "chart/values-prod.yaml"),
    ],
)
def test_a_template_from_elsewhere_is_located_in_the_repository(scratch, source, file):
    with scratch.write(PROJECT | CHART).entered():
        report = api.validate(manifests=[rendered("[]", source).encode()])
    assert [one.file for one in report.findings if one.rule == "missing-value"] == [file]


def test_a_secret_that_only_the_output_holds_is_neither_reported_nor_printed(scratch):
    url = "postgresql://loader:<<secret:password>>@db.acme.io/shop"
    text = rendered(f"[{{name: DESTINATION__POSTGRES__CREDENTIALS, value: '{url}'}}]")
    scratch.write(PROJECT | CHART)
    assert piped(scratch, text, "validate").status == 0
    shown = piped(scratch, text, "show", "--run", "chart/templates/job.yaml")
    assert "db.acme.io" in shown.stdout


def test_fixing_reads_the_pipe_once_and_leaves_the_template_alone(scratch):
    scratch.write(PROJECT | CHART)
    text = rendered(LOGIN.replace("CREDENTIALS", "CREDENTIAL"))
    assert piped(scratch, text, "validate", "--fix", "--unsafe-fixes").status == 1
    assert (scratch.root / "chart/templates/job.yaml").read_text() == TEMPLATE


def test_the_output_of_kustomize_is_located_in_its_base(scratch):
    scratch.write(PROJECT | OVERLAY)
    text = JOB.format(name="prod-orders", command=COMMAND, env="[]")
    if shutil.which("kustomize"):
        command = ["kustomize", "build", "k8s/prod"]
        text = subprocess.check_output(command, cwd=scratch.root, text=True)
    with scratch.entered():
        (found,) = api.validate(manifests=text.encode()).findings
    assert (found.rule, found.file, found.line) == ("missing-value", "k8s/base/job.yaml", 11)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("---\n# Source: a/templates/b.yaml\n", "empty"),
        ("Error: no such chart", "no Kubernetes object"),
        ("kind: [", "line 1"),
    ],
)
def test_output_without_an_object_means_that_the_renderer_failed(scratch, text, cause):
    run = piped(scratch.write(PROJECT), text, "validate")
    assert (run.status, cause in run.stderr) == (2, True)


@pytest.mark.parametrize("options", [{"manifests": ["gone"]}, {"manifests": b"a", "view": "live"}])
def test_manifests_that_cannot_be_used_are_refused(scratch, options):
    with scratch.write(PROJECT).entered(), pytest.raises(CannotCheck):
        api.validate(**options)


@pytest.mark.parametrize(("key", "is_own"), [("env", True), ("grafana", False)])
def test_values_outside_the_chart_are_its_own_if_it_reads_their_keys(scratch, key, is_own):
    values = {"deploy/prod/values.yaml": f"{key}:\n  DB_PASSWORD: <<secret:password>>\n"}
    found = scratch.write(PROJECT | CHART | values).found()
    assert ("error inline-secret deploy/prod/values.yaml:2" in found) == is_own


def test_a_chart_without_templates_may_start_a_pipeline_through_a_dependency(scratch):
    files = {path: text for path, text in CHART.items() if "templates" not in path}
    scratch.write(PROJECT | files).expect(["warning not-checked: name: orders"])
