import pytest

from tests.projects import within
from tests.tools.sayn.projects import (
    CLEAN,
    SUPPLIED,
    WITHOUT_SETTINGS,
    settings_file,
    sql_file,
    task_file,
)
from tests.tools.workflows import scheduled_job

PROJECT = WITHOUT_SETTINGS | {"requirements.txt": "sayn==0.6.17\n"}
WAREHOUSE = "export SAYN_CREDENTIAL_warehouse=${{ secrets.WAREHOUSE }}\n"
SHOP = "export SAYN_CREDENTIAL_shop=${{ secrets.SHOP }}\n"
CRM = "export SAYN_CREDENTIAL_crm=${{ secrets.CRM }}\n"
ALL = WAREHOUSE + SHOP + CRM
FETCH = "  fetch: {type: copy, source: {db: shop, table: raw}, destination: {table: raw}}"
TWO_TASKS = task_file("{type: dummy, sources: [raw]}", FETCH)


def written_settings(**parts):
    return f"cat > settings.yaml <<'END'\n{settings_file(**parts)['settings.yaml']}END\n"


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-d --fail-fast",
        "-fu",
        "-t orders -s 2024-01-31",
        "--tasks=+orders+",
        "-torders",
        "$(cat flags)",
    ],
)
def test_a_job_with_every_credential_passes(scratch, options):
    scratch.write(PROJECT | scheduled_job(f"{ALL}sayn run {options}")).stage()
    report = scratch.json("validate")
    assert (report["findings"], len(report["runs"])) == ([], 1)


@pytest.mark.parametrize("command", ["sayn compile", "sayn run --help", "sayn"])
def test_another_command_is_no_run(scratch, command):
    assert scratch.write(PROJECT | scheduled_job(command)).stage().json("validate")["runs"] == []


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("sayn run --full-refresh", "unknown-key"),
        ("sayn run orders", "unknown-key"),
        ("sayn run -s 31/01/2024", "invalid-value"),
        ("sayn run -t order", "unresolved-binding"),
        ("sayn run -t orders -x orders", "invalid-value"),
        ("sayn run -p prod", "unknown-profile"),
        ("cd sql && sayn run", "ignored-setting"),
    ],
)
def test_a_fault_of_the_command_is_located_there(scratch, command, rule):
    scratch.write(PROJECT | scheduled_job(ALL + command)).stage()
    scratch.expect([f"error {rule}: {command}"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", ["error unresolved-binding: sayn run"]),
        ("-t orders", []),
        ("-x fetch+ -t group:core", ["warning ignored-setting: sayn run"]),
        ("-t +orders", ["error unresolved-binding: sayn run"]),
        ('-t "$(cat tasks.txt)"', ["warning not-checked: sayn run"]),
    ],
)
def test_a_job_needs_only_the_credentials_of_its_tasks(scratch, options, expected):
    scratch.write(PROJECT | TWO_TASKS | scheduled_job(f"{WAREHOUSE}{CRM}sayn run {options}"))
    scratch.stage().expect(expected)


@pytest.mark.parametrize("variable", ["SAYN_CREDENTIAL_shopp", "SAYN_CREDENTIALS_shop"])
def test_a_misspelt_variable_is_one_finding(scratch, variable):
    misspelt = SHOP.replace("SAYN_CREDENTIAL_shop", variable)
    scratch.write(PROJECT | scheduled_job(f"{WAREHOUSE}{CRM}{misspelt}sayn run")).stage()
    (finding,) = scratch.expect([f"error unresolved-binding: {variable}"])
    assert finding["help"] == f"rename `{variable}` to `SAYN_CREDENTIAL_shop`"


@pytest.mark.parametrize(
    ("step", "options", "expected"),
    [
        (written_settings(), "-p prod", []),
        (written_settings(), "", []),
        (written_settings(), '-p "$(cat stage)"', ["warning not-checked: sayn run"]),
        (written_settings(), "-p production", ["error unknown-profile: sayn run"]),
        (written_settings() + SHOP, "-p prod", ["warning ignored-setting: SAYN_CREDENTIAL_shop"]),
        (
            written_settings(warehouse="{type: sqlite}"),
            "-p prod",
            ["error missing-value: # warehouse"],
        ),
        ('echo "${{ secrets.SETTINGS }}" > settings.yaml\n', "-p prod", []),
        ('echo "${{ secrets.SETTINGS }}" > settings.yaml\n', "", []),
    ],
)
def test_a_step_may_write_the_settings(scratch, step, options, expected):
    scratch.write(PROJECT | scheduled_job(f"{step}sayn run {options}")).stage().expect(expected)


def test_a_job_that_falls_back_to_the_development_profile_fails(scratch):
    step = written_settings(setting=f"\n  dev: {{credentials: {SUPPLIED}}}\ndefault_profile: dev")
    scratch.write(PROJECT | scheduled_job(f"{step}sayn run")).stage()
    (finding,) = scratch.expect(["error not-production-mode: sayn run"])
    assert finding["help"] == "pass `-p prod`"


def test_a_developers_settings_are_not_in_the_checkout(scratch):
    scratch.write(CLEAN | PROJECT | scheduled_job(f"{CRM}sayn run")).stage()
    scratch.expect(["error unresolved-binding: sayn run", "warning unresolved-binding: sayn run"])


def test_declarations_stand_for_settings_that_an_image_gets_elsewhere(scratch):
    dockerfile = (
        "FROM python:3.12\nRUN pip install wheels/*.whl\n"
        'COPY . .\nCMD ["sayn", "run", "-p", "prod"]\n'
    )
    scratch.write(PROJECT | {"Dockerfile": dockerfile}).stage()
    scratch.expect(["error unverified-values: required_credentials"])
    scratch.write({"prodgate.toml": '[profile.prod]\nprovides = ["SAYN_CREDENTIAL_*"]'}).expect([])


def test_an_image_must_hold_the_tasks(scratch):
    files = {
        "Dockerfile": (
            "FROM python:3.12\nRUN pip install wheels/*.whl\nCOPY project.yaml .\nCMD sayn run\n"
        ),
        "prodgate.toml": '[profile.production]\nprovides = ["SAYN_CREDENTIAL_*"]',
    }
    (finding,) = scratch.write(PROJECT | files).stage().expect(["error ignored-setting: CMD"])
    assert "tasks/core.yaml" in finding["message"]


@pytest.mark.parametrize(
    ("option", "files"),
    [
        ("--full-load", sql_file("{% if full_load %}{{ typo }}{% endif %}")),
        (
            "--with-tests",
            task_file("{type: dummy}", "tests: {check: {file_name: orders.sql}}")
            | sql_file("{{ typo }}"),
        ),
    ],
)
def test_an_option_makes_a_rare_fault_certain(scratch, option, files):
    scratch.write(PROJECT | files | scheduled_job(f"{ALL}sayn run {option}")).stage()
    scratch.expect(["error unresolved-variable: typo"])


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        ("sayn==0.6.17", ["error missing-dependency: sayn==0.6.17"]),
        ("sayn[all]", []),
        ("sayn[postgresql-binary]", []),
        ("sayn\npsycopg2-binary", []),
    ],
)
def test_a_job_must_install_the_driver_of_its_database(scratch, requirement, expected):
    step = written_settings(warehouse="{type: postgresql, connect_args: {service: shop}}")
    files = scheduled_job(f"{step}sayn run") | {"requirements.txt": requirement}
    scratch.write(PROJECT | files).stage().expect(expected)


@pytest.mark.parametrize(
    "credential", ['{"type": "postgresql", "password": "$P"}', "{type: postgresql, password: $P}"]
)
def test_the_type_of_a_credential_shows_beside_its_secret(scratch, credential):
    credential = credential.replace("$P", "${{ secrets.P }}")
    ((path, job),) = scheduled_job(f"{SHOP}{CRM}sayn run").items()
    job += f"env:\n  SAYN_CREDENTIAL_warehouse: '{credential}'\n"
    scratch.write(PROJECT | {path: job}).stage()
    scratch.expect(["error missing-dependency: sayn==0.6.17"])


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("", "error ignored-setting: sayn run"),
        ("git clone $URL\n", "warning not-checked: sayn run"),
    ],
)
def test_a_job_in_a_folder_with_no_project_is_reported(scratch, before, expected):
    job = scheduled_job(f"{ALL}(cd etl && sayn run -d)\n{before}cd other && sayn run")
    files = within("etl", WITHOUT_SETTINGS) | {"requirements.txt": PROJECT["requirements.txt"]}
    scratch.write(files | job).stage().expect([expected])


READING_TASKS = """
    import os
    from functools import cache
    from sayn import PythonTask, task

    @cache
    def unused():
        return os.environ["UNUSED"]

    @task()
    def fetch(context):
        return os.environ["FETCH_TOKEN"]

    class Export(PythonTask):
        def run(self):
            return os.environ["EXPORT_TOKEN"]
"""


@pytest.mark.parametrize(
    ("selection", "needed"),
    [
        ("-t fetch", ["FETCH_TOKEN"]),
        ("-t export", ["EXPORT_TOKEN"]),
        ("", ["EXPORT_TOKEN", "FETCH_TOKEN"]),
        ('-t "$(cat names)"', []),
    ],
)
def test_a_python_task_needs_its_variables_only_if_it_is_selected(scratch, selection, needed):
    command = f"SAYN_CREDENTIAL_main=${{{{ secrets.MAIN }}}} sayn run {selection}"
    files = {
        "project.yaml": "required_credentials: [main]\ngroups: {api: {type: python, module: api}}",
        "tasks/core.yaml": "tasks:\n  export: {type: python, class: api.Export}",
        "python/__init__.py": "",
        "python/api.py": READING_TASKS,
        "requirements.txt": "sayn",
    }
    findings = scratch.write(files | scheduled_job(command)).stage().findings()
    assert sorted(finding["message"].split("`")[1] for finding in findings) == needed


def test_the_package_of_the_tasks_may_load_an_env_file_for_them(scratch):
    files = {
        "project.yaml": "required_credentials: [main]\ngroups: {api: {type: python, module: api}}",
        "python/__init__.py": "import dotenv\ndotenv.load_dotenv('job.env')",
        "python/api.py": READING_TASKS,
        "job.env": "FETCH_TOKEN=",
        "requirements.txt": "sayn\npython-dotenv",
    }
    job = scheduled_job("SAYN_CREDENTIAL_main=${{ secrets.MAIN }} sayn run")
    scratch.write(files | job).stage().expect([])


@pytest.mark.parametrize("option", ["-t", "--profile"])
def test_an_option_needs_its_value(scratch, option):
    job = scheduled_job(f"SAYN_CREDENTIAL_main=${{{{ secrets.MAIN }}}} sayn run {option}")
    files = {"project.yaml": "required_credentials: [main]", "requirements.txt": "sayn"}
    scratch.write(files | job).stage().expect([f"error invalid-value: {option}"])
