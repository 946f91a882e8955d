"""Runs generated installer commands for real, offline, and compares what a script then gets.

For many seeds: `python -m tests.deployments.real_installers uv 1000 --first 5000`.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from prodgate.deployments import find_runs
from prodgate.deployments.facts import Cause
from prodgate.model import Unknown
from prodgate.workspace import Snapshot, View
from prodgate.workspace.dependencies import ToolPackage, missing_packages
from tests.deployments.finding import causes, script, values
from tests.deployments.generated_installs import GENERATORS, NAMES, PACKAGES, WHEEL

_VARIABLES = ("VA", "VB", "VC", "VD")
_SHOW = f"""\
import json, os
from importlib.util import find_spec
packages = [name for name in {NAMES} if find_spec(name)]
variables = {{name: os.environ[name] for name in {_VARIABLES} if name in os.environ}}
print("\\n" + json.dumps([packages, variables, os.getcwd()]))
"""


def _write_wheels(folder, *, by_address):
    """They serve both as a folder of links and as an index."""

    def needed(key):
        address = f" @ file://{folder}/{key.partition('[')[0]}{WHEEL} " * by_address
        return f"Requires-Dist: {key}{address}"

    for name in NAMES:
        lines = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1"]
        lines += map(needed, PACKAGES[name])
        for other in PACKAGES.get(f"{name}[more]", ()):
            lines += ["Provides-Extra: more", f'{needed(other)}; extra == "more"']
        file = name + WHEEL
        (folder / name).mkdir(parents=True)
        (folder / name / "index.html").write_text(f'<a href="../{file}">{file}</a>')
        with zipfile.ZipFile(folder / file, "w") as wheel:
            wheel.writestr(f"{name}.py", "")
            wheel.writestr(f"{name}-1.dist-info/METADATA", "\n".join(lines) + "\n")
            tags = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
            wheel.writestr(f"{name}-1.dist-info/WHEEL", tags)
            wheel.writestr(f"{name}-1.dist-info/RECORD", f"{name}.py,,\n")


def _machine(folder, program):
    """The variables of a machine that has one installer, an empty Python and no network."""
    _write_wheels(folder / "wheels", by_address=program == "poetry")
    venv.create(folder / "python", symlinks=True)
    (folder / "python/bin" / program).symlink_to(shutil.which(program))
    links = str(folder / "wheels")
    variables = {
        "PATH": f"{folder}/python/bin:{os.defpath}",
        "HOME": str(folder),
        "LC_ALL": "C.UTF-8",
    }
    variables |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": links, "UV_PYTHON_DOWNLOADS": "never"}
    variables |= {"UV_DEFAULT_INDEX": f"file://{links}", "PIP_CONFIG_FILE": os.devnull}
    variables |= {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": links,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
    variables |= {"POETRY_KEYRING_ENABLED": "false", "VIRTUALENV_NO_PERIODIC_UPDATE": "1"}
    if program == "pip":
        variables["PIP_PYTHON"] = f"{folder}/python/bin/python"
    return variables


def _write(root, files, index):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text.replace("<<index>>", index))


def _foreseen(root, *, is_locked):
    """The packages, variables and folder of the last run, and whether anything is in doubt."""
    with closing(Snapshot(str(root), View.DEFAULT)) as snapshot:
        run = find_runs(snapshot, ["dbt"]).runs[-1]
        # With a lock file, prodgate has to learn from it what the packages bring.
        known = {name: brought for name, brought in PACKAGES.items() if not (is_locked and brought)}
        has_doubt = run.doubts.about(Unknown.PACKAGES, Unknown.COMMAND) or not run.complete
        packages = []
        for name in NAMES:
            missing = missing_packages(snapshot, "", run, ToolPackage(name, known), [])
            has_doubt = has_doubt or any(fact.doubt for fact in missing)
            packages += [name][: not missing]
    if {Cause.UNUSED_ENVIRONMENT, Cause.OTHER_ENVIRONMENT} & {*causes(run)}:
        packages = []
    variables = {name: value for name, value in values(run).items() if name in _VARIABLES}
    return [packages, variables, str(root / run.directory)], bool(has_doubt)


def compare(program, seed, folder):
    """Gives `same`, `doubt`, `refused` if the real installer fails, or else the disagreement."""
    project = GENERATORS[program](random.Random(seed))
    folder = Path(folder).resolve()
    root, variables = folder / "project", _machine(folder, program)

    def run(command):
        words = ["bash", "-e", "-c", command]
        return subprocess.run(
            words, cwd=root, env=variables, input="", capture_output=True, text=True, timeout=200
        )

    command, index = "\n".join(project.commands), variables["UV_DEFAULT_INDEX"]
    _write(root, project.files | {"show.py": _SHOW} | script(command), index)
    run(project.lock)
    _write(root, project.later_files or {}, index)
    foreseen, has_doubt = _foreseen(root, is_locked=bool(project.lock))
    done = run(command)
    if done.returncode:
        return "refused"
    real = json.loads(done.stdout.splitlines()[-1])
    if has_doubt:
        return "doubt"
    if real == foreseen:
        return "same"
    lists = [path for path in sorted(root.rglob("[pP]*[el]")) if ".venv" not in str(path)]
    text = "".join(f"--- {path}\n{path.read_text()}" for path in lists if path.is_file())
    return f"{program} {seed}: {real[:2]}, not {foreseen[:2]}\n{project.lock}\n{command}\n{text}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=GENERATORS)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    counts = Counter(disagreements=0)
    for seed in range(options.first, options.first + options.count):
        with tempfile.TemporaryDirectory() as folder:
            verdict = compare(options.program, seed, folder)
        if "\n" in verdict:
            print(f"===== {verdict}", flush=True)
            verdict = "disagreements"
        counts[verdict] += 1
    print(dict(counts))
    sys.exit(bool(counts["disagreements"]))


if __name__ == "__main__":
    main()
