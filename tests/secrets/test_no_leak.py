"""Plants generated secrets in files, variables and broken syntax. `Scratch.run` fails if it prints a piece of one."""

import json
import random

import pytest

from prodgate.reports import Format
from tests.made_up import KINDS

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
        "profiles/dev.json": '{"name": "dev", "security_mode": "development", "resources": {"KEY": VALUE}}',
        "pipeline.py": 'from etlantic import Profile\nP = Profile(name="live", resources={"KEY": VALUE})  # VALUE\n',
    },
    "dlt": {
        ".dlt/config.toml": "[runtime]\nKEY = VALUE  # was VALUE\n[destination.postgres]\ncredentials = VALUE\n",
        ".dlt/secrets.toml": "[destination.postgres.credentials]\nKEY = VALUE\nport = VALUE\n[a]\nb = {KEY = VALUE}\n",
        "load.py": 'import dlt\ndlt.pipeline("p", destination=dlt.destinations.postgres(VALUE), refresh=1).run([])\n',
        "DESTINATION__POSTGRES__CREDENTIALS": "VALUE",
        "LOAD__WORKERS": "VALUE",
    },
    "dlt+": {
        "dlt.yml": "destinations:\n  wh: {type: postgres, KEY: VALUE}\nprofiles:\n  production:\n    KEY: VALUE\n"
        "pipelines:\n  p: {source: VALUE, destination: wh}\n",
        ".dlt/production.secrets.toml": "[destination.wh]\ncredentials = VALUE\n",
        ".env": "KEY=VALUE\n",
    },
    "sayn": {
        "project.yaml": "required_credentials: [wh]\ndefault_db: wh\nparameters: {KEY: VALUE}\n",
        "settings.yaml": "default_profile: production\nprofiles:\n  production: {credentials: {wh: live}}\n"
        "  dev:\n    credentials: {wh: live}\n    parameters:\n      KEY: VALUE\n"
        "credentials:\n  live: {type: postgresql, host: localhost, KEY: VALUE, port: VALUE}\n",
        "SAYN_CREDENTIAL_wh": '{"type": "mysql", "KEY": VALUE}',
        "SAYN_PARAMETER_KEY": "VALUE",
    },
}
COMMANDS = [
    *(("validate", "--format", form) for form in Format),
    ("validate", "--live", "--profile", "production"),
    ("show", "--profile", "production"),
    ("show", "--format", "json"),
    ("diff", "dev", "production"),
    ("init",),
]


def planted(template, chance, secrets):
    """Most places get a harmless value, so that the profile often loads."""
    first, *others = template.replace("KEY", chance.choice(KEYS)).split("VALUE")
    for rest in others:
        value = (
            chance.choice(SHAPES).format(secrets.make(chance.choice(KINDS)))
            if chance.random() < 0.5
            else "5"
        )
        first += json.dumps(value) + rest
    return first


def broken(text, chance):
    marks = [index for index, character in enumerate(text) if character in '"{}[]=:,\n'] or [0]
    index = chance.choice(marks)
    return text[:index] + chance.choice(["", " ", "!", "\n", "*", '"']) + text[index + 1 :]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("tool", PROJECTS)
def test_no_command_prints_a_piece_of_a_secret(tool, seed, scratch):
    chance, files, env = random.Random(f"{tool}{seed}"), {}, {}
    for name, template in PROJECTS[tool].items():
        text = planted(template, chance, scratch.secrets)
        text = broken(text, chance) if chance.random() < 0.2 else text
        if "." in name:
            files[name] = text
        elif chance.random() < 0.5:
            env[name.replace("KEY", chance.choice(KEYS))] = text.strip('"')
    scratch.write(files).stage()
    for command in COMMANDS:
        run = scratch.run(*command, env=env)
        assert run.stdout or run.stderr
