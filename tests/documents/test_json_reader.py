import pytest

from prodgate.documents import Format
from tests.documents.reading import duplicates, pointed_at, read, refusal


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ('{"é😀": "ü", "b": 1}', ["b"], ("1:18", "1")),
        ('{\n\t"a":\t"x"\n}', ["a"], ("2:7", '"x"')),
        (r'{"a\"{": "\\", "b": null}', ["b"], ("1:21", "null")),
        (r'{"\u00e9": true}', ["é"], ("1:12", "true")),
        ('{"a": [1, [2, -3e5]]}', ["a", 1, 1], ("1:15", "-3e5")),
        ('{"a": {"b": 1}}', ["a"], ("1:2", '"a"')),
        ('[1, {"b": 1}]', [1], ("1:5", "{")),
        ('{"a":\n  1}', ["a"], ("1:2", '"a"')),
    ],
)
def test_a_value_knows_its_position(text, path, expected):
    assert pointed_at(read(text, Format.JSON), *path) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \n", "1:1 it is empty"),
        ('{"a": 1,\n}', "1:8 JSON allows no comma before a closing bracket"),
        ("[1, ]", "1:3 JSON allows no comma before a closing bracket"),
        ('{\n  // note\n"a": 1}', "2:3 JSON allows no comments"),
        ('{"a": True}', "1:7 JSON does not know Python's constants"),
        ("{'a': 1}", "1:2 it is not valid JSON"),
        ('{"a": 1\n "b": 2}', "2:2 it is not valid JSON"),
        ('{"a": 1\n\n', "1:8 it is not valid JSON"),
    ],
)
def test_a_refusal_names_the_position_and_the_cause(text, expected):
    assert refusal(text, Format.JSON) == expected


def test_a_repeated_key_is_a_fault_and_the_last_value_wins():
    text = '{"a": "first",\n "a": "second"}'
    document = read(text, Format.JSON)
    assert duplicates(text, Format.JSON) == ["2:2 a"]
    assert document.root.to_python() == {"a": "second"}
    assert [node.value for node in document.scalars] == ["first", "second"]
