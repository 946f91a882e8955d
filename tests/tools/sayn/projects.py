"""The files of a clean SAYN project. A test writes `CLEAN`, and then the files that it is about.

What a test passes to a function below ends in a comment, by which an expectation can find its line.
"""

REQUIRED = "required_credentials: [warehouse, shop, crm]\ndefault_db: warehouse\n"
PARAMETERS = "parameters: {region: eu, limit: 10, tables: [a, b], schemas: {logs: raw}}\n"
SUPPLIED = "{warehouse: main, shop: second, crm: service}"
SQLITE = "{type: sqlite, database: main.db}"
QUERY = "{type: sql, file_name: orders.sql, materialisation: script}"


def project_file(addition="", parameters=PARAMETERS):
    return {"project.yaml": f"{REQUIRED}{parameters}{addition} # addition\n"}


def settings_file(setting="", name="prod", supplied=SUPPLIED, warehouse=SQLITE):
    lines = [
        "profiles:",
        f"  {name}:",
        f"    credentials: {supplied}",
        f"    {setting} # setting",
        "credentials:",
        f"  main: {warehouse} # warehouse",
        "  second: {type: sqlite, database: second.db}",
        "  service: {type: api, region: eu}",
    ]
    return {"settings.yaml": "\n".join(lines) + "\n"}


def task_file(properties, rest=""):
    """The task `orders`, and the rest of its file."""
    return {"tasks/core.yaml": f"tasks:\n  orders: {properties}\n{rest}"}


def sql_file(text):
    return {"sql/orders.sql": text}


WITHOUT_SETTINGS = {
    ".gitignore": "settings.yaml\n",
    **project_file(),
    **task_file(QUERY),
    **sql_file("SELECT 1"),
}
CLEAN = WITHOUT_SETTINGS | settings_file()
