import pytest

from tests.tools.etlantic.projects import (
    ABSENT,
    ALLOWLIST,
    ASSETS,
    ORDERS,
    findings,
    verdict,
    write,
)


def secrets(asset="sink", **parts):
    return {asset: {"provider": "env", "name": "db", "key": "password"} | parts}


@pytest.mark.parametrize(
    ("parts", "variable"),
    [
        ({}, "DB_PASSWORD"),
        ({"key": "value"}, "DB"),
        ({"provider": "env-secrets", "name": "my-db"}, "MY-DB_PASSWORD"),
    ],
)
def test_an_env_reference_needs_its_variable(scratch, parts, variable):
    (finding,) = findings(write(scratch, secrets=secrets(**parts)))
    assert (finding["rule"], finding["variable"]) == ("missing-value", variable)
    assert verdict(scratch, env={variable: "<<secret:password>>"}) == []


def test_an_empty_variable_is_no_secret(scratch):
    (finding,) = findings(write(scratch, secrets=secrets()), env={"DB_PASSWORD": ""})
    assert "is empty" in finding["message"]


def test_a_secret_of_no_used_asset_is_never_resolved(scratch):
    assert verdict(write(scratch, secrets=secrets("spare"))) == []


def test_the_env_provider_has_no_versions(scratch):
    write(scratch, secrets=secrets(version="2"))
    assert verdict(scratch, env={"DB_PASSWORD": "<<secret:password>>"}) == [
        "error invalid-value secrets.sink.version"
    ]


def test_another_provider_must_be_registered_if_the_code_is_in_sight(scratch):
    assert verdict(write(scratch, secrets=secrets(provider="vault"))) == [
        "error invalid-value secrets.sink.provider"
    ]
    assert verdict(write(scratch, code="", secrets=secrets(provider="vault"))) == []


def test_a_computed_name_asks_for_no_variable(scratch):
    reference = "etl.SecretRef('env', team.name, 'password')"
    code = f"""{ORDERS}
etl.profile.production_profile(plugin_allowlist={ALLOWLIST}, assets={ASSETS}, secrets={{"sink": {reference}}})"""
    assert verdict(write(scratch, code=code, files={"profiles/production.json": ABSENT})) == []
