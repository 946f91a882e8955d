"""Compares prodgate with the real SAYN on generated projects, and exits with 1 if they disagree.

    python -m tests.tools.sayn.differential [--seed N] [--count N]

SAYN pins an old pydantic, so the first run installs it into an environment of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import venv
from collections import Counter
from pathlib import Path
from unittest import mock

import prodgate
from prodgate.engine.production.decision import project_choice
from prodgate.engine.production.resolving import open_task, resolve_profile
from prodgate.engine.projects.plan import Request, plan
from prodgate.workspace import View
from tests.scratch import REPOSITORY
from tests.tools.sayn import advice
from tests.tools.sayn.random_projects import Settings, Tasks

SAYN = "sayn==0.6.17"
# Where prodgate is stricter on purpose, by a phrase of its message.
STRICTER = {
    "does not supply it": "a required credential is not supplied",
    "text whose only field is": "a broken override, which no table meets yet",
}


def sayn_python(folder):
    python = folder / "bin" / "python"
    if not (folder / "bin" / "sayn").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", SAYN], check=True)
    return python


def write(case, folder):
    for name, text in {**case.files, ".gitignore": "settings.yaml\n"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")


def ask_sayn(python, cases, compile_tasks):
    lines = [
        json.dumps({"folder": str(folder), "compile": compile_tasks, **case._asdict()})
        for folder, case in cases.items()
    ]
    command = [python, "-B", "-P", Path(__file__).with_name("real_sayn.py")]
    subprocess.run(
        command, input="\n".join(lines), env={}, text=True, capture_output=True, check=True
    )
    return [json.loads((folder / "answer.json").read_text()) for folder in cases]


def ask_prodgate(folder, case):
    """Its errors, and its values unmasked, which only the engine can give."""
    with mock.patch.dict(os.environ, case.variables | {"PATH": os.environ["PATH"]}, clear=True):
        try:
            report = prodgate.validate(folder, profiles=[case.name], view=View.LIVE)
        except prodgate.CannotCheck as refusal:
            return [str(refusal)], None
        with plan(Request([str(folder)], profiles=[case.name], view=View.LIVE)) as (task,):
            loaded = open_task(task)
            choice = project_choice(loaded.config, loaded.profiles, case.name)
            values = resolve_profile(task, loaded, choice).values.to_python()
    errors = [finding.message for finding in report.findings if finding.level == "error"]
    # SAYN keeps `from_prod` only as regular expressions, so their number is compared.
    return errors, values | {"from_prod": len(values.get("from_prod", []))}


def deliberate_reason(error):
    for phrase, reason in STRICTER.items():
        if phrase in error:
            return reason
    return None


def comparison(theirs, errors, ours, compile_tasks):
    reasons = set(map(deliberate_reason, errors))
    prodgate_refuses = None in reasons
    if theirs is None:
        # A credential that is not supplied never stops the loader, only a task that uses it.
        if prodgate_refuses or (compile_tasks and errors):
            return "both refuse"
        return "DISAGREE: only SAYN refuses"
    if prodgate_refuses:
        return "DISAGREE: only prodgate refuses"
    if not compile_tasks and json.dumps(theirs, sort_keys=True) != json.dumps(ours, sort_keys=True):
        return "DISAGREE: the values differ"
    if reasons:
        return f"stricter: {min(reasons)}"
    return "both accept"


def compare(python, generator, count, root):
    compile_tasks = isinstance(generator, Tasks)
    cases = {
        root / f"{type(generator).__name__.lower()}-{number}": generator.case()
        for number in range(count)
    }
    for folder, case in cases.items():
        write(case, folder)
    ours = [ask_prodgate(folder, case) for folder, case in cases.items()]
    answers = dict(zip(cases, ask_sayn(python, cases, compile_tasks), strict=True))
    tally = Counter()
    for (folder, theirs), (errors, values) in zip(answers.items(), ours, strict=True):
        result = comparison(theirs, errors, values, compile_tasks)
        count_result(tally, result, folder, cases[folder], theirs, errors or values)
    confirm_advice(python, generator, cases, answers, tally)
    return tally


def count_result(tally, result, folder, case, theirs, ours):
    tally[result] += 1
    if result.startswith("DISAGREE"):
        print(f"{folder.name}: {result}\n  {case[1:]}\n  SAYN: {theirs}\n  expected: {ours}")


def confirm_advice(python, generator, cases, answers, tally):
    """Follow the advice on each project, after a slip if it is sound, and ask SAYN again."""
    advised, expected = {}, {}
    for folder, case in cases.items():
        before = answers[folder]
        if before is not None:
            lean = advice.without_unread_variables(folder, case)
            if lean != case:
                copy = folder.with_name(f"{folder.name}-unset")
                write(lean, copy)
                advised[copy], expected[copy] = lean, before
            case = advice.with_slip(case, generator)
        copy = folder.with_name(f"{folder.name}-fixed")
        write(case, copy)
        fixed = advice.with_fixes(copy, case)
        if fixed != case and not ask_prodgate(copy, fixed)[0]:
            advised[copy] = fixed
            # A fix may mend another fault too, and then the values differ from the first ones.
            if before is not None and advice.with_fixes(folder, cases[folder]) == cases[folder]:
                expected[copy] = before
    after = ask_sayn(python, advised, isinstance(generator, Tasks))
    for (copy, case), theirs in zip(advised.items(), after, strict=True):
        result = f"advice confirmed: {copy.name.rpartition('-')[2]}"
        if theirs is None or not advice.are_alike(theirs, expected.get(copy, theirs)):
            result = "DISAGREE: the advice does not hold"
        count_result(tally, result, copy, case, theirs, expected.get(copy))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500, help="projects of each kind")
    parser.add_argument(
        "--environment", type=Path, default=REPOSITORY / ".venv-sayn", help="where SAYN goes"
    )
    parser.add_argument(
        "--keep", type=Path, help="write the projects into this folder, and leave them there"
    )
    options = parser.parse_args()
    python, agreed = sayn_python(options.environment.absolute()), True
    with tempfile.TemporaryDirectory() as temporary:
        for kind in (Settings, Tasks):
            tally = compare(
                python,
                kind(options.seed),
                options.count,
                (options.keep or Path(temporary)).absolute(),
            )
            print(
                kind.__name__,
                *(f"{number:5} {result}" for result, number in sorted(tally.items())),
                sep="\n",
            )
            agreed &= not any(result.startswith("DISAGREE") for result in tally)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
