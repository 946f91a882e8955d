import pytest

from tests.tools.etlantic.projects import ASSETS, profile, project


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
        return [
            finding["rule"]
            for finding in scratch.write(project(version, **fields)).findings("--live")
        ] == ["invalid-value"]

    sink = {"provider": "json", "location": "out.json", "config": content}
    assert is_refused(59, assets=ASSETS | {"sink": sink}) == in_config
    assert is_refused(48, metadata={"plugin:team": content}) == in_metadata_48
    assert is_refused(59, metadata={"plugin:team": content}) == in_metadata_59
    assert not is_refused(33, metadata={"plugin:team": content}, assets=ASSETS | {"sink": sink})


@pytest.mark.parametrize(
    ("sink", "expected"),
    [
        ("json://etl@host/out.json", ["error invalid-value: sink"]),
        (
            {"provider": "json", "location": "out@2.json"},
            ["error invalid-value: location"],
        ),
        ("json://data/out@2.json", []),
        ({"provider": "json", "location": "data/out@2.json"}, []),
    ],
)
def test_a_location_may_have_no_login(scratch, sink, expected):
    scratch.write(project(assets=ASSETS | {"sink": sink}))
    scratch.expect(expected, "--live")


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({"owner": "data"}, ["error invalid-value: owner"]),
        ({"region": "eu", "etlantic.owner": "data"}, []),
        ({"plugin:team": nested(7)}, []),
        ({"plugin:team": nested(8)}, ["error invalid-value: metadata"]),
    ],
)
def test_production_metadata_is_namespaced_and_shallow(scratch, metadata, expected):
    scratch.write(project(metadata=metadata))
    scratch.expect(expected, "--live")


def test_bare_metadata_keys_pass_outside_production_and_before_the_rule(scratch):
    development = profile(name="dev", security_mode="development", metadata={"owner": "data"})
    scratch.write(project(files={"profiles/dev.json": development}))
    scratch.expect([], "--live", "--profile", "dev")
    scratch.write(
        project(20, assets={"source": "json", "sink": "json"}, metadata={"owner": "data"})
    )
    scratch.expect([], "--live", "--profile", "production")


@pytest.mark.parametrize(
    ("version", "outbound", "expected"),
    [
        (59, {"timeout_seconds": 5}, ["error invalid-value: outbound"]),
        (59, {"allowed_hosts": []}, ["error invalid-value: allowed_hosts"]),
        (59, {"default_deny": False}, ["error weak-policy: default_deny"]),
        (59, {"allowed_hosts": ["hooks.example.com"]}, []),
        (33, {"timeout_seconds": 5}, []),
    ],
)
def test_an_outbound_policy_in_production_needs_hosts(scratch, version, outbound, expected):
    scratch.write(project(version, outbound=outbound))
    scratch.expect(expected, "--live")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ({"location": "https://etl@cluster.example.com/"}, ["error invalid-value: location"]),
        ({"resource": "pool token=1"}, ["error invalid-value: resource"]),
        ({"version_constraints": {"token": "==1"}}, ["error invalid-value: token"]),
        ({"location": "eu-west"}, []),
    ],
)
def test_a_placement_target_may_hold_no_credential(scratch, target, expected):
    scratch.write(project(placement_targets={"cluster": {"engine": "local", **target}}))
    scratch.expect(expected, "--live")
