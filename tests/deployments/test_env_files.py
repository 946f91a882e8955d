import io
import os
import random
import textwrap
from unittest import mock

import dotenv
import pytest

from prodgate.deployments import open_platforms
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.filesystem import Content
from prodgate.deployments.interpolation import interpolate
from prodgate.deployments.machine import Machine
from prodgate.deployments.named_files import NamedFiles
from prodgate.deployments.process import Job, Process, Variable
from prodgate.deployments.text import Text
from prodgate.documents import Format, parse
from prodgate.model import Node, Origin, Unseen
from prodgate.workspace import Snapshot, View
from prodgate.workspace.env_files import read_env_file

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


@pytest.fixture
def snapshot(scratch):
    scratch.write({"load.py": ""})
    snapshot = Snapshot(str(scratch.root), View.DEFAULT)
    yield snapshot
    snapshot.close()


def read(text, **how):
    found = read_env_file(
        parse("file", text.encode(), Format.DOTENV),
        OUTER,
        complete=True,
        **how,
    )
    return {name: node.value for name, node in found.items()}


def loaded(snapshot, text, dialect):
    if dialect is Format.DOTENV:
        return read(text)
    platforms = open_platforms(snapshot, [])
    process = Process(Machine(platforms.repository), platforms, Job(""), "/")
    process.variables = {name: Variable(Text.of_node(node)) for name, node in OUTER.items()}
    process.write(Text.plain("a.env"), Content(Origin(), Text.plain(text.replace("\r", ""))))
    found = load_env_file(process, Text.plain("a.env"), dialect)
    return {name: variable.text.content for name, variable in found.items()}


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
def test_each_dialect_reads_a_line_in_its_own_way(snapshot, line, python_dotenv, compose, docker):
    found = [
        loaded(snapshot, line, dialect)["A"]
        for dialect in (Format.DOTENV, Format.COMPOSE_ENV, Format.DOCKER_ENV)
    ]
    assert found == [python_dotenv, compose, docker]


@pytest.mark.parametrize("dialect", [Format.COMPOSE_ENV, Format.DOCKER_ENV])
def test_docker_and_compose_pass_a_bare_name_through(snapshot, dialect):
    assert loaded(snapshot, "# note\n\nSET\nUNSET\n", dialect) == {"SET": "x"}


@pytest.mark.parametrize(
    ("dialect", "line"),
    [
        (Format.DOCKER_ENV, "export A=1"),
        (Format.COMPOSE_ENV, "A B=1"),
        (Format.COMPOSE_ENV, "A='open"),
    ],
)
def test_a_line_that_the_program_refuses_is_a_fault(dialect, line):
    (fault,) = parse("file", line.encode(), dialect).faults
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
        assert read(text, override=override) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${EMPTY-d}", ""),
        ("${UNSET:-${SET:-e}}!", "x!"),
        ("${SET:+on}${EMPTY:+on}${EMPTY+too}", "ontoo"),
        ("${SET:?needed}", "x"),
        ("${SECRET:-d}", DECLARED),
        ("${UNSET:-open", Unseen.COMPUTED),
        ("${UNSET:-" * 500 + "}" * 500, Unseen.COMPUTED),
    ],
    ids=lambda value: str(value)[:30],
)
def test_compose_has_defaults_and_alternatives(text, expected):
    outer = {name: Text.of_node(node) for name, node in OUTER.items()}
    assert interpolate(Text.plain(text), outer.get).content == expected


def test_lines_that_double_one_another_stay_small(snapshot):
    text = "A=xx\n" + "A=${A}${A}\n" * 24
    assert loaded(snapshot, text, Format.COMPOSE_ENV) == {"A": Unseen.COMPUTED}


@pytest.fixture
def variables(snapshot):
    def read_named(text, form, declares=True):
        document = parse("file", textwrap.dedent(text).encode(), form)
        found = NamedFiles(snapshot, ["dbt"], OUTER, declares=declares).variables_in(document)
        assert all(node.origin.variable == name for name, node in found.items())
        return {name: node.value for name, node in found.items()}

    return read_named


@pytest.mark.parametrize("value", ["${B}", "$B", "$(vault read b)", "'{{ b }}'", "x://${B}@host"])
def test_a_templated_value_is_a_declaration_or_nothing(variables, value):
    assert variables(f"A={value}", Format.DOTENV) == {"A": DECLARED}
    assert variables(f"A={value}", Format.DOTENV, declares=False) == {}


@pytest.mark.parametrize("value", ["ab$(cd", "ab${cd", "a$(b*c)d", "a${#}b"])
def test_a_password_with_a_dollar_sign_is_no_template(variables, value):
    assert variables(f"A='{value}'", Format.DOTENV, declares=False) == {"A": value}


def test_an_empty_value_is_a_declaration_or_empty(variables):
    assert variables("A=\nB\nC=pa$s", Format.DOTENV) == {"A": DECLARED, "B": DECLARED, "C": "pa$s"}
    assert variables("A=\nB\nC=pa$s", Format.DOTENV, declares=False) == {"A": "", "C": "pa$s"}


def test_in_a_workflow_the_innermost_value_wins_unless_jobs_differ(variables):
    known = {
        "TOP": "top",
        "INNER": "step",
        "PORT": "5432",
        "FLAG": "true",
        "SAME": "x",
        "BOXED": "x",
    }
    assert variables(WORKFLOW, Format.YAML) == known | {"SECRET": DECLARED, "DIFFERS": DECLARED}


def test_only_the_steps_that_may_start_the_pipeline_count(variables):
    workflow = """
        jobs:
          load:
            steps:
              - run: echo "EARLIER=$(./token)" >> "$GITHUB_ENV"
              - {run: python load.py, env: {EMPTY: ""}}
              - {run: python -m pytest, env: {DEV_MODE: "true"}}
              - run: echo "LATER=1" >> "$GITHUB_ENV"
    """
    assert variables(workflow, Format.YAML) == {"EARLIER": DECLARED, "EMPTY": ""}


def test_a_compose_file_is_filled_from_the_shell_and_its_defaults_apply_only_when_live(variables):
    compose = "services: {a: {environment: [SET, A=$SET, 'B=${B:-true}', 'C=x${C}']}}"
    known = {"SET": "x", "A": "x"}
    assert variables(compose, Format.YAML, declares=False) == known | {"B": "true"}
    assert variables(compose, Format.YAML) == known | {"B": DECLARED, "C": DECLARED}


def test_a_compose_file_has_lists_and_maps(variables):
    assert variables(COMPOSE, Format.YAML) == {"A": "b=c", "EMPTY": ""} | dict.fromkeys(
        ["PASSED", "FILLED", "JINJA"], DECLARED
    )


@pytest.mark.parametrize(
    "text", ["", "[1]", "name: x", "jobs: [1]", "env: ${{ fromJSON(x) }}", "a: ["]
)
def test_other_yaml_sets_nothing(variables, text):
    assert variables(text, Format.YAML) == {}
