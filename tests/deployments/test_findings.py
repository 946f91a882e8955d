"""What is reported about deployment files, whatever tool they start."""

import shutil

import pytest

from tests.deployments.finding import WORKFLOW, installed_script, installed_workflow, workflow
from tests.scratch import REPOSITORY

PROJECT = {
    ".dlt/config.toml": "",
    "load.py": 'import dlt\n\ndlt.pipeline("orders", destination="postgres").run([])\n',
}
LOGIN = "DESTINATION__POSTGRES__CREDENTIALS"
WAREHOUSE = f"env:\n  {LOGIN}: ${{{{ secrets.WAREHOUSE }}}}"


def with_value(value):
    return PROJECT | installed_script("python load.py", job=f"{WAREHOUSE}\n  TOKEN: {value}")


@pytest.mark.parametrize(
    ("value", "rule", "repaired"),
    [
        ("${{ secrets.TOKEN }} }}", "invalid-value", "${{ secrets.TOKEN }}"),
        ("${{ secrets.TOKEN }}}", "invalid-value", "${{ secrets.TOKEN }}"),
        ("'{{ secrets.TOKEN }}'", "invalid-value", "'${{ secrets.TOKEN }}'"),
        ("${ secrets.TOKEN }", "invalid-value", "${{ secrets.TOKEN }}"),
        ("${{ vars.TOKEN }", "invalid-value", "${{ vars.TOKEN }}"),
        ("${{ TOKEN }}", "unresolved-variable", "${{ secrets.TOKEN }}"),
        ("${{ secret.TOKEN }}", "unresolved-variable", "${{ secrets.TOKEN }}"),
    ],
)
def test_a_malformed_expression_is_reported_and_repaired(scratch, value, rule, repaired):
    scratch.write(with_value(value)).expect([f"error {rule}: TOKEN:"])
    scratch.run("validate", "--fix", "--unsafe-fixes")
    assert f"TOKEN: {repaired}\n" in (scratch.root / WORKFLOW).read_text()
    scratch.expect([])


def test_braces_of_json_around_an_expression_are_fine(scratch):
    scratch.write(with_value("""'{"a": {"b": ${{ vars.B }} }}'""")).expect([])


@pytest.mark.parametrize(("name", "help"), [("REGION", "env.REGION"), ("region", "start it with")])
def test_an_unknown_name_in_any_step_stops_the_job(scratch, name, help):
    steps = f"- run: echo ${{{{ {name} }}}}\n- run: python load.py\n- run: python load.py again"
    scratch.write(PROJECT | installed_workflow(steps, f"{WAREHOUSE}\n  REGION: north"))
    (finding,) = scratch.expect(["error unresolved-variable: run: echo"])
    assert help in finding["help"]


def test_a_secret_that_is_not_passed_down_leaves_its_value_missing(scratch):
    called = installed_script("python load.py", job=WAREHOUSE, top="on: workflow_call")[WORKFLOW]
    caller = "on: push\njobs: {call: {uses: ./.github/workflows/called.yml}}\n"
    scratch.write(PROJECT | {WORKFLOW: caller, ".github/workflows/called.yml": called})
    scratch.expect(
        ["error missing-value: python load.py", "warning unresolved-variable: WAREHOUSE"]
    )


def test_one_secret_for_two_fields_is_a_warning_at_the_field_that_it_is_not_named_after(scratch):
    secrets = {"PASSWORD": "DB_USER", "USERNAME": "DB_USER", "HOST": "HOST", "DATABASE": "NAME"}
    lines = [f"  {LOGIN}__{field}: ${{{{ secrets.{name} }}}}" for field, name in secrets.items()]
    scratch.write(PROJECT | installed_script("python load.py", job="\n".join(["env:", *lines])))
    scratch.expect(["warning invalid-value: __PASSWORD"])


BROKEN = "on: push\njobs: [\n  run: python load.py\n"


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("other", BROKEN, "error not-checked: other.yml"),
        ("test", BROKEN, "warning not-checked: test.yml"),
        (
            "other",
            installed_script("python ${{ vars.A }}")[WORKFLOW],
            "warning not-checked: vars.A",
        ),
    ],
)
def test_what_cannot_be_followed_is_reported(scratch, name, text, finding):
    scratch.write(with_value("a") | {f".github/workflows/{name}.yml": text})
    scratch.expect([finding])


def test_the_example_passes_until_one_job_loses_its_secret(scratch):
    shutil.copytree(REPOSITORY / "examples/dlt-jobs", scratch.root / "jobs")
    scratch.stage().expect([], "jobs")
    path = scratch.root / "jobs/.github/workflows/nightly.yml"
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if "HELPDESK__TOKEN" not in line))
    scratch.expect(["error missing-value: python tickets.py"], "jobs")


@pytest.mark.parametrize(
    ("host", "expected"), [("localhost", ["warning local-resource: localhost"]), ("db.acme.io", [])]
)
def test_the_host_of_a_url_is_checked_although_its_password_is_unseen(scratch, host, expected):
    job = f"env:\n  {LOGIN}: postgresql://loader:${{{{ secrets.PASSWORD }}}}@{host}:5432/shop"
    scratch.write(PROJECT | installed_script("python load.py", job=job)).expect(expected)


@pytest.mark.parametrize("line", [f"{LOGIN}=${{{{ secrets.URL }}}}", "${{ secrets.ENV_FILE }}"])
def test_an_env_file_that_a_step_writes_reaches_the_code_that_loads_it(scratch, line):
    code = "import dotenv\n\ndotenv.load_dotenv()\n" + PROJECT["load.py"]
    files = installed_script(f'echo "{line}" > .env\npython load.py') | {"load.py": code}
    assert scratch.write(PROJECT | files).run("validate").status == 0


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("date", ["error unresolved-binding: python load.py"]),
        ("git clone https://example.com/shop.git .", []),
    ],
)
def test_a_hosted_job_needs_a_checkout(scratch, first, expected):
    steps = f"- run: {first}\n- run: pip install 'dlt[postgres]'\n- run: python load.py\n"
    files = workflow(f"{steps}- uses: actions/checkout@v4", job=WAREHOUSE)
    scratch.write(PROJECT | files).expect(expected)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("working_directory", "error invalid-value: working_directory"),
        ("evn", "error invalid-value: evn"),
        ("sandbox", "warning not-checked: sandbox"),
    ],
)
def test_a_misspelt_key_is_an_error_and_an_unknown_one_is_not_checked(scratch, key, expected):
    steps = f"- run: pip install 'dlt[postgres]'\n- run: python load.py\n  {key}: a"
    scratch.write(PROJECT | installed_workflow(steps, job=WAREHOUSE)).expect([expected])
    assert "Passed" not in scratch.run("validate").stdout
