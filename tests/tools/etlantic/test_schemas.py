import json

import pytest
from jsonschema import Draft202012Validator

from prodgate import schema_validation
from tests.scratch import REPOSITORY


def fields(schema):
    for name, rules in schema.get("properties", {}).items():
        yield name, rules
        yield from fields(rules)
    if isinstance(schema.get("additionalProperties"), dict):
        yield from fields(schema["additionalProperties"])


@pytest.mark.parametrize("name", ["etlantic-profile", "etlantic-project"])
def test_an_editor_can_describe_every_key_and_accepts_its_suggestions(name):
    Draft202012Validator.check_schema(schema_validation.schema(name))
    for key, rules in fields(schema_validation.schema(name)):
        assert rules["description"].endswith("."), key
        for value in [
            *rules.get("examples", ()),
            *([rules["default"]] if "default" in rules else ()),
        ]:
            Draft202012Validator(rules).validate(value)


def test_an_editor_accepts_the_example_profile():
    profile = json.loads((REPOSITORY / "examples/etlantic/profiles/production.json").read_text())
    assert Draft202012Validator(schema_validation.schema("etlantic-profile")).is_valid(profile)
