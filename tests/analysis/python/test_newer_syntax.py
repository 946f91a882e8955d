import ast

import pytest

from prodgate.analysis.python import PYTHON, is_syntax_error, module_of
from prodgate.documents import parse
from tests.analysis.python.programs import UNKNOWN, used

NEWER = [
    'x = f"é{table["key"]}"; after = name',
    'x = f"{f"{f"{name}"}"}" "text" f"{name!r:>{width}}"',
    'x = f"{"\\n".join(name)}\\t{{}}"',
    'x = f"{\n  name  # why\n} {other}"',
    'x = rf"\\d{table["key"]}" f"{*name,}"',
    'x = t"{name}"',
    "type Rows[T = int] = list[name]",
    "def load[T: int, *Ts, **P](rows=name): return rows",
    "def load[\n  T,\n](rows=name): return rows",
    "class Job[T](Base): x = name",
    "class Job[T]: x = name",
    "try: name\nexcept KeyError, OSError: other",
]


def read(text):
    return parse("load.py", text.encode(), PYTHON)


@pytest.mark.parametrize("text", NEWER)
def test_newer_syntax_is_read_with_every_name_in_its_place(text):
    module = module_of(read(text))
    found = []
    for name, uses in module.uses.items():
        for use in uses:
            if isinstance(use.node, ast.Name):
                origin = use.origin()
                found.append((name, text[origin.start : origin.end]))
    assert found
    assert all(name == written for name, written in found)


def test_a_newer_f_string_has_its_value_and_a_template_has_none():
    code = 'table = {"key": "a"}\nuse(f"{{{table["key"]}}}\\t" "b")\nuse(t"{table["key"]}")'
    assert used(code) == ["{a}\tb", UNKNOWN]


@pytest.mark.parametrize(
    "wrong",
    ["def (:", "print 'a'", "a = 1\n  b = 2", 'f"{a b}"', "try: pass\nexcept A, B as c: pass"],
)
@pytest.mark.parametrize("above", ["x = 1", "type Rows = int"])
def test_what_is_wrong_in_every_version_is_a_syntax_error(above, wrong):
    text = f"{above}\n{wrong}"
    (fault,) = read(text).faults
    assert is_syntax_error(fault)
    assert fault.origin.line == text.count("\n") + 1


def test_conflict_markers_are_named():
    (fault,) = read("x = 1\n<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> main\n").faults
    assert (is_syntax_error(fault), fault.origin.line) == (True, 2)
    assert "merge conflict" in fault.reason


def test_code_that_is_too_deep_for_us_is_no_syntax_error():
    (fault,) = read("x = a" + ".b" * 100_000).faults
    assert not is_syntax_error(fault)
