"""What a platform or an installer refuses before a pipeline starts, and the forms that it takes."""

import pytest

from prodgate.deployments.facts import Cause, Obstacle
from tests.deployments.finding import (
    WORKFLOW,
    arguments,
    causes,
    deployments,
    obstacles,
    only_run,
    script,
    workflow,
)
from tests.deployments.test_manifests import CHART, COMMAND, JOB, PROJECT

CALLED = ".github/workflows/called.yml"
DECLARATIONS = """
    on:
      workflow_call:
        inputs: {name: {required: true}, mode: {default: full}}
        secrets: {token: {required: true}}
    """
DOCKERFILE = 'FROM python AS final\nCOPY . .\nCMD ["python", "load.py"]\n'
SETUP = "runs: {using: composite, steps: []}"
CHECKOUT = "- uses: actions/checkout@v4\n"
LOAD = "- run: python load.py\n"


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("with: {NAME: a}, secrets: {Token: a}", []),
        ("with: {name: a}, secrets: inherit", []),
        ("with: {other: a}, secrets: inherit", [Cause.NOT_DECLARED]),
        ("with: {name: a, more: b}, secrets: inherit", [Cause.NOT_DECLARED]),
        ("with: {name: a}, secrets: {key: a}", [Cause.NOT_DECLARED]),
        ("with: {name: a}", [Cause.NOT_GIVEN]),
    ],
)
def test_a_refused_call_is_followed_as_it_was_meant(scratch, call, expected):
    job = "env:\n  TOKEN: ${{ secrets.token }}"
    called = script("dbt ${{ inputs.name }}", job=job, top=DECLARATIONS)[WORKFLOW]
    caller = f"on: push\njobs:\n  call: {{uses: ./{CALLED}, {call}}}\n"
    run = only_run(scratch, {CALLED: called, WORKFLOW: caller})
    assert (causes(run), arguments(run), list(run.variables)) == (expected, ["a"], ["TOKEN"])


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (f"- uses: ./setup\n{CHECKOUT}{LOAD}", [Cause.EARLY_ACTION]),
        (f"{CHECKOUT}- uses: ./setup\n{LOAD}", []),
        (f"- run: git clone $URL .\n- uses: ./setup\n{CHECKOUT}{LOAD}", []),
        (f"{LOAD}  if: toLower(github.ref) == 'a'", [Cause.UNKNOWN_FUNCTION]),
        (f"{LOAD}  if: always() && !StartsWith(github.actor, 'a(')", []),
        ("- uses: actions/setup-python@v5\n- run: uv run load.py", [Cause.NO_INSTALLER]),
        ("- uses: actions/setup-python@v5\n- run: pip install uv; uv run load.py", []),
        (
            "- uses: actions/setup-python@v5\n- uses: astral-sh/setup-uv@v6\n- run: uv run load.py",
            [],
        ),
        ("- run: uv run --env-file .env load.py", [Cause.NO_ENV_FILE]),
        ("- run: echo A=a > .env; uv run --env-file .env load.py", []),
        ("- run: fetch-settings; uv run --env-file .env load.py", []),
        ("- run: docker build -t a .; docker run --env-file .env a", [Cause.NO_ENV_FILE]),
        ("- run: docker compose run load", [Cause.NO_ENV_FILE]),
        ("- run: docker build --target gone -t a .; docker run a", [Cause.MISSING_STAGE]),
        ("- run: docker build --target Final -t a .; docker run a", []),
    ],
)
def test_a_step_that_cannot_work(scratch, steps, expected):
    files = {"setup/action.yml": SETUP, "Dockerfile": DOCKERFILE}
    if "docker" not in steps:
        del files["Dockerfile"]
    if "compose" in steps:
        files["compose.yaml"] = "services:\n  load: {build: ., env_file: .env}\n"
    assert causes(only_run(scratch, files | workflow(steps))) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", [Cause.NO_INSTALLER]),
        ("RUN pip install uv", []),
        ("COPY --from=ghcr.io/astral-sh/uv /uv /bin/", []),
    ],
)
def test_a_plain_image_has_no_uv(scratch, line, expected):
    files = {
        "Dockerfile": f"FROM python\nCOPY . .\n{line}\nRUN true\nRUN uv venv\nCMD python load.py\n"
    }
    assert causes(only_run(scratch, files)) == expected


@pytest.mark.parametrize(
    ("version", "steps", "expected"),
    [
        ("3.13", "- run: uv run load.py", [Cause.OTHER_PYTHON]),
        ("3.11.1", "- run: uv run load.py", [Cause.OTHER_PYTHON]),
        ("3.11", "- run: uv run load.py", []),
        ("3.13", "- run: uv run --python 3.12 load.py", []),
        ("3.13", "- run: UV_PYTHON=3.12 uv run load.py", []),
        (
            "3.13",
            "- {uses: astral-sh/setup-uv@v6, with: {python-version: 3.12}}\n- run: uv run load.py",
            [],
        ),
    ],
)
def test_uv_needs_a_python_that_the_project_allows(scratch, version, steps, expected):
    project = '[project]\nname = "a"\nrequires-python = ">=3.11.4,<3.13"\n'
    files = {"pyproject.toml": project, ".python-version": f"{version}\n"}
    assert causes(only_run(scratch, files | workflow(steps))) == expected


@pytest.mark.parametrize(
    ("name", "is_refused"),
    [("shop_export", True), ("shopExport", True), ("shop.v2", False), ("JOB_NAME", False)],
)
def test_kubernetes_refuses_some_names(scratch, name, is_refused):
    files = {"Dockerfile": DOCKERFILE, "job.yaml": JOB.format(name=name, command=COMMAND, env=[])}
    assert causes(only_run(scratch, files)) == [Cause.INVALID_NAME] * is_refused


@pytest.mark.parametrize(
    ("name", "is_named"), [("orders-env", True), ("orders-secrets", False), ("tls", False)]
)
def test_an_unused_secret_of_a_similar_name_is_named(scratch, name, is_named):
    env = "[]\n          envFrom: [{secretRef: {name: orders-secrets}}]"
    job = JOB.format(name="orders", command=COMMAND, env=env)
    secret = f"apiVersion: v1\nkind: Secret\nmetadata:\n  name: {name}\n"
    run = only_run(scratch, {"Dockerfile": DOCKERFILE, "job.yaml": f"{job}---\n{secret}"})
    assert (causes(run), name in run.advice) == ([Cause.OTHER_NAME] * is_named, is_named)


@pytest.mark.parametrize(
    ("options", "advised"),
    [
        (
            "-f chart/eu.yaml --values=chart/values-prod.yaml",
            " -f chart/eu.yaml -f chart/values-prod.yaml",
        ),
        ("", ""),
        ("-f chart/$(date).yaml", " -f chart/values-prod.yaml"),
        ("-f chart/values-staging.yaml", " -f chart/values-prod.yaml"),
    ],
)
def test_a_chart_is_rendered_as_production_deploys_it(scratch, options, advised):
    files = CHART | {"chart/eu.yaml": ""} | script(f"helm upgrade --install a chart {options}")
    (gap,) = deployments(scratch, files).unreadable
    assert gap.detail.command == f"helm template chart{advised}"


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("aws eks update-kubeconfig", [Obstacle.MISSING_VALUES]),
        ("echo a > prod.yaml", []),
        ("terraform apply", []),
    ],
)
def test_helm_needs_its_file_of_values(scratch, before, expected):
    assert obstacles(scratch, script(f"{before}\nhelm install a acme/a -f prod.yaml")) == expected


def test_the_first_help_is_to_render_the_chart_that_may_start_an_image(scratch):
    files = PROJECT | CHART | {"Dockerfile": PROJECT["Dockerfile"] + "CMD python load.py\n"}
    del files["prodgate.toml"]
    output = " ".join(scratch.write(files).run("validate").stdout.split())
    assert "help: first run `helm template chart -f chart/values-prod.yaml" in output
