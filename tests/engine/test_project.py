import pytest

from tests.projects import dlt, etlantic


@pytest.mark.parametrize(
    ("name", "production"),
    [
        ("production", True),
        ("eu-prod", True),
        ("prod_test", True),
        ("staging", True),
        ("dev", False),
        ("myCI", False),
    ],
)
def test_a_profile_is_production_unless_its_name_says_otherwise(name, production, scratch):
    (checked,) = scratch.write(dlt()).stage().json("validate", "--profile", name)["checked"]
    assert checked["production"] is production


def test_the_configuration_can_say_otherwise(scratch):
    scratch.write(dlt() | {"prodgate.toml": "profile.staging.production = false"}).stage()
    assert scratch.json("validate", "--profile", "staging")["checked"][0]["production"] is False


def test_checking_only_development_profiles_is_said(scratch):
    (finding,) = scratch.write(etlantic("development")).stage().findings()
    assert (finding["rule"], finding["level"]) == ("not-checked", "warning")


def test_a_production_profile_that_is_configured_but_gone_fails(scratch):
    scratch.write(etlantic("development") | {"prodgate.toml": "[profile.production]"}).stage()
    assert [finding["rule"] for finding in scratch.findings()] == ["empty-allowlist"]


def test_an_unknown_profile_gets_a_suggestion(scratch):
    (finding,) = scratch.write(etlantic("staging")).stage().findings("--profile", "stagin")
    assert finding["rule"] == "unknown-profile"
    assert finding["help"].startswith("did you mean `staging`?")
