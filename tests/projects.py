"""Small projects for tests that are not about any one tool."""

import json


def etlantic(name="production", **settings):
    """One profile, which passes unless the settings spoil it. Each key has its own line; the first free one is 7."""
    mode = "development" if name == "development" else "production"
    clean = {"name": name, "security_mode": mode, "validation_policy": "strict", "tenant": "acme"}
    profile = clean | {"plugin_allowlist": {"etlantic": ">=0.50,<0.60"}} | settings
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in profile.items()
    )
    return {f"profiles/{name}.json": "{\n" + ",\n".join(lines) + "\n}\n"}


def dlt(config="", secrets="", destination="duckdb"):
    files = {
        ".gitignore": "*secrets.toml\n",
        ".dlt/config.toml": config,
        "load.py": f'import dlt\n\ndlt.pipeline("orders", destination="{destination}").run([])\n',
    }
    return files | ({".dlt/secrets.toml": secrets} if secrets else {})


def within(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


CLEAN = etlantic()
ONE_ERROR = etlantic(plugin_allowlist={})
ONE_WARNING = dlt("[load]\nwokers = 4\n")
