"""Small projects for the tests of configuration, declarations, suppressions and baselines."""

import json

CREDENTIALS, TOKEN = "DESTINATION__POSTGRES__CREDENTIALS", "SOURCES__CRM__TOKEN"

# It needs CREDENTIALS on line 4 and TOKEN on line 3, and has no other fault.
DLT = {
    ".gitignore": "secrets.toml\n.env\nprivate/\n",
    ".dlt/config.toml": "[load]\nworkers = 8\n",
    "load.py": """\
        import dlt

        token = dlt.secrets["sources.crm.token"]
        pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="shop")
        pipeline.run([{"id": 1}], table_name="orders")
        """,
}
DECLARATION = f'[profile.production]\nprovides = ["{CREDENTIALS}", "{TOKEN}"]\n'
DECLARED = DLT | {"prodgate.toml": DECLARATION}


def etlantic(**changes):
    """A sound production profile, one key a line: the allowlist is on line 5, and further keys start on line 6."""
    sound = {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {"etlantic": "==0.48.0"},
    }
    lines = ",\n".join(
        f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in (sound | changes).items()
    )
    return {
        "requirements.txt": "etlantic==0.48.0\n",
        "profiles/production.json": f"{{\n{lines}\n}}\n",
    }


def refusal(run):
    """The message of a run that could not take place, on one line."""
    assert (run.status, run.stdout) == (2, "")
    return " ".join(run.stderr.split())
