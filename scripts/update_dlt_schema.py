"""Rewrites the generated dlt files in schemas/ from installed releases of dlt.

    python scripts/update_dlt_schema.py [PYTHON...]

Each PYTHON is an interpreter that has one release of dlt and SQLAlchemy; the default is this one.
The releases that none of them has keep their present descriptions.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from prodgate.tools.dlt.versions import history

SCRIPTS = Path(__file__).parent
SCHEMAS = SCRIPTS.parent / "schemas"
NAMES = (history.CONFIG, history.REST_API, history.LIBRARY)

Document = dict[str, Any]


def describe(python: str) -> tuple[int, dict[str, Document]]:
    """The minor number of an interpreter's dlt, and its documents by name."""
    output = subprocess.check_output([python, SCRIPTS / "describe_dlt.py"])
    description = json.loads(output)
    return int(description["version"].split(".")[1]), description["documents"]


def merge_patch(old: Document, new: Document) -> Document:
    """The JSON Merge Patch that turns `old` into `new`."""
    patch: Document = {key: None for key in old if key not in new}
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(old.get(key), dict) and isinstance(value, dict):
            patch[key] = merge_patch(old[key], value)
        else:
            patch[key] = value
    return patch


def write(name: str, releases: list[Document]) -> None:
    """Write one document's two files. Its history has one line for each release."""
    (SCHEMAS / f"{name}.json").write_text(json.dumps(releases[-1], indent=1) + "\n")
    lines = []
    for minor in reversed(range(len(releases) - 1)):
        patch = merge_patch(releases[minor + 1], releases[minor])
        if patch:
            lines.append(f'"1.{minor}": {json.dumps(patch)}')
    (SCHEMAS / history.history_file(name)).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(interpreters: list[str]) -> None:
    described = dict(map(describe, interpreters))
    newest = max(history.NEWEST_MINOR, *described)
    for minor in range(newest + 1):
        if minor in described:
            continue
        if minor > history.NEWEST_MINOR:
            sys.exit(f"an interpreter with dlt 1.{minor} is needed too")
        described[minor] = {name: history.document(name, minor) for name in NAMES}
    for name in NAMES:
        write(name, [described[minor][name] for minor in range(newest + 1)])
    module = Path(history.__file__)
    module.write_text(re.sub(r"(?m)(?<=^NEWEST_MINOR = )\d+", str(newest), module.read_text()))


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
