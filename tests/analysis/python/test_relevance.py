"""The calls that are left out, and those that must not be."""

import pytest

from tests.analysis.python.programs import follow, used

HEAVY = """
def heavy(rows):
    for column in range(9):
        for name in "a", "b", "c", "d", "e", "f", "g", "h":
            rows = clean(rows, name, column, f"{name} {column}")
    return rows
"""


def uncertain(body, definitions=""):
    """Code in which nothing is certain to run, which is where most calls are left out."""
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"{HEAVY}{definitions}\ndef task():\n{lines}schedule(task)"


def steps(code):
    return follow(code)[0].interpreter.steps


@pytest.mark.parametrize(
    "line", ["heavy(x)", "rows = heavy(x)", "print(heavy(x))", "if heavy(x): log(x)"]
)
def test_a_function_whose_result_gets_to_no_tool_is_not_entered(line):
    assert steps(uncertain(f"{line}\nuse('a')")) < steps(uncertain("use('a')")) + 10


def test_a_function_is_followed_once_for_equal_arguments():
    once = steps(uncertain("use(str(heavy({'a': 1})))"))
    assert steps(uncertain("use(str(heavy({'a': 1})))\n" * 10)) < 2 * once


@pytest.mark.parametrize(
    ("definitions", "body"),
    [
        ("def name(): return 'a'", "use(name())"),
        ("def name(): return 'a'", "first = name()\nsecond = [first]\nuse(second[0])"),
        ("def ready(): return True", "if ready(): use('a')\nelse: use('b')"),
        ("def fill(t): t['k'] = 'a'", "table = {}\nfill(table)\nuse(table['k'])"),
        ("def fill(t): t['k'] = 'a'", "table = {}\nok = fill(table)\nuse(table['k'])"),
        (
            "def fill(t, v): t['k'] = v\ndef name(): return 'a'",
            "t = {}\nfill(t, name())\nuse(t['k'])",
        ),
        ("def call(f, v): f(v)\ndef name(): return 'a'", "call(use, name())"),
        ("def call(t): t['f'][0]('a')", "call({'f': [use]})"),
        ("T = {}\ndef add(f): T['f'] = f\ndef go(): T['f']('a')\ndef b(): go()", "add(use)\nb()"),
        ("X = 'b'\ndef pick():\n  global X\n  X = 'a'\ndef outer(): pick()", "outer()\nuse(X)"),
        ("from probe import use as take\ndef inner(): take('a')", "inner()"),
        ("TAKE = use\ndef inner(): TAKE('a')", "inner()"),
        ("class A:\n  def go(self): use('a')\ndef make(): return A()", "make().go()"),
        ("class A:\n  @property\n  def p(self): use('a')\ndef read(a): a.p", "read(A())"),
        ("def wrap(f):\n  def inner(): f('a')\n  return inner", "wrap(use)()"),
        ("def late():\n  from helper import go\n  go()", "late()"),
        ("import helper as h\ndef outer(): h.go()", "outer()"),
        ("from helper import go as run\ndef outer(): run()", "outer()"),
        ("from helper import *\ndef outer(): go()", "outer()"),
    ],
)
def test_whatever_leads_to_a_tool_is_followed(definitions, body):
    files = {"helper.py": "from probe import *\ndef go(): use('a')"}
    assert used(uncertain(body, definitions), files) == ["a"]


@pytest.mark.parametrize(
    ("definitions", "switch"),
    [
        ("T = {}\ndef now(): return T['k']", "T['k'] = name"),
        ("T = {}\ndef now(): return T['k']\ndef pick(v): T['k'] = v", "pick(name)"),
        ("def now(): return X\ndef pick(v):\n  global X\n  X = v", "pick(name)"),
        ("def now(): return os.getenv('K')", "os.environ['K'] = name"),
    ],
)
def test_a_call_is_repeated_when_what_it_reads_has_changed(definitions, switch):
    body = f"for name in 'a', 'b', 'a', 'c':\n  {switch}\n  load()"
    code = uncertain(body, f"{definitions}\ndef load(): use(now())")
    assert set(used(code)) == {"a", "b", "c"}


def test_each_variable_that_a_helper_reads_is_found():
    names = [f"NAME_{number}" for number in range(20)]
    helper = "def setting(name):\n  heavy(1)\n  return os.getenv(name)"
    program, _ = follow(uncertain(f"for name in {names}: setting(name)", helper))
    assert list(program.environ.reads) == names
