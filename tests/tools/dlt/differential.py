"""Compares prodgate with real releases of dlt on seeded projects. It exits with 1 if they disagree.

python -m tests.tools.dlt.differential [--seed N] [--count N] [--keep FOLDER] [PYTHON...]
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from prodgate.tools.dlt.versions import DltRelease
from tests.scratch import Scratch
from tests.tools.dlt.advice import OPTIONS, broken_promises
from tests.tools.dlt.random_projects import RandomProject
from tests.tools.dlt.real_dlt import real_dlt

MISSING, INVALID, UNRESOLVED = "missing-value", "invalid-value", "unresolved-binding"
# The rules of which one must predict each of dlt's exceptions.
PREDICTED_BY = {
    "ConfigFieldMissingException": {MISSING},
    "PipelineConfigMissing": {MISSING},
    "KeyError": {MISSING},
    "NotFilledIn": {MISSING},  # the source got dlt's marker instead of a value
    "ValueNotSecretException": {"secret-in-config"},
    "ConfigValueCannotBeCoercedException": {INVALID},
    "ConfigurationValueError": {MISSING, INVALID},
    "InvalidNativeValue": {MISSING, INVALID},
    "UnknownDestinationModule": {UNRESOLVED},
    "UnknownNamingModule": {INVALID},
    "DestinationNoStagingMode": {INVALID},
    "DestinationLoadingViaStagingNotSupported": {INVALID},
    "DestinationLoadingWithoutStagingNotSupported": {INVALID},
    "DestinationIncompatibleLoaderFileFormatException": {INVALID},
}
# An error of one of these rules says that the run stops, or that prodgate could not follow it.
STOPPING_RULES = {MISSING, INVALID, UNRESOLVED, "secret-in-config", "not-checked", "parse-error"}
UNREAD_RULES = {"ignored-setting", "unknown-key", "legacy-key"}


def disagreements(scratch, project, real):
    """How prodgate differs from dlt: in whether and why the run stops, or else in a value."""
    findings = scratch.findings(*OPTIONS, env=project.env)
    errors = {}
    for finding in findings:
        if finding["level"] == "error" and finding["rule"] in STOPPING_RULES:
            errors[finding["rule"]] = finding["message"]
    if real.failure:
        expected = PREDICTED_BY.get(real.failure, {INVALID, UNRESOLVED})
        if expected.isdisjoint(errors):
            return [f"dlt raises {real.failure} ({real.message[:150]!r}); prodgate finds {errors}"]
        return []
    if errors:
        return [f"dlt resolves it; prodgate finds {errors}"]
    unread = [finding["key"] for finding in findings if finding["rule"] in UNREAD_RULES]
    return _different_values(scratch, project, real, unread)


def _different_values(scratch, project, real, unread):
    (shown,) = scratch.json("show", *OPTIONS, env=project.env)
    differences = []
    for path in project.compared:
        theirs, ours = real.values.get(path), _value_at(shown["values"], path)
        if path.endswith("bucket_url") and theirs:
            theirs = theirs.rpartition("/")[2]  # dlt makes it absolute.
        if "****" in str(ours):
            agrees = _is_written_at(scratch, project, shown["origins"][path], theirs)
        else:
            agrees = ours == theirs and isinstance(ours, bool) == isinstance(theirs, bool)
        # `show` also prints what is written and never read. A finding must then say so.
        if theirs is None and any(key and f"{path}.".startswith(f"{key}.") for key in unread):
            continue
        if not agrees:
            differences.append(f"{path}: dlt has {theirs!r}; prodgate has {ours!r}")
    return differences


def _value_at(values, path):
    for key in path.split("."):
        if not isinstance(values, dict):
            return None
        values = values.get(key)
    return values


def _is_written_at(scratch, project, origin, value):
    """A masked value is known by its origin, since every generated text is different."""
    if value is None or not str(value).startswith("v"):
        return value is not None
    file, _, line = origin.partition(":")
    if file.startswith("$"):
        return value in project.env[file[1:]]
    return value in (scratch.root / file).read_text().split("\n")[int(line) - 1]


def compare(seed, folder, python=sys.executable):
    """Write one project into a folder. Gives dlt's outcome, and the disagreements."""
    dlt = real_dlt(python)
    project = RandomProject(seed, DltRelease(int(dlt.version.split(".")[1])))
    scratch = Scratch(folder).write(project.files)
    real = dlt.run(scratch, "load.py", project.env)
    differences = disagreements(scratch, project, real)
    differences = differences or broken_promises(scratch, project, dlt, real)
    if differences:
        scratch.write(project.files)
        scratch.write({"variables.json": json.dumps(project.env, indent=1)})
    return real.failure or "resolved", differences


def compare_all(seeds, python, keep):
    """Print each disagreement and the count of each outcome. Gives how many projects disagree."""
    version = real_dlt(python).version
    outcomes = Counter()
    disagreeing = 0
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            outcome, differences = compare(seed, folder, python)
            if differences and keep:
                shutil.copytree(folder, keep / f"{version}-{seed}", dirs_exist_ok=True)
        outcomes[outcome] += 1
        disagreeing += bool(differences)
        for difference in differences:
            print(f"dlt {version}, seed {seed}: {difference}", flush=True)
    for outcome, number in outcomes.most_common():
        print(f"{number:6} {outcome}")
    print(f"dlt {version}: {disagreeing} of {len(seeds)} projects disagree", flush=True)
    return disagreeing


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("python", nargs="*", help="an interpreter that has the dlt to compare with")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first project")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder for the projects that disagree")
    options = parser.parse_args(arguments)
    seeds = range(options.seed, options.seed + options.count)
    disagreeing = 0
    for python in options.python or [sys.executable]:
        disagreeing += compare_all(seeds, str(Path(python).absolute()), options.keep)
    return int(disagreeing > 0)


if __name__ == "__main__":
    sys.exit(main())
