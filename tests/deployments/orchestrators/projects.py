"""A dbt project and a dlt script, and workers for them."""

import textwrap

DBT = {
    "dbt/dbt_project.yml": "name: shop\nprofile: shop\n",
    "dbt/models/one.sql": "select 1 as id\n",
    "dbt/profiles.yml": """
        shop:
          target: dev
          outputs:
            dev: {type: duckdb, path: dev.duckdb}
            prod:
              type: postgres
              host: "{{ env_var('HOST') }}"
              port: 5432
              user: etl
              password: "{{ env_var('PASSWORD') }}"
              dbname: shop
              schema: marts
    """,
}
PACKAGES = "dbt-core dbt-postgres dbt-duckdb 'dlt[postgres]' dagster dagster-dlt prefect"
BOTH = "[HOST, PASSWORD]"
DECLARED = {"prodgate.toml": '[profile.prod]\nprovides = ["HOST", "PASSWORD"]\n'}


def image(base="python:3.12", folder="/app", more=""):
    lines = f"FROM {base}\nWORKDIR {folder}\nRUN pip install {PACKAGES}\nCOPY . .\n{more}"
    return {"Dockerfile": lines}


def service(command, environment=BOTH, file="compose.prod.yaml", more=""):
    text = f"services:\n  worker:\n    build: .\n    command: {command}\n"
    return {file: f"{text}    environment: {environment}\n{more}"}


def indented(text):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "    ") + "\n"


def outcome(scratch, files):
    """Each run as `tool:profile`, with `?` if it is not production, and each finding's rule."""
    report = scratch.write(files).stage().json("validate", "--committed")
    runs = [
        f"{run['tool']}:{run['profile']}{'' if run['production'] else '?'}"
        for run in report["runs"]
    ]
    findings = [f"{one['level']} {one['rule']}" for one in report["findings"]]
    return ", ".join(runs + findings)
