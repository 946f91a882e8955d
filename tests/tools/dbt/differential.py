"""Compares prodgate with dbt's own profile loader, and exits with 1 if they disagree.

    DBT_PYTHON=../dbt-env/bin/python python -m tests.tools.dbt.differential [--seed N] [--count N]

`DBT_PYTHON` is the interpreter of an environment with dbt and all its adapters (see docs/dbt.md).
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from prodgate.engine.production.decision import project_choice
from prodgate.engine.production.resolving import open_task, resolve_profile
from prodgate.engine.projects.plan import Request, plan
from prodgate.workspace import View
from tests.scratch import Scratch
from tests.tools.dbt.random_projects import Generator

INTERPRETER_VARIABLE = "DBT_PYTHON"
NO_TELEMETRY = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1"}
# The rules that say that dbt cannot load a target.
STOPPING = {
    "duplicate-key",
    "invalid-value",
    "missing-value",
    "parse-error",
    "unknown-key",
    "unknown-profile",
    "unresolved-variable",
}


def ask_dbt(python, projects, home):
    lines = []
    for folder, project in projects.items():
        arguments = []
        if project.target:
            arguments = ["--target", project.target]
        line = {"folder": str(folder), "variables": project.variables, "arguments": arguments}
        lines.append(json.dumps(line))
    subprocess.run(
        [python, "-B", "-P", Path(__file__).with_name("real_dbt.py")],
        input="\n".join(lines),
        env={"HOME": str(home), **NO_TELEMETRY},
        text=True,
        check=True,
    )
    return [json.loads((folder / "answer.json").read_text()) for folder in projects]


def ask_prodgate(folder, project):
    """The errors of the target that dbt would take, and its values."""
    scratch = Scratch(folder)
    options = []
    if project.target:
        options = ["--profile", project.target]
    with scratch.entered(project.variables), plan(Request(["."], view=View.LIVE)) as (task,):
        loaded = open_task(task)
        name = project.target or loaded.profiles.default or "production"
        values = resolve_profile(
            task, loaded, project_choice(loaded.config, loaded.profiles, name)
        ).values.to_python()
    findings = scratch.findings("--live", *options, env=project.variables)
    if not project.target:
        # Without a name, prodgate checks every target, and the default's name.
        findings = [finding for finding in findings if finding["rule"] == "unknown-profile"]
        findings += scratch.findings("--live", "--profile", name, env=project.variables)
    errors = [one for one in findings if one["level"] == "error" and one["rule"] in STOPPING]
    return errors, {"profile": values.get("profile"), **values.get("target", {})}


def stricter_on_purpose(error, fields):
    """Why prodgate reports something that dbt loads; None if it should not."""
    key = error["key"].rpartition(".")[2]
    message = error["message"]
    # The template is kept as the password, or is dropped by an adapter that takes none.
    password = fields.get("password", fields.get("PWD"))
    if key == "password" and (password is None or "{" in str(password)):
        return "dbt hides a template's failure under `password`"
    if key in ("port", "threads") and fields[key] is not None and fields[key] < 1:
        return "a port or `threads` below 1"
    if "adapter needs" in message and error["rule"] == "missing-value":
        return "a login that is needed only on connecting"
    if fields["type"] == "sqlserver" and key in ("server", "schema") and fields[key] is None:
        return "a SQL Server target whose `server` or `schema` is null"
    if error["rule"] == "missing-value" and message.endswith(" empty"):
        return "an empty variable in a required field"
    if "marker" in message:
        return "a filter on a secret variable's marker"
    if key == "method" and fields["type"] == "trino":
        return "an unknown Trino method, which means no login"
    return None


def differences(values, fields):
    for key, value in values.items():
        expected = fields.get(key)
        # These adapters clear a `database` that repeats `schema`.
        is_cleared = key == "database" and fields["type"] in ("clickhouse", "spark")
        if key not in fields or is_cleared:
            continue
        if key == "account" and isinstance(value, str):
            value = value.replace("_", "-")
        if key == "database" and fields["type"] == "databricks":
            value = (value or "hive_metastore").strip()
        if value != expected:
            yield f"`{key}` is {value!r}, and {expected!r} in dbt"


def compare(folder, project, answer):
    """The kind of outcome, and the disagreements."""
    errors, values = ask_prodgate(folder, project)
    if "stops" in answer:
        if errors:
            return "both stop", []
        return "disagree", [f"only dbt stops: {answer['stops']}"]
    reasons = [stricter_on_purpose(error, answer["fields"]) for error in errors]
    if None in reasons:
        return "disagree", [f"only prodgate stops: {errors[reasons.index(None)]['message']}"]
    if reasons:
        return f"stricter: {reasons[0]}", []
    found = list(differences(values, answer["fields"]))
    if found:
        return "disagree", found
    return "same values", []


def run(python, seeds, top):
    """The count of each outcome, and a line for each disagreement."""
    projects = {}
    for seed in seeds:
        project = Generator(seed).project()
        projects[Scratch(top / str(seed)).write(project.files).root] = project
    outcomes = Counter()
    lines = []
    answers = ask_dbt(python, projects, top)
    for (folder, project), answer in zip(projects.items(), answers, strict=True):
        outcome, found = compare(folder, project, answer)
        outcomes[outcome] += 1
        lines += [f"seed {folder.name}: {line}" for line in found]
    return outcomes, lines


def main(run, description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    if INTERPRETER_VARIABLE not in os.environ:
        parser.error(f"set {INTERPRETER_VARIABLE} to the interpreter that has dbt")
    python = os.path.abspath(os.environ[INTERPRETER_VARIABLE])
    with tempfile.TemporaryDirectory() as top:
        seeds = range(options.seed, options.seed + options.count)
        outcomes, lines = run(python, seeds, Path(top))
    for line in lines:
        print(line)
    for outcome, count in outcomes.most_common():
        print(f"{count:5} {outcome}")
    print(f"{outcomes['disagree']} disagreements in {options.count} projects")
    return int(bool(lines))


if __name__ == "__main__":
    sys.exit(main(run, __doc__))
