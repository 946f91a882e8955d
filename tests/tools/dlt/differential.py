"""Compares prodgate with the real dlt on seeded projects, and exits with 1 if they disagree.

python -m tests.tools.dlt.differential [--seed N] [--count N]
"""

import argparse
import sys
import tempfile
from collections import Counter

from tests.scratch import Scratch
from tests.tools.dlt.cases import value_at
from tests.tools.dlt.random_projects import Project
from tests.tools.dlt.real_dlt import rehearse

# The rule that must predict each of dlt's exceptions.
RULES = {
    "ConfigFieldMissingException": "missing-value",
    "PipelineConfigMissing": "missing-value",
    "ValueNotSecretException": "secret-in-config",
    "ConfigValueCannotBeCoercedException": "invalid-value",
    "InvalidNativeValue": "invalid-value",
    "UnknownDestinationModule": "unresolved-binding",
}
# These stand both for a value that is absent or empty and for one that is wrong.
EITHER = {"ConfigurationValueError", "InvalidNativeValue"}
OPTIONS = ("--live", "--profile", "prod")


def disagreements(scratch, real, env, paths):
    """How prodgate's answer differs from dlt's outcome: in the failure, or else in the values at these paths."""
    errors = {f["rule"] for f in scratch.findings(*OPTIONS, env=env) if f["level"] == "error"} & {
        *RULES.values()
    }
    if real.failure:
        expected = (
            {"missing-value", "invalid-value"}
            if real.failure in EITHER
            else {RULES.get(real.failure)}
        )
        return (
            []
            if errors & expected
            else [f"dlt raises {real.failure}; prodgate finds {sorted(errors)}"]
        )
    if errors:
        return [f"dlt resolves it; prodgate finds {sorted(errors)}"]
    (shown,) = scratch.json("show", *OPTIONS, env=env)
    values = shown["values"]
    wrong = (
        path for path in paths if not _agrees(scratch, env, shown, path, real.values.get(path))
    )
    return [
        f"{path}: dlt has {real.values.get(path)!r}; prodgate has {value_at(values, path)!r}"
        for path in wrong
    ]


def _agrees(scratch, env, shown, path, real):
    ours = value_at(shown["values"], path)
    if path.endswith("bucket_url"):  # dlt makes it absolute.
        real = real.rpartition("/")[2]
    if "****" not in str(ours):
        return ours == real and isinstance(ours, bool) == isinstance(real, bool)
    # A masked value is known by its origin, since every generated text is different.
    file, _, line = shown["origins"][path].partition(":")
    written = (
        env[file[1:]]
        if file.startswith("$")
        else (scratch.root / file).read_text().split("\n")[int(line) - 1]
    )
    return real is not None and (not str(real).startswith("v") or real in written)


def compare(seed, folder):
    project = Project(seed)
    scratch = Scratch(folder).write(project.files)
    real = rehearse(scratch, "load.py", project.env)
    return real.failure or "resolved", disagreements(scratch, real, project.env, project.compared)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help="that of the first project")
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args(arguments)
    outcomes, differing = Counter(), 0
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory() as folder:
            outcome, differences = compare(seed, folder)
        outcomes[outcome] += 1
        differing += bool(differences)
        for difference in differences:
            print(f"seed {seed}: {difference}")
    print(*(f"{number:6} {outcome}" for outcome, number in outcomes.most_common()), sep="\n")
    print(f"{differing} of {options.count} projects disagree")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
