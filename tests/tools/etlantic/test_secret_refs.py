import pytest

from tests.tools.etlantic.projects import ABSENT, ALLOWLIST, ASSETS, ORDERS, project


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
    (finding,) = scratch.write(project(secrets=secrets(**parts))).findings("--live")
    assert (finding["rule"], finding["variable"]) == ("missing-value", variable)
    scratch.expect([], "--live", env={variable: "<<secret:password>>"})


def test_an_empty_variable_is_no_secret(scratch):
    (finding,) = scratch.write(project(secrets=secrets())).findings(
        "--live", env={"DB_PASSWORD": ""}
    )
    assert "is empty" in finding["message"]


def test_a_secret_of_no_used_asset_is_never_resolved(scratch):
    scratch.write(project(secrets=secrets("spare")))
    scratch.expect([], "--live")


def test_the_env_provider_has_no_versions(scratch):
    scratch.write(project(secrets=secrets(version="2")))
    scratch.expect(
        ["error invalid-value: version"], "--live", env={"DB_PASSWORD": "<<secret:password>>"}
    )


def test_another_provider_must_be_registered_if_the_code_is_in_sight(scratch):
    scratch.write(project(secrets=secrets(provider="vault")))
    scratch.expect(["error invalid-value: provider"], "--live")
    scratch.write(project(code="", secrets=secrets(provider="vault")))
    scratch.expect([], "--live")


def test_a_computed_name_asks_for_no_variable(scratch):
    secrets = "{'sink': etl.SecretRef('env', team.name, 'password')}"
    fields = f"plugin_allowlist={ALLOWLIST}, assets={ASSETS}, secrets={secrets}"
    code = f"{ORDERS}etl.profile.production_profile({fields})"
    scratch.write(project(code=code, files={"profiles/production.json": ABSENT}))
    scratch.expect([], "--live")
