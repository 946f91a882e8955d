"""Runs a generated project for real, and compares what it starts with what prodgate foresees.

A stand-in takes the place of the pipeline, and logs its arguments, variables and folder.
For many seeds: `python -m tests.deployments.differential shell 1000 --first 5000`.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from prodgate.deployments import find_runs
from prodgate.deployments.process import Process
from prodgate.model import Unknown, Unseen
from prodgate.workspace import Snapshot, View
from tests.deployments import generated_makefiles, generated_scripts
from tests.deployments.finding import arguments, causes, script, values

# Each takes a `random.Random`, and gives a command and the files that it needs.
GENERATORS = {"shell": generated_scripts.project, "make": generated_makefiles.project}
COMPARED_VARIABLE = r"V[A-Z]"
# After a sourced script has set the arguments, prodgate does not know how many are left.
_SHIFT = r"(?s)source \S+ \S.*\bshift\b"
_STAND_IN = """#!/bin/sh
{ printf '%s\\0' "$(pwd -P)" "$#" "$@"; /usr/bin/env -0; printf '\\1'; } >> "${0%/*}/log"
"""


class Start(NamedTuple):
    """What the stand-in got."""

    arguments: list
    variables: dict
    directory: str


def real_starts(root, command, stand_in):
    """Runs a command as a step of a workflow does. Gives its starts, and whether all went well."""
    stand_in.write_text(_STAND_IN)
    stand_in.chmod(0o755)
    log = stand_in.with_name("log")
    log.write_text("")
    done = subprocess.run(
        ["bash", "-e", "-c", command],
        cwd=root,
        env={"PATH": f"{stand_in.parent}:{os.defpath}", "HOME": "/home/runner", "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
    )
    starts = []
    for entry in log.read_text().replace(str(root), "/github/workspace").split("\1")[:-1]:
        folder, count, *fields = entry.split("\0")[:-1]
        pairs = [field.split("=", 1) for field in fields[int(count) :]]
        variables = {name: value for name, value in pairs if re.fullmatch(COMPARED_VARIABLE, name)}
        directory = folder.removeprefix("/github/workspace").strip("/")
        starts.append(Start(fields[: int(count)], variables, directory))
    return starts, done.returncode == 0 and not done.stderr


def agrees(run, start):
    """Whether a run is this start, apart from what it says that it does not know."""
    if run.doubts.about(Unknown.COMMAND):
        return True
    if run.directory not in (None, start.directory):
        return False
    pattern = ""
    for word in arguments(run):
        pattern += ".*" if isinstance(word, Unseen) else re.escape(f"{word}\0")
    if not re.fullmatch(pattern, "".join(f"{word}\0" for word in start.arguments), re.DOTALL):
        return False
    foreseen = _variables(run)
    for name in {*foreseen, *start.variables}:
        is_open = isinstance(foreseen.get(name), Unseen) or not run.complete
        if not is_open and foreseen.get(name) != start.variables.get(name):
            return False
    return True


def _variables(run):
    return {
        name: value for name, value in values(run).items() if re.fullmatch(COMPARED_VARIABLE, name)
    }


def _is_stopped(run):
    return bool(causes(run))


def _may_be_skipped(run):
    return run.doubts.about(Unknown.REACH, Unknown.COMMAND) is not None


def _is_exact(run):
    seen = [*arguments(run), *_variables(run).values()]
    has_unseen = any(isinstance(each, Unseen) for each in seen) or run.directory is None
    return run.complete and not has_unseen and not _may_be_skipped(run)


def disagreement(found, starts, *, may_end_early):
    """What prodgate has wrong, in words. None if it is right, or says that it does not know."""
    runs = [run for run in found.runs if not _is_stopped(run) or _may_be_skipped(run)]
    for start in starts:
        if not found.unreadable and not any(agrees(run, start) for run in runs):
            return f"no run is {start}"
    for run in runs:
        is_due = not _may_be_skipped(run) and not may_end_early
        if is_due and not any(agrees(run, start) for start in starts):
            return f"nothing starts {arguments(run)} with {_variables(run)} in {run.directory!r}"
    if all(map(_is_exact, runs)) and not (found.unreadable or may_end_early):
        foreseen = [Start(arguments(run), _variables(run), run.directory) for run in runs]
        if sorted(map(_in_order, foreseen)) != sorted(map(_in_order, starts)):
            return f"{len(runs)} runs for {len(starts)} starts"
    return None


def _in_order(start):
    return start.arguments, sorted(start.variables.items()), start.directory


def compare(kind, seed, folder):
    """The disagreement about one project, with its text, and whether each run is exact."""
    command, files = GENERATORS[kind](random.Random(seed))
    root = Path(folder).resolve() / "project"
    for name, text in (files | script(command)).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    watching = mock.patch.object(Process, "depend_on", autospec=True, side_effect=Process.depend_on)
    with closing(Snapshot(str(root), View.DEFAULT)) as snapshot, watching as unknown_test:
        found = find_runs(snapshot, ["dbt"])
    starts, succeeded = real_starts(root, command, root.with_name("dbt"))
    text = "\n".join([command, *(f"--- {name}\n{text}" for name, text in files.items() if text)])
    exact = [_is_exact(run) for run in found.runs]
    # prodgate takes it that a job does not fail because of something that is out of sight.
    has_unseen_shift = "set -- " in files.get("inner.sh", "") and bool(re.search(_SHIFT, command))
    may_end_early = not succeeded and (
        has_unseen_shift or unknown_test.called or not all(exact) or "$(shell grep" in text
    )
    fault = disagreement(found, starts, may_end_early=may_end_early)
    return fault and f"{kind} {seed}: {fault}\n{text}", exact


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=GENERATORS)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    counts = Counter(disagreements=0)
    for seed in range(options.first, options.first + options.count):
        with tempfile.TemporaryDirectory() as folder:
            fault, exact = compare(options.kind, seed, folder)
        counts.update(runs=len(exact), runs_with_a_doubt=exact.count(False))
        if fault:
            counts.update(disagreements=1)
            print(f"===== {fault}")
    print(dict(counts))
    raise SystemExit(bool(counts["disagreements"]))


if __name__ == "__main__":
    main()
