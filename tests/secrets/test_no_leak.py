"""Plants secrets in files, variables and broken syntax.

`Scratch.run` fails if it prints a piece of one.
"""

import json
import random
import re

import pytest

from prodgate.reports import ReportFormat
from tests.made_up import KINDS
from tests.projects import dlt

KEYS = [
    "password",
    "api_key",
    "clientSecret",
    "TOKEN",
    "credentials",
    "note",
    "host",
    "log_level",
    "type",
    "database",
]
SHAPES = [
    "{}",
    "postgresql://loader:{}@db.example.com/shop",
    "postgresql://loader:{}@localhost:port/shop?sslmode=disable",
    "Server=db;Uid=loader;Pwd={};",
    "Bearer {}",
    "${{DB_PASSWORD:-{}}}",
    '{{"user": "a", "password": "{}"}}',
    "https://api.example.com/v1?token={}",
    "line one\n{}\nline three",
]
# For each tool: its files and variables, where KEY and VALUE are filled in.
PROJECTS = {
    "etlantic": {
        "etlantic.toml": 'project = "p"\nKEY = VALUE\n',
        "profiles/production.json": """{
  "name": "production", "security_mode": "production", "KEY": VALUE, "timeout_seconds": VALUE,
  "plugin_allowlist": {"etlantic": VALUE}, "dataframe_engine": VALUE,
  "assets": {"orders": VALUE, "orders": VALUE},
  "secrets": {"db": VALUE, "api": {"provider": VALUE, "name": "n", "KEY": VALUE}},
  "resources": {"KEY": VALUE}
}""",
        "profiles/dev.json": '{"name": "dev", "security_mode": "development", '
        '"resources": {"KEY": VALUE}}',
        "pipeline.py": "from etlantic import Profile\n"
        'P = Profile(name="live", resources={"KEY": VALUE})  # VALUE\n',
    },
    "dlt": {
        ".dlt/config.toml": "[runtime]\nKEY = VALUE  # was VALUE\n"
        "[destination.postgres]\ncredentials = VALUE\n",
        ".dlt/secrets.toml": "[destination.postgres.credentials]\nKEY = VALUE\nport = VALUE\n"
        "[a]\nb = {KEY = VALUE}\n",
        "load.py": 'import dlt\ndlt.pipeline("p", '
        "destination=dlt.destinations.postgres(VALUE), refresh=1).run([])\n",
        "DESTINATION__POSTGRES__CREDENTIALS": "VALUE",
        "LOAD__WORKERS": "VALUE",
    },
    "dlt+": {
        "dlt.yml": "destinations:\n  wh: {type: postgres, KEY: VALUE}\n"
        "profiles:\n  production:\n    KEY: VALUE\n"
        "pipelines:\n  p: {source: VALUE, destination: wh}\n",
        ".dlt/production.secrets.toml": "[destination.wh]\ncredentials = VALUE\n",
        ".env": "KEY=VALUE\n",
    },
    "sayn": {
        "project.yaml": "required_credentials: [wh]\ndefault_db: wh\nparameters: {KEY: VALUE}\n",
        "settings.yaml": "default_profile: production\nprofiles:\n"
        "  production: {credentials: {wh: live}}\n"
        "  dev:\n    credentials: {wh: live}\n    parameters:\n      KEY: VALUE\n"
        "credentials:\n  live: {type: postgresql, host: localhost, KEY: VALUE, port: VALUE}\n",
        "SAYN_CREDENTIAL_wh": '{"type": "mysql", "KEY": VALUE}',
        "SAYN_PARAMETER_KEY": "VALUE",
    },
}
COMMANDS = [
    *(("validate", "--format", form) for form in ReportFormat),
    ("validate", "--live", "--profile", "production"),
    ("show", "--profile", "production"),
    ("show", "--format", "json"),
    ("diff", "dev", "production"),
    ("init",),
]


def planted(template, kinds, chance, secrets):
    """Most places get a harmless value, so that the profile often loads."""
    first, *others = template.replace("KEY", chance.choice(KEYS)).split("VALUE")
    for rest in others:
        value = "5"
        if chance.random() < 0.5:
            value = chance.choice(SHAPES).format(secrets.make(chance.choice(kinds)))
        first += json.dumps(value) + rest
    return first


def broken(text, chance):
    marks = [index for index, character in enumerate(text) if character in '"{}[]=:,\n'] or [0]
    index = chance.choice(marks)
    return text[:index] + chance.choice(["", " ", "!", "\n", "*", '"']) + text[index + 1 :]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kinds", [KINDS, ["chosen"]], ids=["generated", "chosen"])
@pytest.mark.parametrize("tool", PROJECTS)
def test_no_command_prints_a_piece_of_a_secret(tool, kinds, seed, scratch):
    chance, files, env = random.Random(f"{tool}{seed}"), {}, {}
    for name, template in PROJECTS[tool].items():
        text = planted(template, kinds, chance, scratch.secrets)
        if chance.random() < 0.2:
            text = broken(text, chance)
        if "." in name:
            files[name] = text
        elif chance.random() < 0.5:
            env[name.replace("KEY", chance.choice(KEYS))] = text.strip('"')
    scratch.write(files).stage()
    for command in COMMANDS:
        run = scratch.run(*command, env=env)
        assert run.stdout or run.stderr


# Each holds a weak password, which only the text around it gives away.
TOML_SLIPS = [
    'pasword = "X"',
    'PASSWROD = "X"',
    'api_kye = "X"',
    'password_ = "X"',
    '"password X" = 1',
    '"password=X" = 1',
    "password = X",
    'password: "X"',
    'password = ["X"]',
    'password = {value = "X"}',
    'args = ["--password", "X"]',
    'args = ["mysql", "-p", "X"]',
    'headers = [["Authorization", "X"]]',
    'headers = [{name = "X-Api-Key", value = "X"}]',
    'auth = ["etl", "X"]',
    'url = "https://api.example.com/v1?key=X"',
    'url = "https://X@api.example.com"',
    'url = "postgresql://etl:Xdb.example.com/shop"',
    'host = "etl:X@db.example.com"',
]
YAML_SLIPS = [
    "password X",
    "password:X",
    "password=X",
    "password X user: etl",
    "pasword: X",
    "password: first,X",
    "password: &X",
    "password: *X",
    "password: !X",
    "password: [X]",
    "password: {X 1}",
    "password: first #X\n ",
]
URL_SLIPS = ["a@X", "X@a", "a@X/b", "a@b/X", "a@X:b", "a@X?b", "a@b@X", "a/X", "a#X", "a X"]


def run_every_command(scratch, env=None):
    """Gives the number of commands that ran and printed."""
    runs = [scratch.run(*command, env=env) for command in COMMANDS]
    return sum(bool(run.stdout or run.stderr) for run in runs)


def with_password(slip):
    return re.sub(r"X(?!-)", "<<secret:word>>", slip)


@pytest.mark.parametrize("slip", TOML_SLIPS)
def test_a_slip_in_toml_prints_no_password(slip, scratch):
    config = f"[destination.postgres.credentials]\n{slip}\n[load]\n{slip}\n"
    scratch.write(dlt(with_password(config), destination="postgres")).stage()
    assert run_every_command(scratch) == len(COMMANDS)


@pytest.mark.parametrize("slip", YAML_SLIPS)
@pytest.mark.parametrize("form", ["{{type: postgresql, host: localhost, {} }}", "\n    {}"])
def test_a_slip_in_yaml_prints_no_password(slip, form, scratch):
    credential = with_password(form.format(slip))
    profiles = "profiles: {production: {credentials: {wh: live}}, dev: {credentials: {wh: live}}}"
    files = {
        "project.yaml": "required_credentials: [wh]\ndefault_db: wh\n",
        "settings.yaml": f"{profiles}\ndefault_profile: dev\ncredentials:\n  live: {credential}\n",
    }
    scratch.write(files).stage()
    assert run_every_command(scratch) == len(COMMANDS)


@pytest.mark.parametrize("password", URL_SLIPS)
def test_an_unescaped_character_in_a_url_prints_no_password(password, scratch):
    url = f"postgresql://etl:{with_password(password)}@db.example.com/shop"
    scratch.write(dlt(destination="postgres")).stage()
    env = {"DESTINATION__POSTGRES__CREDENTIALS": url}
    assert run_every_command(scratch, env) == len(COMMANDS)


# In each, a finding falls on the line that holds the password.
DEPLOYMENTS = {
    ".github/workflows/load.yml": """
        on: push
        jobs:
          load:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: |
                  DEV_MODE=true DB_PASWORD=X python load.py --password X
        """,
    "Dockerfile": """
        FROM python:3.12
        COPY . .
        ENV DEV_MODE=true DB_PASWORD=X
        CMD ["python", "load.py", "--password", "X"]
        """,
    "compose.yaml": """
        services:
          load:
            build: .
            environment: [DEV_MODE=true, DB_PASWORD=X, "API_TOKEN=${API_TOKEN:-X}"]
            command: python load.py --password X
        """,
    ".gitlab-ci.yml": """
        load:
          variables: {DEV_MODE: "true", DB_PASWORD: X}
          script: ["python load.py --password X"]
        """,
}


@pytest.mark.parametrize("name", DEPLOYMENTS)
def test_a_line_of_a_deployment_file_prints_no_password(name, scratch):
    files = dlt(destination="postgres") | {"Dockerfile": "FROM python:3.12\nCOPY . .\n"}
    scratch.write(files | {name: with_password(DEPLOYMENTS[name])}).stage()
    assert name in [finding["file"] for finding in scratch.findings()]
    assert run_every_command(scratch) == len(COMMANDS)


@pytest.mark.parametrize(
    "slip",
    [
        *YAML_SLIPS,
        """password: "{{ env_var('DB_PASSWORD', 'X') }}" """,
        """password: "{{ env_var('DB_PASSWORD' 'X') }}" """,
        """password: "{{ 'X' }}" """,
        """pasword: "{{ env_var('PW') or 'X' }}" """,
    ],
)
def test_a_slip_in_a_dbt_profile_prints_no_password(slip, scratch):
    target = f"{{type: postgres, host: localhost, user: etl, {with_password(slip)} }}"
    profiles = f"shop:\n  target: dev\n  outputs:\n    dev: {target}\n    prod: {target}\n"
    scratch.write({"dbt_project.yml": "name: shop\nprofile: shop\n", "profiles.yml": profiles})
    assert run_every_command(scratch.stage()) == len(COMMANDS)
