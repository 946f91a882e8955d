"""Reads the cases: whole projects, each with the findings expected of it. They are model-labelled.

| Key | Meaning |
|---|---|
| `base`, `files` | The case whose files it starts from, and its own. `null` removes a file. |
| `findings` | All the findings, each as `LEVEL RULE FILE:LINE`, and then its variable if any. |
| `mentions` | Text that their messages or help must hold. |
| `stderr` | Text of the refusal, if the check cannot take place. |
| `runs`, `checked`, `resolved` | The runs, the profiles, and some values that `show` gives. |
| `reference` | What the real tool did with it. |
"""

from pathlib import Path

import yaml

MODES = {"live": ["--live"], "committed": ["--committed"], "default": []}


def cases_of(pattern):
    cases = {}
    for file in sorted(Path(__file__).with_name("cases").glob(pattern)):
        for case in yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader):
            assert cases.setdefault(case["id"], case) is case
    for case in cases.values():
        if "base" in case:
            files = cases[case["base"]]["files"] | case.get("files", {})
            case["files"] = {name: text for name, text in files.items() if text is not None}
    return list(cases.values())


CASES = cases_of("*.yaml")


def command_of(case, scratch):
    scope = [case["target"]] if "target" in case else []
    scope += ["--profile", str(case["profile"])] if "profile" in case else []
    scope += ["--env-file", case["env_file"]] if "env_file" in case else []
    scope += MODES[case.get("mode", "live")]
    return lambda name, *more: scratch.run(
        name, *scope, *more, env=case.get("env"), cwd=case.get("cwd", ".")
    )
