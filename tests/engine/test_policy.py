import json
from unittest import mock

import pytest

from tests.projects import CREDENTIALS, DECLARATION, UNDECLARED, etlantic, within
from tests.scratch import refusal

BUSY = etlantic(concurrency=64)
BROKEN = ["error team-policy: concurrency"]
LIMIT = {"properties": {"concurrency": {"maximum": 16}}}
LISTED = 'schemas = ["policy/team.json"]\n'


@pytest.fixture(autouse=True)
def _no_request_is_made():
    with mock.patch("urllib.request.urlopen") as urlopen:
        yield
    urlopen.assert_not_called()


def policy(schema, **others):
    """The team's schema, and other files of its folder by their paths."""
    schemas = {"team.json": schema} | others
    files = {
        name: text if isinstance(text, str) else json.dumps(text, indent=1)
        for name, text in schemas.items()
    }
    return within("policy", files) | {"prodgate.toml": LISTED}


def with_dlt(schema, provides=DECLARATION):
    return UNDECLARED | policy(schema) | {"prodgate.toml": LISTED + provides}


def at(path, schema):
    for key in reversed(path.split(".")):
        schema = {"properties": {key: schema}}
    return schema


@pytest.mark.parametrize(
    "files",
    [
        policy(LIMIT),
        policy({"$defs": {"limit": LIMIT}, "$ref": "#/$defs/limit"}),
        policy({"$defs": {"limit": {"$anchor": "limit", **LIMIT}}, "allOf": [{"$ref": "#limit"}]}),
        policy(
            {"$id": "https://example.com/team.json", "$ref": "base.json"}, **{"base.json": LIMIT}
        ),
        policy({"$ref": "a%20b.yaml"}, **{"a b.yaml": "properties: {concurrency: {maximum: 16}}"}),
        policy(
            {"$ref": "../a.json"},
            **{"../a.json": {"$ref": "b/c.json#/d"}, "../b/c.json": {"d": LIMIT}},
        ),
        policy(
            {"$ref": "a.json", "$defs": {"b": LIMIT}}, **{"a.json": {"$ref": "team.json#/$defs/b"}}
        ),
        policy(
            {
                "$schema": "http://json-schema.org/draft-04/schema#",
                **at("concurrency", {"minimum": 64, "exclusiveMinimum": True}),
            }
        ),
        policy(
            {
                "$schema": "https://json-schema.org/draft-07/schema",
                "dependencies": {"name": LIMIT, "a": ["b"]},
            }
        ),
        policy({"$schema": "http://[", **LIMIT}),
        policy({"if": at("name", {"const": "production"}), "then": LIMIT}),
        policy(at("concurrency", False)),
        policy({"allOf": [True, at("concurrency", False)]}),
    ],
)
def test_a_schema_is_applied_at_the_offending_line(scratch, files):
    scratch.write(within("a team #1", BUSY | files)).expect(BROKEN, cwd="a team #1")


def test_a_profile_that_complies_passes_and_development_is_not_judged(scratch):
    files = etlantic(concurrency=16) | {"profiles/dev.json": '{"name": "dev", "concurrency": 64}'}
    scratch.write(files | policy(LIMIT)).expect([])


def test_each_schema_is_named_with_its_own_description(scratch):
    limit = at("concurrency", {"maximum": 16, "description": "The warehouse has 16 slots."})
    listed = {"prodgate.toml": 'schemas = ["policy/team.json", "policy/more.json"]'}
    one, other = scratch.write(
        BUSY | policy(limit, **{"more.json": at("concurrency", False)}) | listed
    ).findings()
    assert "at most 16" in one["message"]
    assert "the warehouse has 16 slots (see policy/team.json)" in one["help"]
    assert "left out" in other["message"]
    assert "policy/more.json" in other["help"]


def test_a_closed_table_refuses_written_keys_but_not_the_tools_defaults(scratch):
    scratch.write(with_dlt(at("load", {"additionalProperties": False})))
    scratch.expect(["error team-policy: workers"])


def test_the_value_that_wins_is_judged(scratch):
    (finding,) = scratch.write(with_dlt(at("load.workers", {"maximum": 8}))).findings(
        env={"LOAD__WORKERS": "9"}
    )
    assert (finding["rule"], finding["variable"]) == ("team-policy", "LOAD__WORKERS")


@pytest.mark.parametrize("provides", [DECLARATION, '[profile.production]\nprovides = ["*"]'])
@pytest.mark.parametrize(
    "schema",
    [
        at("destination.postgres.credentials", {"required": ["host"]}),
        at("destination.postgres.credentials.host", {"enum": ["db.example.com"]}),
    ],
)
def test_a_declared_value_is_not_judged(scratch, schema, provides):
    scratch.write(with_dlt(schema, provides)).expect([])


def test_a_secret_that_fails_is_not_printed(scratch):
    scratch.write(with_dlt(at("destination.postgres.credentials.password", {"minLength": 32})))
    env = {CREDENTIALS: "postgresql://loader:<<secret:password>>@db.example.com/shop"}
    assert [finding["rule"] for finding in scratch.findings(env=env)] == ["team-policy"]


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ("{", "policy/team.json:1: cannot read this file"),
        ([], "policy/team.json:1: a schema must be a table of keywords"),
        (
            at("a", {"type": "strng"}),
            "policy/team.json:4: `properties.a.type` is not valid JSON Schema",
        ),
        ({"pattern": "("}, "policy/team.json:2: `pattern` is not valid JSON Schema"),
        (
            {"$schema": "http://json-schema.org/draft-03/schema#", **at("a", {"required": True})},
            "not valid JSON",
        ),
        (
            at("never", {"$ref": "https://example.invalid/a.json"}),
            "policy/team.json:4: prodgate fetches no schema",
        ),
        ({"$ref": "//example.invalid/a.json"}, "policy/team.json:2: prodgate fetches no schema"),
        ({"$ref": "file:///a.json"}, "policy/team.json:2: prodgate fetches no schema"),
        ({"$ref": "other.json"}, "policy/team.json:2: there is no schema policy/other.json"),
        ({"$ref": "../../outside.json"}, "policy/team.json:2: there is no schema ../outside.json"),
        ({"$ref": "#/$defs/absent"}, "policy/team.json:2: this `$ref` leads to no schema"),
        (
            {"$ref": "#/required/a", "required": ["a"]},
            "policy/team.json:2: this `$ref` leads to no schema",
        ),
        ({"$ref": "#/a", "a": {"type": 5}}, "policy/team.json:2: this `$ref` leads to no schema"),
        ({"$ref": "#"}, "prodgate.toml:1: this schema cannot be applied"),
        (
            {"$dynamicRef": "https://example.invalid/a.json"},
            "prodgate.toml:1: this schema cannot be applied",
        ),
    ],
)
def test_a_faulty_schema_stops_the_run(scratch, schema, expected):
    scratch.write(within("repo", BUSY | policy(schema)) | {"outside.json": "{}"})
    assert expected in refusal(scratch.run("validate", cwd="repo"))


def test_the_hook_needs_the_schema_staged(scratch):
    scratch.write(BUSY | {"prodgate.toml": LISTED}).stage().write(policy(LIMIT))
    assert "prodgate.toml:1: there is no schema policy/team.json" in refusal(
        scratch.run("validate", "--committed")
    )
    scratch.stage().expect(BROKEN, "--committed")


@pytest.mark.parametrize("folder", ["central", "repo/checked-out"])
def test_a_given_configuration_brings_its_own_schemas(scratch, folder):
    scratch.write(within("repo", BUSY | policy({})))
    scratch.git("init", "-q", "repo")
    scratch.git("-C", "repo", "add", ".")
    scratch.write(within(folder, policy({"$ref": "base.json"}, **{"base.json": LIMIT})))
    scratch.expect(BROKEN, "--committed", "--config", f"../{folder}/prodgate.toml", cwd="repo")
