import io
import os
import random
import textwrap
from unittest import mock

import dotenv
import pytest

from prodgate.documents import Format, parse
from prodgate.model import Node, Unseen
from prodgate.workspace import variables_in
from prodgate.workspace.env_files import Dialect, expand_compose, read_env_file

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


OUTER = {"SET": Node("x"), "EMPTY": Node(""), "SECRET": Node(DECLARED)}


def loaded(text, dialect, **how):
    found = read_env_file(parse("file", text.encode(), dialect.format), dialect, OUTER, **how)
    return {name: node.value for name, node in found.items()}


@pytest.mark.parametrize(
    ("line", "python_dotenv", "compose", "docker"),
    [
        ('A="b c" # note', "b c", "b c", '"b c" # note'),
        ("A=b # note", "b", "b", "b # note"),
        ("A=$SET", "$SET", "x", "$SET"),
        ("A=${SET}", "x", "x", "${SET}"),
        ("A='${SET}'", "x", "${SET}", "'${SET}'"),
        ("A=${EMPTY:-d}", "", "d", "${EMPTY:-d}"),
        ("A=${UNSET:-d}", "d", "d", "${UNSET:-d}"),
        ("A=p$$w", "p$$w", "p$w", "p$$w"),
        ('A="\\$SET\\n"', "\\$SET\n", "$SET\n", '"\\$SET\\n"'),
        ("A=a${SECRET}", DECLARED, DECLARED, "a${SECRET}"),
        ("B=1\r\nA=${B}\r\n", "1", "1", "${B}"),
    ],
)
def test_each_dialect_reads_a_line_in_its_own_way(line, python_dotenv, compose, docker):
    found = [loaded(line, dialect, complete=True)["A"] for dialect in Dialect]
    assert found == [python_dotenv, compose, docker]


@pytest.mark.parametrize("dialect", [Dialect.COMPOSE, Dialect.DOCKER])
def test_docker_and_compose_pass_a_bare_name_through(dialect):
    assert loaded("# note\n\nSET\nUNSET\n", dialect, complete=True) == {"SET": "x"}
    assert loaded("UNSET\n", dialect) == {"UNSET": DECLARED}


@pytest.mark.parametrize(
    ("dialect", "line"),
    [(Dialect.DOCKER, "export A=1"), (Dialect.COMPOSE, "A B=1"), (Dialect.COMPOSE, "A='open")],
)
def test_a_line_that_the_program_refuses_is_a_fault(dialect, line):
    (fault,) = parse("file", line.encode(), dialect.format).faults
    assert fault.reason == "a line is not `NAME=value`"


@pytest.mark.parametrize("override", [False, True])
def test_python_dotenv_agrees(override):
    chance = random.Random(1)
    pieces = ["a", " ", "#", "$", "$SET", "${SET}", "${A}", "${B:-d}", "${EMPTY:-d}", "${", "}"]
    for _ in range(200):
        text = ""
        for name in chance.choices(["A", "B", "SET"], k=4):
            quote = chance.choice(["", "'", '"'])
            text += f"{name}={quote}{''.join(chance.choices(pieces, k=3))}{quote}\n"
        with mock.patch.dict(os.environ, {"SET": "x", "EMPTY": ""}, clear=True):
            expected = dotenv.main.DotEnv(None, io.StringIO(text), override=override).dict()
        assert loaded(text, Dialect.PYTHON_DOTENV, complete=True, override=override) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${EMPTY-d}", ""),
        ("${UNSET:-${SET:-e}}!", "x!"),
        ("${SET:+on}${EMPTY:+on}${EMPTY+too}", "ontoo"),
        ("${SET:?needed}", "x"),
        ("${SECRET:-d}", DECLARED),
        ("${UNSET:-open", DECLARED),
        ("${UNSET:-" * 500 + "}" * 500, DECLARED),
    ],
    ids=lambda value: str(value)[:30],
)
def test_compose_has_defaults_and_alternatives(text, expected):
    assert expand_compose(text, OUTER, complete=True) == expected


def test_lines_that_double_one_another_stay_small():
    assert loaded("A=xx\n" + "A=${A}${A}\n" * 60, Dialect.COMPOSE) == {"A": DECLARED}


def variables(text, form, declares=True):
    found = variables_in(parse("file", textwrap.dedent(text).encode(), form), declares, OUTER)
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


def test_in_a_workflow_the_innermost_value_wins_unless_jobs_differ():
    known = {
        "TOP": "top",
        "INNER": "step",
        "PORT": "5432",
        "FLAG": "true",
        "SAME": "x",
        "BOXED": "x",
    }
    assert variables(WORKFLOW, Format.YAML) == known | {"SECRET": DECLARED, "DIFFERS": DECLARED}


def test_only_the_steps_that_may_start_the_pipeline_count():
    workflow = """
        jobs:
          load:
            steps:
              - run: echo "EARLIER=$(./read)" >> "$GITHUB_ENV"
              - {run: python load.py, env: {EMPTY: ""}}
              - {run: python -m pytest, env: {DEV_MODE: "true"}}
              - run: echo "LATER=1" >> "$GITHUB_ENV"
    """
    assert variables(workflow, Format.YAML) == {"EARLIER": DECLARED, "EMPTY": ""}


def test_a_compose_file_is_filled_from_the_shell_and_its_defaults_apply_only_when_live():
    compose = "services: {a: {environment: [SET, A=$SET, 'B=${B:-true}', 'C=x${C}']}}"
    known = {"SET": "x", "A": "x"}
    assert variables(compose, Format.YAML, declares=False) == known | {"B": "true"}
    assert variables(compose, Format.YAML) == known | {"B": DECLARED, "C": DECLARED}


def test_a_compose_file_has_lists_and_maps():
    assert variables(COMPOSE, Format.YAML) == {"A": "b=c", "EMPTY": ""} | dict.fromkeys(
        ["PASSED", "FILLED", "JINJA"], DECLARED
    )


@pytest.mark.parametrize(
    "text", ["", "[1]", "name: x", "jobs: [1]", "env: ${{ fromJSON(x) }}", "a: ["]
)
def test_other_yaml_sets_nothing(text):
    assert variables(text, Format.YAML) == {}
