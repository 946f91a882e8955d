"""Small dbt projects, which pass unless their arguments spoil them."""

import textwrap

DUCKDB = "type: duckdb\npath: warehouse.duckdb"
POSTGRES = {
    "type": "postgres",
    "host": "db.acme.internal",
    "port": "5432",
    "user": "transformer",
    "password": "\"{{ env_var('PG_PASSWORD') }}\"",
    "dbname": "warehouse",
    "schema": "analytics",
}
PASSWORD = {"PG_PASSWORD": "<<secret:password>>"}


def postgres(**changed):
    """The lines of a PostgreSQL target. A field that is None is left out."""
    fields = POSTGRES | changed
    return "\n".join(f"{key}: {value}" for key, value in fields.items() if value is not None)


def profiles(default="prod", **targets):
    text = f"shop:\n  target: {default}\n  outputs:\n"
    for name, lines in (targets or {"prod": DUCKDB}).items():
        text += f"    {name}:\n{textwrap.indent(lines, '      ')}\n"
    return text


def dbt(target=DUCKDB, project="", sql="select 1"):
    return {
        "dbt_project.yml": f"name: shop\nprofile: shop\n{textwrap.dedent(project)}",
        "profiles.yml": profiles(prod=target),
        "models/orders.sql": sql,
    }


def without_profiles(**arguments):
    files = dbt(**arguments)
    del files["profiles.yml"]
    return files


def workflow(command, variables=""):
    """A scheduled job that runs a command. Unless that installs dbt, the job does so first."""
    if "install" not in command:
        command = f"pip install dbt-duckdb dbt-postgres dbt-snowflake dbt-bigquery\n{command}"
    return {
        ".github/workflows/daily.yml": "on:\n  schedule: [{cron: '0 3 * * *'}]\n"
        f"env: {{{variables}}}\n"
        "jobs:\n  build:\n    runs-on: ubuntu-latest\n    steps:\n"
        "      - uses: actions/checkout@v4\n"
        f"      - run: |\n{textwrap.indent(command, ' ' * 10)}\n"
    }


def fixed(scratch, name, *options, **how):
    """A file's text after every fix was applied."""
    scratch.run("validate", "--fix", "--unsafe-fixes", *options, **how)
    return (scratch.root / name).read_text()
