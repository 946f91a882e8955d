"""A clean ETLantic project, for tests to change one thing in."""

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
    clean = {"name": "production", "security_mode": "production", "validation_policy": "strict"}
    fields = clean | {"plugin_allowlist": ALLOWLIST, "assets": ASSETS} | fields
    return json.dumps(
        {key: value for key, value in fields.items() if value is not ABSENT}, indent=1
    )


def script(code):
    return IMPORTS + textwrap.dedent(code)


def write(scratch, version=59, code=ORDERS, files=None, requires="", **fields):
    """`version` is the pinned minor version, or None. A file that is `ABSENT` is left out."""
    if version and version < 26:
        fields.setdefault("plugin_allowlist", {"local": None})
    clean = {
        "requirements.txt": f"etlantic{f'==0.{version}.0' if version else ''}\n{requires}",
        "pipeline.py": script(code),
        "profiles/production.json": profile(**fields),
    }
    return scratch.write(
        {path: text for path, text in (clean | (files or {})).items() if text is not ABSENT}
    )


def findings(scratch, *options, **how):
    return scratch.findings("--live", *options, **how)


def verdict(scratch, *options, **how):
    """Each finding as `level rule key`."""
    return [
        f"{f['level']} {f['rule']} {f['key']}".strip() for f in findings(scratch, *options, **how)
    ]


def wording(scratch, *options):
    """The message and help of the only finding."""
    (finding,) = findings(scratch, *options)
    return f"{finding['message']} {finding['help']}"


def checked(scratch, *options):
    return [item["profile"] for item in scratch.json("validate", "--live", *options)["checked"]]
