import pytest

from tests.analysis.python.programs import UNKNOWN, used


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("'a' if unknown() else 'b'", {"a", "b"}),
        ("'a' if 1 < 2 else 'b'", "a"),
        ("'a' if 1 >= 2 else 'b'", "b"),
        ("0 < 1 < unknown()", UNKNOWN),
        ("unknown() < 1", UNKNOWN),
        ("f\"db_{'a' if unknown() else 'b'}\"", {"db_a", "db_b"}),
        ("unknown() or 'a'", {UNKNOWN, "a"}),
        ("'a' and 'b'", "b"),
        ("None and unknown()", None),
        ("not ''", True),
        ("-unknown()", UNKNOWN),
        ("[] is None", False),
        ("(lambda: 1) is not None", True),
        ("'b' in 'abc'", True),
        ("'c' in {'a': 1}", False),
        ("'c' in ['a', unknown()]", UNKNOWN),
        ("'a-b'.replace('-', '_').upper()", "A_B"),
        ("'a,b'.split(',')", ["a", "b"]),
        ("'a'.split('')", UNKNOWN),
        ("'a'.replace(unknown(), '')", UNKNOWN),
        ("'a'.zfill(2)", UNKNOWN),
        ("'sources.%s.key' % 'crm'", "sources.crm.key"),
        ("'%s_%d%%' % ('a', 1)", "a_1%"),
        ("'%(name)s.key' % {'name': 'a'}", "a.key"),
        ("'%s.key' % ('a' if unknown() else 'b',)", {"a.key", "b.key"}),
        ("'%s.key' % unknown()", UNKNOWN),
        ("'%s.%s' % 'a'", UNKNOWN),
        ("'%s' % ['a']", UNKNOWN),
        ("'%999999999999s' % 'a'", UNKNOWN),
        ("7 % 2", UNKNOWN),
        ("'{}.{name}.{{}}'.format('a', name='b')", "a.b.{}"),
        ("'{1}{0}'.format('a', 'b' if unknown() else 'c')", {"ba", "ca"}),
        ("'{}'.format(unknown())", UNKNOWN),
        ("'{}'.format(*unknown())", UNKNOWN),
        ("'{name}'.format('a')", UNKNOWN),
        ("'{:999999999999}'.format('a')", UNKNOWN),
        ("'{0.real}'.format(1)", UNKNOWN),
        ("(1).real", UNKNOWN),
        ("['a', 'b', 'c'][1:]", ["b", "c"]),
        ("['a', 'b'][::2]", [UNKNOWN, UNKNOWN]),
        ("'abc'[1:]", UNKNOWN),
        ("['a', 'b'][-1]", "b"),
        ("['a'] + [*('b',)]", ["a", "b"]),
        ("[*unknown()]", UNKNOWN),
        ("{'a': 1} | {'b': 2}", {"a": 1, "b": 2}),
        ("{1: 'a'}", UNKNOWN),
        ("{'a': 'x', 'b': 'y'}[unknown()]", {"x", "y"}),
        ("{'a': 'x'}.get('b', 'z')", "z"),
        ("{**unknown()}.get('b', 'z')", {UNKNOWN, "z"}),
        ("[name.upper() for name in ('a', 'b') if name != 'a']", ["B"]),
        ("{key: value for key, value in {'a': 1}.items()}", {"a": 1}),
        ("[name for name in unknown()]", UNKNOWN),
        ("[name for name in ['a'] if unknown()]", [UNKNOWN]),
        ("list({'a': 1}.keys()) + sorted({'b': 2}.values())", ["a", 2]),
        ("[name for _, name in enumerate(['a'])]", ["a"]),
        ("(int('5'), int(5), int('x'), str(5), str(None))", [5, 5, UNKNOWN, "5", UNKNOWN]),
        ("(bool('a'), bool(unknown()))", [True, UNKNOWN]),
        ("(all([1, 0]), any([0, '']), all([1, unknown()]))", [False, False, UNKNOWN]),
        ("(len((1, 2)), len([1]))", [2, UNKNOWN]),
        ("(value := 'a') + value", "aa"),
    ],
)
def test_an_expression_has_its_value_or_its_few_possibilities(expression, expected):
    assert used(f"use({expression})") == [expected]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a = {}\na['k'] = 1\na.update(b=2)\na.setdefault('k', 3)", {"k": 1, "b": 2}),
        ("a = {'k': 1, 'j': 2, 'i': 3}\na.pop('k')\ndel a['j']", {"i": 3}),
        ("b = {'k': 1}\na = b.copy()\nb['k'] = 2", {"k": 1}),
        ("import copy\nb = {'k': 1}\na = copy.deepcopy(b)\nb['k'] = 2", {"k": 1}),
        ("a = {}\nif unknown(): a['k'] = 1", {"k": UNKNOWN}),
        ("a = {'k': 1}\na.update(unknown())", UNKNOWN),
        ("b = {'k': 1}\nb[unknown()] = 2\na = b['k']", {1, UNKNOWN}),
        ("a = list()\na.append(1)\na.extend([2])\na += [3]", [1, 2, 3]),
        ("a = {1}\na.update(unknown())", UNKNOWN),
        ("a = [1]\na.insert(0, 2)", UNKNOWN),
        ("_, (a, _) = 1, (2, 3)", 2),
        ("a, *_ = 1, 2", UNKNOWN),
        ("a = 1\nif unknown(): a = 2", {1, 2}),
        ("if unknown(): a = 1\nelif unknown(): a = 2\nelse: raise Exception", {1, 2}),
        ("try: a = 1\nexcept OSError as error: a = 2\nelse: pass\nfinally: pass", {1, 2}),
        ("match 'b':\n  case 'a': a = 1\n  case 'b' | 'c': a = 2\n  case _: a = 3", 2),
        ("a = 0\nmatch unknown():\n  case 'a' | 'b': a = 1\n  case [*rest]: a = 2", {0, 1, 2}),
        ("a = 0\nfor _ in unknown(): a = 1", {0, 1, UNKNOWN}),
        ("def change():\n  global a\n  a = 2\na = 1\nchange()", 2),
        ("def f():\n  b = 1\n  def g():\n    nonlocal b\n    b = 2\n  g()\n  return b\na = f()", 2),
        ("from typing import cast\na = cast(str, 'x')", "x"),
    ],
)
def test_a_variable_holds_what_the_statements_before_it_stored(code, expected):
    assert used(f"{code}\nuse(a)") == [expected]


def test_too_many_possibilities_are_unknown():
    table = {str(number): number for number in range(40)}
    assert used(f"use({table}[unknown()])") == [UNKNOWN]


def test_a_table_that_holds_itself_ends():
    (value,) = used("a = {}\na['x'] = a\na['y'] = a\nuse(a)")
    assert set(value) == {"x", "y"}
