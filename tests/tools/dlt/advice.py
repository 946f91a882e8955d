"""Follows prodgate's advice on a random project, and asks the real dlt whether it held."""

import re
import tomllib

from tests.tools.dlt.random_projects import toml_text

OPTIONS = ("--live", "--profile", "prod")
UNREAD_RULES = ("ignored-setting", "unknown-key")
REFUSING_RULES = ("invalid-value", "secret-in-config")
NEW_NAME = r"(?:rename it to|did you mean|write) `([A-Z_]+)`"


def broken_promises(scratch, project, dlt, real):
    """`real` is what dlt gave for the project as it is. The fixes stay in its files."""
    findings = scratch.findings(*OPTIONS, env=project.env)
    findings = [one for one in findings if one["rule"] in UNREAD_RULES]
    unread = [one for one in findings if "has no effect" in one["message"]]
    if real.failure or not (unread or project.slips):
        return []
    broken = _after_deleting(scratch, project, dlt, real, unread)
    scratch.write(project.files)
    return broken + _after_fixing(scratch, project, dlt, unread)


def _after_deleting(scratch, project, dlt, real, unread):
    """What has no effect can be deleted, and dlt gets the same values."""
    env = dict(project.env)
    for finding in unread:
        if finding["variable"]:
            env.pop(finding["variable"], None)
        elif finding["file"].endswith(".toml"):
            _delete(scratch.root / finding["file"], finding["key"] or "")
    after = dlt.run(scratch, "load.py", env)
    broken = []
    for path in (*project.compared, *project.slips):
        if after.values.get(path) != real.values.get(path):
            broken.append(f"{path} changes if the keys that have no effect are deleted")
    return broken


def _delete(file, key):
    root = {}
    if key:
        table = root = tomllib.loads(file.read_text())
        *above, name = key.split(".")
        for part in above:
            table = table.get(part, {})
        table.pop(name, None)
    file.write_text(toml_text(root))


def _after_fixing(scratch, project, dlt, unread):
    """Once it is moved or renamed as advised, dlt gets the value of each slip."""
    env = dict(project.env)
    for finding in unread:
        new_name = re.search(NEW_NAME, finding["help"])
        if new_name and finding["variable"] in env:
            env[new_name[1]] = env.pop(finding["variable"])
    scratch.run("validate", *OPTIONS, "--fix", "--unsafe-fixes", env=env)
    after = dlt.run(scratch, "load.py", env)
    if after.failure:
        # A wrong value was out of dlt's sight until it was moved. It must be reported now.
        if any(one["rule"] in REFUSING_RULES for one in scratch.findings(*OPTIONS, env=env)):
            return []
        return [f"dlt raises {after.failure} after the fixes"]
    broken = []
    for path, value in project.slips.items():
        if after.values.get(path) != value:
            broken.append(f"after the fixes, dlt has {after.values.get(path)!r} for {path}")
    return broken
