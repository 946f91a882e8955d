"""Regenerates schemas/dbt-library.json: dbt's options, macros and names in templates.

Give it one interpreter for each minor version of dbt-core. The newest must have all
adapters too (see docs/dbt-names.md):

    python scripts/update_dbt_library.py ../dbt-1.*/bin/python

It only imports dbt's modules and reads its macros. It opens no connection.
"""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

LIBRARY = Path(__file__).parent.parent / "schemas" / "dbt-library.json"
DEFINITION = re.compile(r"\{%[-+]?\s*(macro|test|materialization)\s+(\w+)")
# dbt adds these to a template's names outside the classes of its contexts.
ADDED_NAMES = "builtins compiled_code context dbt doc render sql submit_python_job results schemas"


def options_of(command, name=""):
    """By command, the spelling of each option with its description."""
    options = {}
    for option in command.params:
        kind = "value"
        if getattr(option, "is_flag", False):
            kind = "flag"
        elif type(option).__name__ == "MultiOption":
            kind = "list"
        description = {"name": option.name, "kind": kind}
        if hasattr(option.type, "choices"):
            description["choices"] = list(option.type.choices)
        for spelling in option.opts + option.secondary_opts:
            if spelling.startswith("-"):
                options[spelling] = description
    commands = {name: options}
    for word, subcommand in getattr(command, "commands", {}).items():
        commands |= options_of(subcommand, f"{name} {word}".strip())
    return commands


def describe_installed():
    import dbt.include
    from dbt.cli.main import cli
    from dbt.context import providers
    from jinja2.defaults import DEFAULT_FILTERS, DEFAULT_NAMESPACE, DEFAULT_TESTS

    names = {*ADDED_NAMES.split(), *DEFAULT_NAMESPACE}
    for context in (providers.ModelContext, providers.MacroContext, providers.TestContext):
        names.update(context._context_members_)
    definitions = []
    for folder in dbt.include.__path__:
        for path in Path(folder).rglob("*.sql"):
            definitions += DEFINITION.findall(path.read_text())
    macros = [name for tag, name in definitions if tag == "macro"]
    return {
        "minor": int(version("dbt-core").split(".")[1]),
        "commands": options_of(cli),
        "names": sorted(names),
        "filters": [*DEFAULT_FILTERS, *DEFAULT_TESTS],
        "macros": macros + [f"test_{name}" for tag, name in definitions if tag == "test"],
        "materializations": [name for tag, name in definitions if tag == "materialization"],
    }


def merged(releases):
    """Each option of a command has the first and the last minor version that take it."""
    library = {"options": {}, "commands": {}}
    for release in releases:
        for command, options in release["commands"].items():
            spans = library["commands"].setdefault(command, {})
            for spelling in options:
                spans.setdefault(spelling, [release["minor"]] * 2)[1] = release["minor"]
        # In `init`, `-s` means something else. `--output` has other choices in each command.
        for command in sorted(release["commands"].keys() - {"init"}):
            library["options"] |= release["commands"][command]
    library["options"]["--output"].pop("choices", None)
    for key in ("names", "filters", "macros", "materializations"):
        library[key] = " ".join(sorted({name for release in releases for name in release[key]}))
    return library


def main():
    if sys.argv[1:] == ["--describe"]:
        print(json.dumps(describe_installed()))
        return
    releases = []
    for python in sys.argv[1:]:
        variables = os.environ | {"DO_NOT_TRACK": "1"}
        releases.append(
            json.loads(subprocess.check_output([python, __file__, "--describe"], env=variables))
        )
    text = json.dumps(merged(sorted(releases, key=lambda release: release["minor"])), indent=1)
    LIBRARY.write_text(re.sub(r"\[\s+(\d+),\s+(\d+)\s+\]", r"[\1, \2]", text) + "\n")


if __name__ == "__main__":
    main()
