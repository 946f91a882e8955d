"""What is production, decided from profiles, runs and configuration alone."""

import pytest

from prodgate.documents import Format, parse
from prodgate.engine.config.files import Config
from prodgate.engine.production.decision import Situation, decide
from prodgate.engine.projects.runs import StartedRun
from prodgate.model import Doubt, Origin, Run, Unknown
from prodgate.tools.protocol import Launch, ProfileList

ONE = ProfileList(Origin())
TWO = ProfileList(Origin(), ["dev", "prod"], checked=["dev", "prod"], default="dev")
DAG = Doubt(Unknown.REACH, Origin(), "a scheduler may start it")
DECLARED = "[profile.production]\nprovides = ['A']"


def run(name="job", selects=None, listed_by=None, script="a.py", **fields):
    launch = Launch("a.py", selects, selected=bool(selects), reaches=["a.py"])
    fields = {"production": True} | fields
    return StartedRun(Run(name, Origin(), "python", script=script, **fields), launch, listed_by)


def decided(profiles=ONE, config="", **fields):
    document = parse("prodgate.toml", config.encode(), Format.TOML)
    decision = decide(Situation(profiles, Config(document), **fields))
    lines = []
    for choice in decision.choices:
        words = [choice.name, choice.started.run.name if choice.started else choice.scope.name]
        words += choice.scripts or ()
        words += ["production"] * choice.status.production + ["doubted"] * bool(choice.doubt)
        lines.append(" ".join(words))
    lines += [f"leftover {path}" for path in decision.leftovers]
    return lines + ["no production"] * decision.lacks_production


SCRIPTS = {"scripts": {"a.py", "b.py"}}
TABLE = {
    "one configuration": ({}, ["production PROJECT production"]),
    "by name": ({"profiles": TWO}, ["dev PROJECT", "prod PROJECT production"]),
    "asked by its other name": (
        {"profiles": TWO, "asked": ["production"]},
        ["prod PROJECT production"],
    ),
    "stated": (
        {"profiles": TWO, "config": "[profile.prod]\nproduction = false"},
        ["dev PROJECT", "prod PROJECT", "no production"],
    ),
    "by the tool's mode": (
        {"profiles": TWO._replace(in_production_mode=["dev"]), "asked": ["dev"]},
        ["dev PROJECT production"],
    ),
    "a selection outranks the trigger": (
        {"profiles": TWO, "runs": [run("a", "dev"), run("b", "prod", production=False)]},
        ["dev a", "prod b production"],
    ),
    "a command takes the default": (
        {"profiles": TWO, "runs": [run(script=None)]},
        ["dev job production", "prod UNSELECTED production"],
    ),
    "a command takes the default, beside something unread": (
        {"profiles": TWO, "runs": [run(script=None)], "unseen_starter": lambda: DAG},
        ["dev job production", "prod UNSELECTED production"],
    ),
    "every run misnames the profile": (
        {"profiles": TWO, "runs": [run(selects="live")], "config": DECLARED},
        ["dev PROJECT", "prod SETTINGS production", "live job production"],
    ),
    "a script forgets to select": (
        {"profiles": TWO, "runs": [run()]},
        ["dev job production", "prod SETTINGS production"],
    ),
    "a bare image alone": ({"runs": [run(fallback=True)]}, ["production job production"]),
    "a bare image beside a job": (
        {"runs": [run("image", fallback=True), run()]},
        ["production image", "production job production"],
    ),
    "only the listed runs": (
        {
            "config": "[profile.production]\nruns = ['b']",
            "runs": [run("a"), run("b", listed_by="production", production=False)],
        },
        ["production b production"],
    ),
    "a leftover": (SCRIPTS | {"runs": [run()]}, ["production job production", "leftover b.py"]),
    "a declared script": (
        SCRIPTS | {"runs": [run()], "config": DECLARED},
        ["production job production", "production PROJECT b.py production"],
    ),
    "a script that something unread may start": (
        SCRIPTS | {"runs": [run()], "unseen_starter": lambda: DAG},
        ["production job production", "production PROJECT b.py production doubted"],
    ),
    "a sample": (
        SCRIPTS | {"samples": {"b.py"}, "config": DECLARED},
        ["production PROJECT a.py production", "leftover b.py"],
    ),
    "a job whose script is gone": (
        SCRIPTS | {"has_broken_run": True},
        ["production SETTINGS production", "leftover a.py", "leftover b.py"],
    ),
}


@pytest.mark.parametrize(("situation", "expected"), TABLE.values(), ids=TABLE)
def test_the_decision(situation, expected):
    assert decided(**situation) == expected
