import pytest

from prodgate.documents import Format
from tests.documents.reading import duplicates, pointed_at, position, read, refusal

SHARED = """\
base: &base
  host: &host db
  port: 1
prod:
  <<: *base
  port: 2
  copy: *host
  all: *base
"""


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("é😀: {ü: ß, b: 1}", ["é😀", "b"], ("1:15", "1")),
        ("a: 'x\ty'\nb:\tz", ["b"], ("2:4", "z")),
        ("a: |\n  é\n  😀\nb: 2", ["b"], ("4:4", "2")),
        ("a: > # note\n  text\n", ["a"], ("1:1", "a")),
        ('a: "one\n  two"', ["a"], ("1:4", '"one\n  two"')),
        ("a:\nb: 1", ["a"], ("1:1", "a")),
        ("a:\n  - x\n  - k: v", ["a", 1, "k"], ("3:8", "v")),
        ("---\n# é\na: 1\n...\n", ["a"], ("3:4", "1")),
        (SHARED, ["prod", "host"], ("2:9", "&host db")),
        (SHARED, ["prod", "port"], ("6:9", "2")),
        (SHARED, ["prod", "copy"], ("7:9", "*host")),
        (SHARED, ["prod", "all"], ("8:3", "all")),
        (SHARED, ["prod", "all", "port"], ("3:9", "1")),
    ],
)
def test_a_value_knows_its_position(text, path, expected):
    assert pointed_at(read(text, Format.YAML), *path) == expected


def test_an_alias_knows_the_position_of_its_key():
    assert position(read(SHARED, Format.YAML).root.at("prod", "copy").origin.of_name) == "7:3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", None),
        ("# only a comment\n", None),
        ("<<: [{x: 1}, {x: 2, y: 2}]", {"x": 1, "y": 2}),
        ("x: 1\n<<: {x: 2}", {"x": 1}),
        ("'<<': 1", {"<<": 1}),
        ("on: 1\n1: 2\nnull: 3", {"on": 1, "1": 2, "null": 3}),
        ("a: {{ x }}", {"a": {"{ x }": None}}),
        ("&k key: 1\nb: {*k : 2}", {"key": 1, "b": {"key": 2}}),
        ("a: !include other.yml", {"a": "!include other.yml"}),
        ("a: !!str 1\nb: !!int '2'\nc: '3'", {"a": "1", "b": 2, "c": "3"}),
        ("%YAML 1.1\n---\na: no", {"a": False}),
    ],
)
def test_values(text, expected):
    assert read(text, Format.YAML).root.to_python() == expected


def test_a_stream_has_a_root_for_each_document_that_is_not_empty():
    document = read("---\na: 1\n---\n# nothing\n---\n- b\n", Format.YAML_STREAM)
    assert [root.to_python() for root in document.roots] == [{"a": 1}, ["b"]]
    assert document.root == document.roots[0]


def test_an_anchor_ends_with_its_document():
    text = "a: &x 1\n---\nb: *x"
    assert refusal(text, Format.YAML_STREAM) == "3:4 an alias names no finished anchor"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("{push, pull_request}", ["push", "pull_request"]),
        ("{push: {branches: [main]}, workflow_dispatch}", ["push", "workflow_dispatch"]),
        ("{a: 'quoted', flag}", ["a", "flag"]),
        ("{env.DB_HOST}", ["env.DB_HOST"]),
        ("{a: cut,off,here}", ["a", "<text without a key>"]),
        ("{a no colon, b: 1}", ["<text without a key>", "b"]),
    ],
)
def test_text_without_a_colon_is_a_key_only_if_it_may_be_a_name(text, keys):
    document = read(text, Format.YAML)
    assert (list(document.root.table), document.faults) == (keys, [])


def test_an_anchored_text_is_listed_under_each_key_that_takes_it():
    scalars = read("note: &n text\npassword: *n", Format.YAML).scalars
    assert [(node.origin.key, position(node.origin)) for node in scalars] == [
        (("note",), "1:7"),
        (("password",), "1:7"),
    ]


def test_a_repeated_key_is_a_fault_but_one_that_overrides_a_merge_is_not():
    assert duplicates("a: 1\nb:\n  c: 1\n  c: 2\n'a': 3", Format.YAML) == ["4:3 c", "5:1 a"]
    assert duplicates(SHARED, Format.YAML) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: 1\n---\nb: 2", "2:1 it holds a second YAML document"),
        ("a: *b", "1:4 an alias names no finished anchor"),
        ("a: &a [*a]", "1:8 an alias names no finished anchor"),
        ("a:\n  <<: text", "2:7 `<<` merges something that is not a map"),
        ("a: !!python/object/apply:os.getcwd []", "1:4 a `!!python` tag asks for code to be run"),
        ("a: 0x_", "1:4 a number or date is malformed"),
        ("a: 2024-02-30", "1:4 a number or date is malformed"),
    ],
)
@pytest.mark.parametrize("form", [Format.YAML, Format.YAML_1_1])
def test_a_refusal_names_the_position_and_the_cause(text, expected, form):
    assert refusal(text, form) == expected
