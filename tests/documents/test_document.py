import pytest

from prodgate.documents import Format
from tests.documents.reading import read

TOML = """\
[a]
b = [1,
  2]  # note
c.d = {e.f = 1}
[other]
[a.late]
g = 3
[[rows]]
h = 4
"""
YAML = """\
a:
  b: [1,
    2]
  c: |
    text

  # note
d:
  - e: 1
    f: 2
  # note
"""


@pytest.mark.parametrize(
    ("form", "text", "path", "expected"),
    [
        (Format.JSON, '{"a": {"b": [1, 2]} }', ["a"], ['"a": {"b": [1, 2]}']),
        (Format.JSON, '{"a": [[1], 2]}', ["a", 0], ["[1]"]),
        (Format.YAML, YAML, ["a"], ["a:\n  b: [1,\n    2]\n  c: |\n    text"]),
        (Format.YAML, YAML, ["a", "c"], ["c: |\n    text"]),
        (Format.YAML, YAML, ["d", 0], ["e: 1\n    f: 2"]),
        (Format.TOML, TOML, ["a", "b"], ["b = [1,\n  2]"]),
        (Format.TOML, TOML, ["a", "c", "d", "e", "f"], ["e.f = 1"]),
        (Format.DOTENV, "A='b' # note", ["A"], ["A='b'"]),
    ],
)
def test_an_entry_knows_all_of_its_text(form, text, path, expected):
    document = read(text, form)
    start, end = document.entry_span(document.root.descendant(path).origin)
    assert [text[start:end]] == expected


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        (
            Format.TOML,
            '# one\na = "#" # two # still two\n["b#"]#three',
            ["# one", "# two # still two", "#three"],
        ),
        (Format.TOML, "a = '''\n# text\n'''", []),
        (
            Format.YAML,
            "a#b: c#d # one\ne: | # two\n  # text\n# three\n",
            ["# one", "# two", "# three"],
        ),
        (Format.JSON, '{"#": {"a": "#"}}', []),
        (Format.DOTENV, 'A="\\"#" # one\nB=b#c', ["# one"]),
        (Format.TEXT, "dlt # one\n# two", ["# one", "# two"]),
        (Format.YAML, "a: 1", []),
    ],
)
def test_a_hash_starts_a_comment_only_outside_keys_and_values(form, text, expected):
    assert [text[start:end] for start, end in read(text, form).comments] == expected
