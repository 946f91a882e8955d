import pytest

from prodgate.documents import Format, entries
from prodgate.model import Source
from tests.documents.reading import read


def listed(nodes):
    return [(*node.origin.key, node.value) for node in nodes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = b c # note", [("a", "b c")]),
        ('  - "a": "b # c", more', [("a", "b # c"), ("more",)]),
        ("export A='b", [("A", "b")]),
        ("dlt==1.0", [("dlt==1.0",)]),
        ("https://host/x#egg=y", [("https://host/x#egg=y",)]),
        ("\n# a = b\n", []),
    ],
)
def test_a_line_is_a_key_with_its_value_or_plain_text(text, expected):
    assert listed(read(text, Format.TEXT).scalars) == expected


def test_a_pem_block_is_one_value():
    block = "-----BEGIN CERTIFICATE-----\nabc\ndef\n"
    assert read(f"{block}-----END CERTIFICATE-----\n", Format.TEXT).scalars[-1].value == block


def test_only_lines_that_may_hold_a_user_are_read_from_a_lock_file():
    assert listed(read('name = "dlt"\nurl = "https://u@host"\n', Format.LOCK).scalars) == [
        ("url", "https://u@host")
    ]


@pytest.mark.parametrize(
    ("comment", "expected"), [("# old = 'x'", [("old", "x")]), ("# some words", [("some words",)])]
)
def test_a_comment_is_read_like_a_line(comment, expected):
    assert listed(entries(Source("file", comment), 0, len(comment))) == expected
