"""Asks the real SAYN about each project. Runs in SAYN's environment, started by differential.py.

Reads one JSON case a line, and writes answer.json into each project: null if SAYN refuses it.
Only `compile` connects, and only to SQLite files.
"""

import json
import os
import sqlite3
import sys
from pathlib import Path

from ruamel.yaml.comments import TaggedScalar
from ruamel.yaml.scalarbool import ScalarBoolean
from sayn.core.app import App, Command
from sayn.core.project import read_groups, read_project
from sayn.core.settings import read_settings


def load(app):
    """The first steps of `App.start_app`, as far as the settings."""
    app.set_project(read_project(), read_groups())
    app.check_abort(app.set_settings(app.check_abort(read_settings())))
    arguments = app.run_arguments
    naming = {
        key: value or app.input_prod_stringify[key] for key, value in app.input_stringify.items()
    }
    return {
        "parameters": app.project_parameters,
        "credentials": {
            name: fields for name, fields in app.credentials.items() if fields is not None
        },
        "default_db": app.default_db,
        "default_run": {
            "include": sorted(arguments.include),
            "exclude": sorted(arguments.exclude),
            "upstream_prod": arguments.upstream_prod,
        },
        "from_prod": len(app.from_prod),
        **{key: value for key, value in naming.items() if value},
    }


def compile_tasks(app):
    """The tasks that it compiled. After some faults SAYN exits with 0, having compiled none."""
    # On an empty database an incremental autosql task crashes, whatever the project says.
    for database in ("one.db", "two.db"):
        with sqlite3.connect(database) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS existing (id INTEGER)")
    app.run_arguments.command = Command.COMPILE
    try:
        app.start_app()
        app.compile()
    except SystemExit as stop:
        if stop.code or not app.dag:
            raise
    return sorted(app.dag)


def plain(value):
    if isinstance(value, dict):
        return {str(key): plain(child) for key, child in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, TaggedScalar):
        return value.value
    return bool(value) if isinstance(value, ScalarBoolean) else value


def answer(case):
    os.chdir(case["folder"])
    os.environ.update(case["variables"])
    app = App()
    app.run_arguments.profile = case["profile"]
    try:
        return plain(compile_tasks(app) if case["compile"] else load(app))
    except (Exception, SystemExit):
        return None


def main():
    for line in sys.stdin.readlines():
        # SAYN keeps a project's modules and variables, so each case gets a process of its own.
        if os.fork() == 0:
            text = json.dumps(answer(json.loads(line)), default=str)
            Path("answer.json").write_text(text)
            os._exit(0)
        os.wait()


if __name__ == "__main__":
    main()
