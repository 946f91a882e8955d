"""Pieces of small dlt projects, and the exceptions with which the real dlt stops."""

import json
import textwrap

MISSING = "ConfigFieldMissingException"
NOT_SECRET = "ValueNotSecretException"
NOT_COERCED = "ConfigValueCannotBeCoercedException"
URL = "postgresql://loader:<<secret:password>>@db.internal/analytics"
LOGIN = {"DESTINATION__POSTGRES__CREDENTIALS": URL}
FIELDS = """\
host = "db.internal"
database = "analytics"
username = "loader"
password = "<<secret:password>>"
"""


def script(code):
    """A load.py that imports dlt."""
    return {"load.py": "import dlt\n" + textwrap.dedent(code).lstrip()}


def loading(destination="'duckdb'", more="", data="[]", above=""):
    """A load.py that creates the pipeline `orders` and runs it."""
    arguments = ", ".join(filter(None, ["'orders'", f"destination={destination}", more]))
    lines = [
        textwrap.dedent(above).strip(),
        f"pipeline = dlt.pipeline({arguments})",
        f"pipeline.run({data}, table_name='rows')",
    ]
    return script("\n".join(lines) + "\n")


def providing(*names):
    """A prodgate.toml that declares production's variables."""
    return {"prodgate.toml": f"[profile.production]\nprovides = {json.dumps(names)}\n"}


def wording(findings):
    """Every message with its help."""
    return "\n".join(f"{finding['message']}; {finding['help']}" for finding in findings)


def shown(values, path):
    """The value that `show` gives at a dotted path."""
    for key in path.split("."):
        values = values[key]
    return values
