import pytest

from tests.tools.etlantic.projects import (
    ASSETS,
    findings,
    profile,
    verdict,
    write,
)


def nested(levels):
    return {"inner": nested(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("content", "in_config", "in_metadata_48", "in_metadata_59"),
    [
        ({"access_key": "x"}, True, True, True),
        ({"Api-Key": "x"}, True, True, True),
        ({"calls": [{"auth_token": "x"}]}, True, True, True),
        ({"database_url": None}, True, True, True),
        ({"hook": "https://a:b@example.com/"}, True, True, True),
        ({"apiKey": "x"}, False, False, True),
        ({"myapikey": "x"}, False, False, True),
        ({"hook": "https://a@example.com/"}, False, False, True),
        ({"note": "needs a token: ask"}, False, False, True),
        ({"token_url": "x", "secrets": "x", "primary_key": "id"}, False, False, False),
    ],
)
def test_what_looks_like_a_credential_is_refused(
    scratch, content, in_config, in_metadata_48, in_metadata_59
):
    def is_refused(version, **fields):
        return [finding["rule"] for finding in findings(write(scratch, version, **fields))] == [
            "invalid-value"
        ]

    sink = {"provider": "json", "location": "out.json", "config": content}
    assert is_refused(59, assets=ASSETS | {"sink": sink}) == in_config
    assert is_refused(48, metadata={"plugin:team": content}) == in_metadata_48
    assert is_refused(59, metadata={"plugin:team": content}) == in_metadata_59
    assert not is_refused(33, metadata={"plugin:team": content}, assets=ASSETS | {"sink": sink})


@pytest.mark.parametrize(
    ("sink", "expected"),
    [
        ("json://etl@host/out.json", ["error invalid-value assets.sink"]),
        (
            {"provider": "json", "location": "out@2.json"},
            ["error invalid-value assets.sink.location"],
        ),
        ("json://data/out@2.json", []),
        ({"provider": "json", "location": "data/out@2.json"}, []),
    ],
)
def test_a_location_may_have_no_login(scratch, sink, expected):
    assert verdict(write(scratch, assets=ASSETS | {"sink": sink})) == expected


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({"owner": "data"}, ["error invalid-value metadata.owner"]),
        ({"region": "eu", "etlantic.owner": "data"}, []),
        ({"plugin:team": nested(7)}, []),
        ({"plugin:team": nested(8)}, ["error invalid-value metadata"]),
    ],
)
def test_production_metadata_is_namespaced_and_shallow(scratch, metadata, expected):
    assert verdict(write(scratch, metadata=metadata)) == expected


def test_bare_metadata_keys_pass_outside_production_and_before_the_rule(scratch):
    development = profile(name="dev", security_mode="development", metadata={"owner": "data"})
    assert (
        verdict(write(scratch, files={"profiles/dev.json": development}), "--profile", "dev") == []
    )
    write(scratch, 20, assets={"source": "json", "sink": "json"}, metadata={"owner": "data"})
    assert verdict(scratch, "--profile", "production") == []


@pytest.mark.parametrize(
    ("version", "outbound", "expected"),
    [
        (59, {"timeout_seconds": 5}, ["error invalid-value outbound.allowed_hosts"]),
        (59, {"allowed_hosts": []}, ["error invalid-value outbound.allowed_hosts"]),
        (59, {"default_deny": False}, ["error weak-policy outbound.default_deny"]),
        (59, {"allowed_hosts": ["hooks.example.com"]}, []),
        (33, {"timeout_seconds": 5}, []),
    ],
)
def test_an_outbound_policy_in_production_needs_hosts(scratch, version, outbound, expected):
    assert verdict(write(scratch, version, outbound=outbound)) == expected
