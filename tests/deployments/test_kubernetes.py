"""The runs of Kubernetes workloads."""

import json

import pytest

from prodgate.deployments.facts import Cause, Obstacle
from tests.deployments.finding import COMPUTED, DECLARED, arguments, causes, obstacles, runs, values

IMAGE = {
    "Dockerfile": """\
        FROM python:3
        WORKDIR /app
        COPY . .
        ENTRYPOINT ["python", "load.py"]
        CMD ["image"]
        """
}
DATA = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: plain}
data: {A: map, B: map, C: map, config.toml: "a = 1"}
---
apiVersion: v1
kind: Secret
metadata: {name: hidden}
data: {B: c2VjcmV0, D: not base64}
stringData: {E: "${FILLED_LATER}"}
"""


def job(container="", pod="", metadata="name: orders", kind="Job", path="k8s/job.yaml"):
    template = f"{{spec: {{containers: [{{image: acme/etl, {container}}}], {pod}}}}}"
    spec = f"{{template: {template}}}"
    if kind == "CronJob":
        spec = f"{{jobTemplate: {{spec: {spec}}}}}"
    text = f"{DATA}---\napiVersion: v1\nkind: {kind}\nmetadata: {{{metadata}}}\nspec: {spec}\n"
    return {path: text, **IMAGE}


def workload_run(scratch, files):
    (run,) = [run for run in runs(scratch, files) if not run.fallback]
    return run


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        ("", ["image"]),
        ("args: [own]", ["own"]),
        ("command: [python, load.py]", []),
        ("command: [python], args: [load.py, $A, $(A)], env: [{name: A, value: x}]", ["$A", "x"]),
        ("command: [sh, -c, 'python load.py ${A}'], env: [{name: A, value: x}]", ["x"]),
    ],
)
def test_command_and_args_replace_those_of_the_image(scratch, container, expected):
    (run,) = runs(scratch, job(container, kind="CronJob"))
    assert (run.script, arguments(run)) == ("load.py", expected)
    assert (run.name, run.production, run.complete) == ("k8s/job.yaml:orders", True, True)


def test_env_beats_env_from_whose_last_source_wins(scratch):
    container = """
        envFrom: [configMapRef: {name: plain}, secretRef: {name: hidden}],
        env: [
          {name: C, value: own}, {name: F},
          {name: G, valueFrom: {secretKeyRef: {name: other, key: k}}},
          {name: H, valueFrom: {configMapKeyRef: {name: plain, key: A}}},
          {name: I, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        """
    run = workload_run(scratch, job(container))
    expected = {
        "A": "map",
        "B": "secret",
        "C": "own",
        "D": DECLARED,
        "E": DECLARED,
        "F": "",
        "G": DECLARED,
    }
    assert values(run) == expected | {"H": "map", "I": DECLARED, "config.toml": "a = 1"}
    assert (run.complete, run.secret_names) == (True, {"G": "other/k"})


def mounted(volume, mount="mountPath: /app/.dlt"):
    return job(f"volumeMounts: [{{name: v, {mount}}}]", f"volumes: [{{name: v, {volume}}}]")


@pytest.mark.parametrize(
    ("files", "complete"),
    [
        (job("envFrom: [secretRef: {name: other}]"), False),
        (mounted("secret: {secretName: other}"), False),
        (mounted("secret: {secretName: other}", "mountPath: /a.toml, subPath: a"), False),
        (mounted("csi: {driver: x}", "mountPath: /mnt"), False),
        (mounted("emptyDir: {}"), False),
        (mounted("emptyDir: {}", "mountPath: /tmp"), True),
    ],
)
def test_a_secret_out_of_sight_makes_a_container_incomplete(scratch, files, complete):
    assert workload_run(scratch, files).complete is complete


@pytest.mark.parametrize(
    "mount", ["mountPath: /app/.dlt", "mountPath: /app/.dlt/config.toml, subPath: config.toml"]
)
def test_a_mounted_config_map_is_read_as_files(scratch, mount):
    run = workload_run(scratch, mounted("configMap: {name: plain}", mount))
    assert run.written_files[".dlt/config.toml"].source.text == "a = 1"


@pytest.mark.parametrize(
    "files",
    [
        job(metadata="name: orders, namespace: dev"),
        job(metadata="name: orders-test"),
        job(path="k8s/dev/job.yaml"),
        job() | {"k8s/kustomization.yaml": "namespace: dev\n"},
    ],
)
def test_a_development_word_makes_a_workload_not_production(scratch, files):
    assert not workload_run(scratch, files).production


def test_what_an_overlay_may_patch_is_unseen(scratch):
    files = job("env: [{name: A, value: x}, {name: MODE, value: x}]") | {
        "k8s/kustomization.yaml": "resources:\n  - job.yaml\n",
        "prod/kustomization.yaml": "resources:\n  - ../k8s\npatches:\n  - path: patch.yaml\n",
        "prod/patch.yaml": "apiVersion: v1\nkind: Pod\nspec: {containers: [env: [name: MODE]]}\n",
    }
    run = workload_run(scratch, files)
    assert (values(run), run.complete) == ({"A": "x", "MODE": COMPUTED}, False)


@pytest.mark.parametrize(
    ("image", "is_ours"), [("acme/load:1", True), ("acme/website", False), ("redis:7", False)]
)
def test_a_server_without_a_command_is_ours_only_by_its_name(scratch, image, is_ours):
    spec = json.dumps({"template": {"spec": {"containers": [{"image": image}]}}})
    files = {"web.yaml": f"apiVersion: v1\nkind: Deployment\nspec: {spec}\n", **IMAGE}
    (run,) = runs(scratch, files)
    assert run.fallback is not is_ours


def test_a_helm_template_is_not_read(scratch):
    files = job("env: {{ toYaml .Values.env }}")
    assert [run.name for run in runs(scratch, files)] == ["Dockerfile"]


def test_a_service_account_may_be_an_identity_in_any_cloud(scratch):
    assert not workload_run(scratch, job()).identities
    assert "gcp" in workload_run(scratch, job(pod="serviceAccountName: loader")).identities


def test_a_kustomization_is_read_in_any_style_of_yaml(scratch):
    files = job() | {
        "k8s/kustomization.yaml": "resources: [job.yaml]\n",
        "prod/kustomization.yaml": "{resources: [../k8s/], components: [../extra]}\n",
        "extra/kustomization.yaml": "patches: []\n",
    }
    assert not workload_run(scratch, files).complete


@pytest.mark.parametrize(
    ("entry", "facts", "expected"),
    [
        (
            "valueFrom: {configMapKeyRef: {name: plain, key: Z}}",
            [Cause.MISSING_KEY],
            {"X": DECLARED},
        ),
        ("valueFrom: {configMapKeyRef: {name: plain, key: Z, optional: true}}", [], {}),
        ("valueFrom: {configMapKeyRef: {name: unseen, key: Z}}", [], {"X": DECLARED}),
        ("value: a$(NOPE)", [Cause.UNEXPANDED], {"X": DECLARED}),
        ("valuefrom: {}", [Cause.MISSPELT_KEY], {"X": ""}),
        ("value: 5432", [Cause.NOT_TEXT], {"X": "5432"}),
        ("value: $$(NOPE)", [], {"X": "$(NOPE)"}),
        ("value: $(DB_SERVICE_HOST)", [], {"X": COMPUTED}),
    ],
)
def test_a_reference_to_what_does_not_exist_is_noted(scratch, entry, facts, expected):
    run = workload_run(scratch, job(f"env: [{{name: X, {entry}}}]"))
    assert (causes(run), values(run)) == (facts, expected)


@pytest.mark.parametrize(("deploy", "expected"), [("", [Obstacle.UNFILLED]), ("envsubst", [])])
def test_a_placeholder_needs_something_that_fills_it(scratch, deploy, expected):
    files = job("env: [{name: X, value: '${Y}'}]") | {"deploy.sh": deploy}
    assert obstacles(scratch, files) == expected


def test_a_secret_that_is_mounted_as_a_folder_hides_the_images_files(scratch):
    mount = "volumeMounts: [{name: v, mountPath: /app/.dlt}]"
    volume = "volumes: [{name: v, secret: {secretName: a, items: [{key: a, path: secrets.toml}]}}]"
    run = workload_run(scratch, job(mount, volume) | {".dlt/config.toml": ""})
    assert (run.gets_file(".dlt/config.toml"), run.gets_file("load.py")) == (False, True)
    assert run.written_files[".dlt/secrets.toml"].source is None


def test_a_pipeline_in_an_unknown_kind_of_object_is_said(scratch):
    container = "{image: acme/etl, command: [dbt], args: [build]}"
    text = f"apiVersion: argoproj.io/v1\nkind: CronWorkflow\nspec: {{container: {container}}}"
    assert obstacles(scratch, {"argo.yaml": text}) == [Obstacle.UNKNOWN_FORM]


@pytest.mark.parametrize(
    ("more", "expected"), [("", {"X": DECLARED}), (", dataFrom: [{extract: {key: a}}]", {})]
)
def test_an_external_secret_shows_the_keys_that_it_lists(scratch, more, expected):
    spec = f"{{target: {{name: vault}}, data: [{{secretKey: X}}]{more}}}"
    files = job("envFrom: [{secretRef: {name: vault}}]")
    files["k8s/vault.yaml"] = f"apiVersion: v1\nkind: ExternalSecret\nspec: {spec}\n"
    run = workload_run(scratch, files)
    assert (values(run), run.complete) == (expected, bool(expected))


def test_a_volume_needs_each_key_that_it_lists(scratch):
    volume = "volumes: [{name: v, configMap: {name: plain, items: [{key: Z, path: z}]}}]"
    files = job("volumeMounts: [{name: v, mountPath: /etc/x}]", volume)
    assert causes(workload_run(scratch, files)) == [Cause.MISSING_KEY]
