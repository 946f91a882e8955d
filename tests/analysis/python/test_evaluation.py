import textwrap

import pytest

from prodgate.analysis.python import PYTHON, Codebase, Evaluator
from prodgate.documents import parse
from prodgate.model import Unseen
from prodgate.workspace import Environment

COMPUTED = Unseen.COMPUTED


def evaluation(text, files=None, complete=True):
    """An evaluator, and the argument of the last `use` in app/main.py. Only `REGION` is set."""
    sources = {"app/main.py": f"import os\n{textwrap.dedent(text)}"} | (files or {})
    modules = {
        path: parse(path, source.encode(), PYTHON).syntax for path, source in sources.items()
    }
    environment = Environment(Environment.shell({"REGION": " EU "}), complete=complete)
    evaluate = Evaluator(
        Codebase(modules.__contains__, modules.get), environment.for_code, {"Pair": ("left",)}
    )
    *_, call = (
        call for call in modules["app/main.py"].calls if getattr(call.node.func, "id", "") == "use"
    )
    return evaluate, call.part(call.node.args[0])


def value(text, files=None, complete=True):
    evaluate, expr = evaluation(text, files, complete)
    return evaluate(expr).to_python()


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[1, -2.5, (None, True), {'a'}]", [1, -2.5, [None, True], ["a"]]),
        ("{'a': 1, **{'b': 2}, **dict(a=3)}", {"a": 3, "b": 2}),
        ("{'a': {'b': 1}}['a']", {"b": 1}),
        ("f'{1}-{\"a\"}' + '!'", "1-a!"),
        ("'' or None or 'last'", "last"),
        ("Pair(1, right=2)", {"left": 1, "right": 2}),
        ("os.getenv('REGION').strip().lower()", "eu"),
        ("os.environ['REGION']", " EU "),
        ("os.environ.get('ZONE', default='a')", "a"),
        ("os.getenv('ZONE')", None),
        ("os.getenv('ZONE', 'a') == 'a'", True),
        ("os.getenv('ZONE') not in ('a', 'b')", True),
        ("os.getenv('ZONE', 'a') != pick()", COMPUTED),
        ("[compute(), 1]", [COMPUTED, 1]),
    ],
)
def test_what_is_written_out_has_its_value(expression, expected):
    assert value(f"use({expression})") == expected


@pytest.mark.parametrize(
    "expression",
    [
        *("b'a'", "1 + 1", "1 if x else 2", "f'{1:03}'", "f'{x}'", "x.lower()", "x or 'a'"),
        *("{**x}", "{x: 1}", "{'a': 1}['b']", "dict(x)", "dict(**x)", "Pair(*x)"),
        *("os.getenv(x)", "os.getenv()", "os.environ['ZONE']"),
    ],
)
def test_anything_else_is_computed(expression):
    assert value(f"use({expression})") is COMPUTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = 1\nb: int = a\nuse(b)", 1),
        ("a: int\n(a := 1)\nuse(a)", 1),
        ("a = 1\ndef f():\n  a = 2\n  use(a)", 2),
        ("a = 1\nclass C:\n  a = 2\n  def f(self): use(a)", 1),
        ("class C:\n  a = 1\nuse(C.a)", 1),
        ("class C(Enum):\n  a = 1\nuse(C.a)", COMPUTED),
        ("class C: pass\nuse(C.a)", COMPUTED),
        ("a = 1\na = 2\nuse(a)", COMPUTED),
        ("a = 1\na += 1\nuse(a)", COMPUTED),
        ("a, b = 1, 2\nuse(a)", COMPUTED),
        ("a = 1\nlambda a: use(a)", COMPUTED),
        ("a = 1\ndef f():\n  global a\n  a = 2\nuse(a)", COMPUTED),
        ("a = {}\na['k'] = 1\nuse(a)", COMPUTED),
        ("a = []\na.append(1)\nuse(a)", COMPUTED),
        ("def f(): a['k'] = 1\na = {}\nuse(a)", COMPUTED),
        ("a = b\nb = a\nuse(a)", COMPUTED),
    ],
)
def test_a_name_is_followed_only_to_a_single_assignment(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("from settings import A as a", {"app/settings.py": "A = 1"}),
        ("import conf.settings\na = conf.settings.A", {"conf/settings.py": "A = 1"}),
        (
            "from conf import settings as s\na = s.A",
            {"src/conf/__init__.py": "", "src/conf/settings.py": "A = 1"},
        ),
        (
            "from . import a",
            {"app/__init__.py": "from .settings import a", "app/settings.py": "a = 1"},
        ),
        ("from ..settings import C\na = C.A", {"settings.py": "class C: A = 1"}),
        ("from typing import *\nfrom settings import *", {"settings.py": "a = 1"}),
        (
            "from conf.own import a",
            {"conf/__init__.py": "from os import *", "conf/own.py": "a = 1"},
        ),
        (
            "from conf.own import a",
            {"conf/__init__.py": "from . import own", "conf/own.py": "a = 1"},
        ),
        (
            "from conf.own import a",
            {"conf/__init__.py": "from .own import own", "conf/own.py": "a = 1\ndef own(): 0"},
        ),
    ],
)
def test_imports_are_followed_inside_the_project(text, files):
    assert value(f"{text}\nuse(a)", files) == 1


def test_imports_that_loop_or_lead_nowhere_are_computed():
    files = {
        "one.py": "from two import *\nfrom two import a",
        "two.py": "from one import *\nfrom one import a",
    }
    assert (
        value("from one import a, b\nfrom lost import c\nuse([a, b, c])", files) == [COMPUTED] * 3
    )


def test_a_variable_that_may_be_set_elsewhere_is_computed():
    assert value("use(os.getenv('ZONE', 'a'))", complete=False) is COMPUTED


def test_a_path_that_is_built_on_the_file_is_known():
    evaluate, expr = evaluation("from pathlib import Path\nuse(Path(__file__).parent / 'conf')")
    assert evaluate.path(expr) == "app/conf"


def test_star_imports_that_lead_in_a_circle_are_searched_once():
    files = {f"all/m{n}.py": "from all import *" for n in range(50)}
    files["all/__init__.py"] = "".join(f"from .m{n} import *\n" for n in range(50))
    files["all/m49.py"] += "\na = 1"
    assert value("from all import *\nuse([a, absent])", files) == [1, COMPUTED]


def test_text_made_from_a_variable_remembers_it_so_that_it_is_masked():
    evaluate, expr = evaluation("use(f'db://{os.environ[\"REGION\"]}')")
    assert evaluate(expr).origin.variable == "REGION"


@pytest.mark.parametrize("step", ["a{n} + a{n}", "a{n}", "f'{{a{n} or a{n}}}'"])
def test_chains_that_are_too_long_or_double_at_each_step_end(step):
    chain = "".join(f"a{n + 1} = {step.format(n=n)}\n" for n in range(60))
    assert value(f"a0 = 'text'\n{chain}use(a60)") is COMPUTED


def test_text_that_grows_too_long_is_computed():
    assert value(f"a = '{'x' * 6000}'\nuse(a + a)") is COMPUTED


def test_a_place_counts_characters_and_not_bytes():
    evaluate, expr = evaluation("use({'é': 'ü', 'key': 'value'})")
    origin = evaluate(expr).table["key"].origin
    text = origin.source.text
    assert (text[origin.name_start : origin.name_end], text[origin.start : origin.end]) == (
        "'key'",
        "'value'",
    )
