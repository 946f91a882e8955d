import pytest

from prodgate.documents import Format
from tests.documents.reading import read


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
