"""`Passed` is said only of a production that was checked, and no project changes another's."""

import json
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prodgate
from tests.projects import (
    CLEAN,
    CREDENTIALS,
    DECLARED,
    ONE_ERROR,
    SAYN,
    TOKEN,
    UNDECLARED,
    job,
    within,
    workflow,
)
from tests.scratch import Scratch

INSTALL = "pip install 'dlt[postgres]' dbt-duckdb sayn && "
HEALTHY = job(CREDENTIALS, TOKEN, run=INSTALL + "python load.py")
IMAGE = 'FROM python:3.12\nCOPY . .\nRUN pip install "dlt[postgres]"\nCMD ["python", "load.py"]\n'
DBT = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "models/a.sql": "select 1",
    "profiles.yml": "shop: {outputs: {default: {type: duckdb, path: \"{{ env_var('P') }}\"}}}",
}
ONLY_DEV = DBT | {"profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb}}}"}
# Each project's files, and the command of its job if it has one.
PROJECTS = [
    (UNDECLARED, None),
    (UNDECLARED, "python load.py"),
    (UNDECLARED | {"Dockerfile": IMAGE}, None),
    (DECLARED, None),
    (DBT, None),
    (DBT, "dbt build"),
    (ONLY_DEV, None),
    (SAYN, "sayn run"),
    (ONE_ERROR, None),
]


def findings_of_first(projects, options):
    with tempfile.TemporaryDirectory() as root:
        scratch = Scratch(root)
        for folder, (files, command) in zip("mbz", projects, strict=False):
            scratch.write(within(folder, files))
            if command:
                load = job(CREDENTIALS, run=f"{INSTALL}cd {folder} && {command}")
                scratch.write(workflow(name=folder, load=load))
        found = scratch.stage().findings("--committed", *options)
    return [finding for finding in found if finding["project"] == "m"]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PROJECTS), min_size=2, max_size=3),
    st.sampled_from([[], ["--profile", "production"]]),
)
def test_adding_an_unrelated_project_changes_no_finding(projects, options):
    assert findings_of_first(projects, options) == findings_of_first(projects[:1], options)


@pytest.mark.parametrize(
    ("files", "options", "basis"),
    [
        (UNDECLARED | workflow(load=HEALTHY), [], "1 run"),
        (DECLARED, [], "the declared variables"),
        (ONE_ERROR, [], "its files alone"),
        (ONE_ERROR, ["--live"], "this machine's variables"),
    ],
)
def test_the_summary_says_what_production_was_checked_against(scratch, files, options, basis):
    text = scratch.write(files).stage().run("validate", *options).stdout
    assert f"Checked production against {basis}\n" in text


@pytest.mark.parametrize(
    "script",
    [
        "",
        'dlt.pipeline("p", destination="postgres").run([])',
        'import dlt\nif __name__ == "main":\n    dlt.pipeline("p", destination="postgres").run([])',
    ],
)
def test_a_production_job_that_starts_nothing_has_not_passed(scratch, script):
    second = job(CREDENTIALS, run=INSTALL + "python second.py")
    scratch.write(UNDECLARED | {"second.py": script} | workflow(load=HEALTHY, second=second))
    status, text, _ = scratch.stage().run("validate")
    assert (status, "Passed" in text) == (0, False)
    assert "found no pipeline that this job starts" in text


def test_a_job_that_is_not_meant_for_a_pipeline_is_left_alone(scratch):
    jobs = workflow(load=HEALTHY, notify=job(run="python notify.py"))
    scratch.write(UNDECLARED | {"notify.py": "print('done')"} | jobs).stage().expect([])
    assert "Passed" in scratch.run("validate").stdout


@pytest.mark.parametrize(("on", "word"), [("schedule", "Finished"), ("pull_request", "Passed")])
def test_only_an_unread_job_of_production_withholds_passed(scratch, on, word):
    unread = workflow(
        on, name="other", other=job(CREDENTIALS, TOKEN, run=INSTALL + "python load.py 'a")
    )
    scratch.write(UNDECLARED | workflow(load=HEALTHY) | unread).stage()
    assert f"{word}: " in scratch.run("validate").stdout


@pytest.mark.parametrize("files", [CLEAN, SAYN])
def test_a_project_with_nothing_to_run_says_so(scratch, files):
    status, text, _ = scratch.write(files).stage().run("validate")
    assert (status, "Passed" in text) == (0, False)
    assert text.endswith("no pipeline or task was checked, as none was found\n")


def test_show_says_why_a_run_is_production(scratch):
    scratch.write(UNDECLARED | workflow(load=HEALTHY)).stage()
    text = scratch.run("show", "--run", ".github/workflows/daily.yml:load").stdout
    assert "# production, because this run selects no profile" in text


@pytest.mark.parametrize(
    ("secrets", "rule"), [((), "unverified-values"), ((CREDENTIALS,), "missing-value")]
)
def test_an_absent_value_points_at_the_step_that_hides_variables(scratch, secrets, rule):
    load = job(*secrets, run=INSTALL + "python load.py")
    load["steps"].insert(1, {"uses": "hashicorp/vault-action@v3"})
    scratch.write(UNDECLARED | workflow(load=load)).stage()
    (finding,) = scratch.expect([f"error {rule}: load.py"])
    (step,) = finding["related"]
    assert "vault" in (scratch.root / step["file"]).read_text().splitlines()[step["line"] - 1]


def test_live_checks_a_console_script(scratch):
    package = {
        "pyproject.toml": '[project.scripts]\nload-orders = "shop.cli:main"',
        "shop/cli.py": """\
            import dlt
            def main():
                dlt.pipeline("p", destination="postgres").run([])
            def other():
                dlt.pipeline("q", destination="snowflake").run([])
            """,
    }
    scratch.write(package).stage()
    scratch.expect(["error missing-value: postgres"], "--live", "load-orders")


def test_a_warning_says_that_its_job_carries_on(scratch):
    load = job(CREDENTIALS, run=INSTALL + "python load.py || true")
    scratch.write(UNDECLARED | workflow(load=load)).stage()
    (finding,) = scratch.expect(["warning missing-value: load.py"])
    assert "the job carries on" in finding["related"][-1]["label"]


@pytest.mark.parametrize(("runs", "is_reported"), [("", True), ('runs = ["{file}:load"]', False)])
def test_a_job_that_the_configuration_rules_out_leaves_no_gap(scratch, runs, is_reported):
    other = job(run="docker build --new-option -t shop . && docker run shop")
    config = "[profile.production]\n" + runs.format(file=".github/workflows/daily.yml")
    files = {"prodgate.toml": config, "Dockerfile": IMAGE}
    scratch.write(UNDECLARED | workflow(load=HEALTHY, other=other) | files)
    assert bool(scratch.stage().findings("--select", "not-checked")) == is_reported


def test_variables_that_share_a_rendered_line_are_told_apart(scratch):
    script = """\
        import dlt

        dlt.pipeline("a", destination="postgres").run([dlt.config["{}.url"]])
        """
    names = [CREDENTIALS, "CRM__URL", "SHOP__URL"]
    env = [
        {"name": name, "valueFrom": {"secretKeyRef": {"name": "a", "key": "b"}}} for name in names
    ]
    files = {".dlt/config.toml": "", "Dockerfile": IMAGE}
    files["chart/Chart.yaml"] = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
    files["chart/templates/jobs.yaml"] = "kind: Job\n{{ include 'jobs' . }}\n"
    rendered = ""
    for name in ("crm", "shop"):
        files[f"{name}.py"] = script.format(name)
        container = {"name": name, "image": "shop", "command": ["python", f"{name}.py"], "env": env}
        spec = {"template": {"spec": {"containers": [container]}}}
        manifest = {
            "apiVersion": "batch/v1",
            "kind": "Job",
            "metadata": {"name": name},
            "spec": spec,
        }
        rendered += f"---\n# Source: shop/templates/jobs.yaml\n{json.dumps(manifest)}\n"
    with scratch.write(files).stage().entered():
        report = prodgate.validate(manifests=rendered.encode())
    assert (len(report.runs), report.findings) == (2, [])


def test_a_finding_about_a_whole_project_names_no_run(scratch):
    chart = {
        "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
        "chart/templates/job.yaml": "kind: CronJob\ncommand: [python, {{ .Values.script }}]\n",
    }
    scratch.write(UNDECLARED | chart | workflow(load=HEALTHY)).stage()
    (finding,) = scratch.expect(["warning not-checked: Chart.yaml"])
    assert finding["runs"] == []


@pytest.mark.parametrize(
    ("command", "config", "word"),
    [
        ("dbt docs generate", "", "Finished"),
        ("dbt compile && dbt build", "", "Passed"),
        ("dbt compile", '[profile.default]\nruns = []\nprovides = ["P"]\n', "Passed"),
    ],
)
def test_a_job_that_only_reads_does_not_stand_for_production(scratch, command, config, word):
    files = workflow(docs=job("P", run=INSTALL + command)) | {"prodgate.toml": config}
    assert f"\n{word}: " in scratch.write(DBT | files).stage().run("validate").stdout


@pytest.mark.parametrize(
    ("files", "command", "name"),
    [(UNDECLARED, "python load.py", TOKEN), (DBT, "dbt build", "P")],
)
def test_a_job_is_told_only_to_set_its_secret(scratch, files, command, name):
    load = job(CREDENTIALS, run=f"pip install 'dlt[postgres]' dbt-duckdb && {command}")
    del load["steps"][1]
    (finding,) = scratch.write(files | workflow(load=load)).stage().findings()
    assert name in finding["message"] + finding["help"]
    assert finding["help"].endswith(" for this command")
