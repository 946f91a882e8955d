"""Updates what schemas/known-packages.json says that widely used packages bring.

Usage: python scripts/update_known_packages.py FOLDER...

It reads the metadata of the packages that are installed below the folders, and the uv.lock files
there, which hold the same metadata for other releases. It asks no index. A dependency is never
dropped, since an older release may still have it, and naming too many gives no false error.

To add a package, list it under `dependencies` and give a folder that has it.

The other keys of the file are kept as they are:
- `reported`: the packages whose absence may be an error. Each provides the module of its name.
- `providers`: the packages that provide a module of another name.
- `everywhere`: modules that so many packages bring that their absence cannot be known.
"""

import json
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from prodgate.workspace.dependencies.requirement import normalised, package_keys

FILE = Path(__file__).parent.parent / "schemas" / "known-packages.json"
# A package is added once this many environments or lock files have it.
_WIDELY_USED = 4
# Each of these tools has a table of its own, for each of its releases.
_TOOLS = ("dlt", "etlantic", "sayn")

Edges = Iterator[tuple[str, list[str]]]


def _of_installed(folder: Path) -> Edges:

    distribution = PathDistribution(folder)
    name = normalised(distribution.name)
    extras = distribution.metadata.get_all("Provides-Extra") or []
    for key in package_keys(name, extras):
        yield key, []
    for line in distribution.requires or []:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            continue
        chosen = [extra for extra in extras if f'extra == "{extra}"' in str(requirement.marker)]
        if chosen or "extra ==" not in str(requirement.marker):
            for key in package_keys(name, chosen)[bool(chosen) :]:
                yield key, package_keys(requirement.name, requirement.extras)


def _of_lock(path: Path) -> Edges:
    for package in tomllib.loads(path.read_text()).get("package", []):
        if "registry" not in package.get("source", {}):
            continue
        lists = {package["name"]: package.get("dependencies", [])}
        for extra, entries in package.get("optional-dependencies", {}).items():
            lists[f"{package['name']}[{extra}]"] = entries
        for key, entries in lists.items():
            yield key, []
            for entry in entries:
                yield key, package_keys(entry["name"], entry.get("extra", []))


def _closure(graph: dict[str, set[str]], keys: Iterable[str]) -> set[str]:
    found = set()
    pending = list(keys)
    for key in pending:
        if key not in found:
            found.add(key)
            pending += graph.get(key, ())
    return found


def main(folders: list[str]) -> None:
    facts = json.loads(FILE.read_text())
    graph = defaultdict(set, {key: set(brought) for key, brought in facts["dependencies"].items()})
    uses: Counter[str] = Counter()
    for folder in map(Path, folders):
        sources = [_of_installed(path) for path in folder.rglob("site-packages/*.dist-info")]
        for edges in [*sources, *map(_of_lock, folder.rglob("uv.lock"))]:
            keys = set()
            for key, brought in edges:
                graph[key].update(brought)
                keys.add(key)
            uses.update(keys)
    chosen = set(facts["dependencies"])
    for key, count in uses.items():
        # What a package brings is known only if that of all its dependencies is.
        if count >= _WIDELY_USED and "[" not in key and _closure(graph, [key]) <= graph.keys():
            chosen.add(key)
    for key in [key for key in graph if key.partition("[")[0] in _TOOLS]:
        del graph[key]
    known = sorted(_closure(graph, chosen) & graph.keys())
    facts["dependencies"] = {key: sorted(graph[key]) for key in known}
    parts = []
    for name, value in facts.items():
        text = json.dumps(value)
        if isinstance(value, dict):
            lines = [f"    {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items()]
            text = "{\n" + ",\n".join(lines) + "\n  }"
        parts.append(f'  "{name}": {text}')
    FILE.write_text("{\n" + ",\n".join(parts) + "\n}\n")
    print(f"{len(known)} packages and extras, {len(uses.keys() & known)} of them with metadata")


if __name__ == "__main__":
    main(sys.argv[1:])
