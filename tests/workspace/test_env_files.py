import textwrap

import pytest

from prodgate.documents import Format, parse
from prodgate.model import Unseen
from prodgate.workspace import variables_in

DECLARED = Unseen.DECLARED
WORKFLOW = """
    env: {TOP: top, INNER: top, PORT: 5432, FLAG: true}
    jobs:
      load:
        env: {INNER: job, SAME: x, DIFFERS: one}
        container: {env: {BOXED: x}}
        services: {db: {env: {OF_THE_DATABASE: x}}}
        steps:
          - env:
              INNER: step
              SECRET: ${{ secrets.A }}
      other:
        env: {SAME: x, DIFFERS: two}
"""
COMPOSE = """
    services:
      one:
        environment: [A=b=c, PASSED, EMPTY=, 5]
      two:
        environment:
          FILLED: ${FILLED:-x}
          JINJA: {{ x }}
"""


def variables(text, form, declares=True):
    found = variables_in(parse("file", textwrap.dedent(text).encode(), form), declares)
    assert all(node.origin.variable == name for name, node in found.items())
    return {name: node.value for name, node in found.items()}


@pytest.mark.parametrize("value", ["${B}", "$B", "$(vault read b)", "'{{ b }}'", "x://${B}@host"])
def test_a_templated_value_is_a_declaration_or_nothing(value):
    assert variables(f"A={value}", Format.DOTENV) == {"A": DECLARED}
    assert variables(f"A={value}", Format.DOTENV, declares=False) == {}


@pytest.mark.parametrize("value", ["ab$(cd", "ab${cd", "a$(b*c)d", "a${#}b"])
def test_a_password_with_a_dollar_sign_is_no_template(value):
    assert variables(f"A='{value}'", Format.DOTENV, declares=False) == {"A": value}


def test_an_empty_value_is_a_declaration_or_empty():
    assert variables("A=\nB\nC=pa$s", Format.DOTENV) == {"A": DECLARED, "B": DECLARED, "C": "pa$s"}
    assert variables("A=\nB\nC=pa$s", Format.DOTENV, declares=False) == {"A": "", "C": "pa$s"}


def test_in_a_workflow_the_innermost_value_wins_and_one_that_differs_between_jobs_is_unknown():
    known = {
        "TOP": "top",
        "INNER": "step",
        "PORT": "5432",
        "FLAG": "true",
        "SAME": "x",
        "BOXED": "x",
    }
    assert variables(WORKFLOW, Format.YAML) == known | {"SECRET": DECLARED, "DIFFERS": DECLARED}


def test_a_compose_file_has_lists_and_maps():
    assert variables(COMPOSE, Format.YAML) == {"A": "b=c", "EMPTY": ""} | dict.fromkeys(
        ["PASSED", "FILLED", "JINJA"], DECLARED
    )


@pytest.mark.parametrize(
    "text", ["", "[1]", "name: x", "jobs: [1]", "env: ${{ fromJSON(x) }}", "a: ["]
)
def test_other_yaml_sets_nothing(text):
    assert variables(text, Format.YAML) == {}
