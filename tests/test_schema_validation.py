import pytest
from jsonschema import Draft202012Validator

from prodgate import schema_validation
from prodgate.model import Node, Origin, Unseen


def faults(data, schema):
    return schema_validation.check_with(
        Node.from_data(data, Origin()), Draft202012Validator(schema)
    )


@pytest.mark.parametrize("name", schema_validation.schema_names())
def test_each_bundled_schema_is_valid_and_titled(name):
    Draft202012Validator.check_schema(schema_validation.schema(name))
    assert schema_validation.schema(name)["title"]


@pytest.mark.parametrize(
    ("value", "schema", "expected", "fix"),
    [
        ("4", {"type": ["integer", "null"]}, "a whole number or null", ""),
        (
            0,
            {"minimum": 1, "description": "How many jobs."},
            "at least 1",
            "correct the value: how many jobs",
        ),
        ("stict", {"enum": ["strict", "lax", None]}, "`strict` or `lax`", "did you mean `strict`?"),
        (1, {"const": True}, "`true`", ""),
        (1, {"not": {}}, "of a form that the schema allows", ""),
        (1, {"type": "string", "x-expected": "a URL", "x-fix": "quote it"}, "a URL", "quote it"),
    ],
)
def test_an_error_is_worded_without_the_value(value, schema, expected, fix):
    (fault,) = faults({"key": [value]}, {"properties": {"key": {"items": schema}}})
    assert (fault.origin.key, fault.expected, fault.fix) == (("key", 0), expected, fix)


def test_a_misspelt_required_key_is_one_fault():
    schema = {
        "properties": {"host": {}, "port": {}},
        "required": ["host", "port"],
        "additionalProperties": False,
    }
    assert [fault.origin.key for fault in faults({"hots": 1}, schema)] == [("port",), ("hots",)]


def test_a_bad_key_name_is_located_at_that_key():
    (fault,) = faults({"ok": 1, "Bad": 2}, {"propertyNames": {"pattern": "^[a-z]+$"}})
    assert fault.origin.key == ("Bad",)


def test_an_unseen_value_is_never_judged():
    schema = {
        "properties": {"port": {"type": "integer"}},
        "anyOf": [{"properties": {"port": {"const": 1}}}],
    }
    assert faults({"port": Unseen.DECLARED}, schema) == []


def test_a_repeat_is_located_at_its_second_occurrence():
    (fault,) = faults(["a", "b", "a"], {"uniqueItems": True})
    assert fault.origin.key == (2,)
