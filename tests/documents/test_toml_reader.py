import pytest

from prodgate.documents import Format
from tests.documents.reading import duplicates, pointed_at, read, refusal

ARRAYS = "[[a]]\nx = 1\n[a.sub]\ny = 2\n[[a]]\nx = 3\n[[a.inner]]\nz = 4\n"


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ('"é😀" = { "ü" = "ß", b = 1 }', ["é😀", "b"], ("1:25", "1")),
        ("\ta\t=\t1\t# c", ["a"], ("1:6", "1")),
        ("a . 'b.c' . \"\\u00e9\" = 1", ["a", "b.c", "é"], ("1:24", "1")),
        ('a = """\n[x]\ny = \\""""\nb = 2', ["b"], ("4:5", "2")),
        ('a = """x\\\\"""\nb = """y"""""', ["b"], ("2:5", '"""y"""""')),
        ("a = '''\n# '' \\'''\nb = 2", ["b"], ("3:5", "2")),
        ("a = [\n  1, # ], 5\n  [2, { b = 3 }],\n]", ["a", 1, 1, "b"], ("3:13", "3")),
        ("a = {\n  b = 1, # }\n  c.d = 2,\n}", ["a", "c", "d"], ("3:9", "2")),
        ("a = 1979-05-27 07:32:00Z # c", ["a"], ("1:5", "1979-05-27 07:32:00Z")),
        ("x = 1\n[ a.b ]\n", ["a", "b"], ("2:3", "a.b")),
        ("[a.b]\n[a]\n", ["a"], ("2:2", "a")),
        (ARRAYS, ["a"], ("1:3", "a")),
        (ARRAYS, ["a", 1], ("5:3", "a")),
        (ARRAYS, ["a", 0, "sub", "y"], ("4:5", "2")),
        (ARRAYS, ["a", 1, "inner", 0, "z"], ("8:5", "4")),
    ],
)
def test_a_value_knows_its_position(text, path, expected):
    assert pointed_at(read(text, Format.TOML), *path) == expected


def test_dates_and_times_become_text():
    assert read("a = 2024-01-02\nb = 03:04:05", Format.TOML).root.to_python() == {
        "a": "2024-01-02",
        "b": "03:04:05",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = 1\na = 2\nb = 3", "2:1 a"),
        ("a = 1\na = [\n  { b = 1 },\n]\n", "2:1 a"),
        ("[t]\nx = 1\n[u]\n[t]\ny = 1", "4:2 t"),
        ("[t]\n[[t]]\n", "2:3 t"),
        ("t = { a = 1, a = 2, b = 3 }", "1:14 a"),
        ("t = { a = 1 }\nt.b = 2", "2:1 b"),
        ('[d]\ncredentials = "x"\n[d.credentials]\nhost = "h"', "3:2 credentials"),
    ],
)
def test_a_repeat_is_located_at_its_second_occurrence(text, expected):
    assert duplicates(text, Format.TOML) == [expected]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("a = 1\nb = INFO", "2:5"),
        ("a: 1", "1:2"),
        ("[a\nb = 1", "1:3"),
        ("a = [1,\n\n", "1:8"),
        ("a = { b = 1", "1:12"),
    ],
)
def test_a_syntax_error_is_located(text, place):
    assert refusal(text, Format.TOML) == f"{place} it is not valid TOML"


@pytest.mark.parametrize(
    "text", ["x = 1\na = {\n  b = 1 }", "x = 1\na = { b = 1, }", 'x = 1\na = "\\e"']
)
def test_version_1_0_refuses_newer_syntax(text):
    assert read(text, Format.TOML).faults == []
    assert refusal(text, Format.TOML_1_0) == "2:1 it uses TOML 1.1, which the tool refuses"


def test_version_1_0_reads_the_rest_alike():
    assert read("a = { b = 1 }", Format.TOML_1_0).root.to_python() == {"a": {"b": 1}}
    assert duplicates("a = 1\na = 2", Format.TOML_1_0) == ["2:1 a"]
