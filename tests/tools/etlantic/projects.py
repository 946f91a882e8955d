"""A clean ETLantic project with one pipeline, for tests to change one thing in."""

import json
import textwrap

ABSENT = object()
IMPORTS = "import etlantic as etl\nfrom etlantic import Extract, Load, Pipeline, Profile\n"
ORDERS = """
class Orders(Pipeline):
    raw = Extract(asset="source")
    out = Load(input=raw, asset="sink")
"""
ASSETS = {"source": "json://data/in.json", "sink": "json://data/out.json"}
ALLOWLIST = {"etlantic": ">=0.14,<0.60"}


def profile(**fields):
    """A production profile as JSON, with one key on each line."""
    clean = {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": ALLOWLIST,
        "assets": ASSETS,
    }
    return json.dumps(_without_absent(clean | fields), indent=1)


def script(code):
    return IMPORTS + textwrap.dedent(code)


def project(version=59, code=ORDERS, files=None, requires="", **fields):
    """The files of a project. `version` is the pinned minor version, or None for no pin."""
    pin = ""
    if version:
        pin = f"==0.{version}.0"
    if version and version < 26:
        fields.setdefault("plugin_allowlist", {"local": None})
    clean = {
        "requirements.txt": f"etlantic{pin}\n{requires}",
        "pipeline.py": script(code),
        "data/in.json": "[]",
        "profiles/production.json": profile(**fields),
    }
    return _without_absent(clean | (files or {}))


def checked_profiles(scratch, *options):
    return [item["profile"] for item in scratch.json("validate", "--live", *options)["checked"]]


def _without_absent(table):
    return {key: value for key, value in table.items() if value is not ABSENT}
