import pytest

from prodgate.documents import Format
from tests.documents.reading import pointed_at, position, read, refusal


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("e=1", "1", ("1:3", "1")),
        ("\n\n# é\n  export e = ü # note", "ü", ("4:14", "ü")),
        ('e="a\\"b\\n" # note', 'a"b\n', ("1:3", '"a\\"b\\n"')),
        ("a='x\ny'\n'e'=\t'${z}'", "${z}", ("3:6", "'${z}'")),
        ("e=a#b", "a#b", ("1:3", "a#b")),
        ("e=1\ne=2", "2", ("2:3", "2")),
        ("e=\nb=1", "", ("1:1", "e")),
        ("e\nb=1", None, ("1:1", "e")),
    ],
)
def test_a_variable_knows_its_value_and_position(text, value, expected):
    document = read(text, Format.DOTENV)
    assert (document.root.value["e"].value, pointed_at(document, "e")) == (value, expected)


def test_a_name_is_not_looked_for_in_the_word_export():
    assert position(read("export port=1", Format.DOTENV).root.value["port"].origin.of_name) == "1:8"


def test_the_first_bad_line_is_a_fault_and_the_good_ones_still_count():
    text = "A=1\n\nnot a line\nB=2\nnor this\n"
    assert refusal(text, Format.DOTENV) == "3:1 a line is not `NAME=value`"
    assert read(text, Format.DOTENV).root.to_python() == {"A": "1", "B": "2"}
