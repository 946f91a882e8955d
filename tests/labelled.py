"""Sets of settings that are labelled as secret or harmless, and projects that hold them."""

import json
from typing import NamedTuple

import yaml

from tests.made_up import Secrets


class Labelled(NamedTuple):
    id: str
    path: tuple
    value: object
    secret: bool


def labelled(file):
    made_up = Secrets(file.name)

    def filled(value):
        if value == "<<secret:pem>>":
            return made_up.fill(value).replace("\\n", "\n")
        return made_up.fill(value) if isinstance(value, str) else value

    items = yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
    return [
        Labelled(item["id"], tuple(item["key"].split(".")), filled(item["value"]), item["secret"])
        for item in items
    ]


def write_settings(scratch, settings):
    """Stage a small project of each tool for each setting. Gives the folders with a secret."""
    for setting in settings:
        for tool, files in _projects(setting).items():
            scratch.write(
                {f"{setting.id}.{tool}/{name}": text.encode() for name, text in files.items()}
            )
    scratch.stage()
    return {
        f"{setting.id}.{tool}"
        for setting in settings
        if setting.secret
        for tool in _projects(setting)
    }


def folders_with_secrets(scratch):
    return {
        found["file"].partition("/")[0]
        for found in scratch.findings()
        if found["rule"] == "inline-secret"
    }


def _projects(setting):
    tree = setting.value
    for name in reversed(setting.path):
        tree = {name: tree}
    *parents, leaf = setting.path
    header = f"[{'.'.join(parents)}]\n" if parents else ""
    profile = {"name": "production", "security_mode": "production", "execution": {"metadata": tree}}
    return {
        "dlt": {".dlt/config.toml": f"{header}{leaf} = {json.dumps(setting.value)}\n"},
        "sayn": {
            "project.yaml": yaml.safe_dump(
                {"required_credentials": ["db"], "parameters": tree}, width=10**6
            )
        },
        "etlantic": {"profiles/production.json": json.dumps(profile, indent=2)},
    }
