import pytest

from prodgate.model import Node, Origin, Source, State, Unseen
from prodgate.workspace import Environment

IN_FILE = Origin(Source("deploy.env", "A=1"), variable="A")
USE = Origin(Source("pipeline.py", "\nuse"), start=1, end=4)
VARIABLES = {
    "FILE": Node("1", IN_FILE),
    "DECLARED": Node(Unseen.DECLARED, IN_FILE),
    **Environment.shell({"SHELL": "2"}),
}


@pytest.mark.parametrize(
    ("name", "state", "if_complete", "otherwise"),
    [
        ("FILE", State.SET, "1", "1"),
        ("SHELL", State.SET, "2", "2"),
        ("DECLARED", State.DECLARED, Unseen.DECLARED, Unseen.DECLARED),
        ("VAULT__KEY", State.DECLARED, Unseen.COMPUTED, Unseen.COMPUTED),
        ("vault__key", State.MISSING, None, Unseen.COMPUTED),
    ],
)
def test_code_finds_a_variable_unset_only_if_that_is_certain(name, state, if_complete, otherwise):
    for complete, expected in ((True, if_complete), (False, otherwise)):
        environment = Environment(VARIABLES, ["VAULT__*"], complete)
        node = environment.for_code(name, USE)
        assert (environment.state(name), node and node.value) == (state, expected)


def test_only_a_variable_without_a_line_borrows_that_of_its_use():
    environment = Environment(VARIABLES)
    assert [environment.get(name, USE).origin.source.path for name in ("FILE", "SHELL")] == [
        "deploy.env",
        "pipeline.py",
    ]


def test_added_variables_rank_above_or_below_the_others():
    environment = Environment(VARIABLES)
    both = environment.with_variables(
        {"FILE": Node("stronger")}, {"SHELL": Node("weaker"), "NEW": Node("new")}
    )
    assert [both.get(name, USE).value for name in ("FILE", "SHELL", "NEW")] == [
        "stronger",
        "2",
        "new",
    ]
    assert environment.with_variables({}, {}) is environment
