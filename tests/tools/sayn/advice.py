"""Makes a slip in a sound SAYN project, and follows prodgate's advice, for differential.py."""

import json
import re

from tests.scratch import Scratch

NEW_NAME = r"did you mean `(SAYN_\w+)`"


def with_slip(case, dice):
    """The same project, with two letters swapped in one word of a file or of a variable's name."""
    place = dice.choice([*case.files, "project.yaml", *case.variables])
    text = case.files.get(place, place)
    words = list(re.finditer(r"[A-Za-z]{5,}", text))
    if not words:
        return case
    at = dice.choice(words).start() + 2
    text = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
    if place in case.files:
        return case._replace(files=case.files | {place: text})
    variables = dict(case.variables)
    variables[text] = variables.pop(place)
    return case._replace(variables=variables)


def with_fixes(folder, case):
    """The project after `--fix --unsafe-fixes`, with its variables renamed as the help says."""
    scratch, variables = Scratch(folder), dict(case.variables)
    for finding in _findings(folder, case):
        new_name = re.search(NEW_NAME, finding["help"])
        if new_name and finding["variable"] in variables:
            variables[new_name[1]] = variables.pop(finding["variable"])
    options = ("--live", "--profile", case.name, "--fix", "--unsafe-fixes")
    scratch.run("validate", *options, env=variables)
    files = {name: (folder / name).read_bytes().decode() for name in case.files}
    return case._replace(files=files, variables=variables)


def without_unread_variables(folder, case):
    """The project without the variables that are said to have no effect."""
    variables = dict(case.variables)
    for finding in _findings(folder, case):
        if re.search(r"`\w+` has no effect", finding["message"]):
            variables.pop(finding["variable"], None)
    return case._replace(variables=variables)


def are_alike(first, second):
    """Whether values are equal but for swapped letters: a fix may take up a misspelt definition."""
    return _letters_sorted(first) == _letters_sorted(second)


def _letters_sorted(value):
    text = re.sub(r'"(\w+)"', lambda word: f'"{"".join(sorted(word[1]))}"', json.dumps(value))
    return json.loads(text)


def _findings(folder, case):
    options = ("--live", "--profile", case.name, "--format", "json")
    report = Scratch(folder).run("validate", *options, env=case.variables).stdout
    if not report:
        return []
    return json.loads(report)["findings"]
