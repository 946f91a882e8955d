import json
import re

import pytest

from tests.tools.etlantic.projects import ABSENT, ORDERS, profile, project

NO_PRODUCTION = {"profiles/production.json": ABSENT}
IN_DATA = {"source": "json://data/source.json", "sink": "json://data/sink.json"}
DEVELOPMENT = {
    "profiles/development.json": profile(
        name="development", security_mode="development", assets=IN_DATA
    )
}


def typed(finding):
    """The JSON that a finding's help says to type."""
    text = re.findall(r"`([^`]*\{[^`]*)`", finding["help"])[0]
    return json.loads(text if text.startswith("{") else f"{{{text}}}")


@pytest.mark.parametrize("version", [None, 19, 25, 48, 59])
def test_following_the_help_turns_the_template_into_a_profile_that_passes(scratch, version):
    scratch.write(project(version, files=NO_PRODUCTION | DEVELOPMENT))
    expected = [
        "error empty-allowlist: class Orders",
        "error unresolved-binding: source",
        "error unresolved-binding: sink",
    ]
    allowlist, *assets = scratch.expect(expected, "--live", "--profile", "production")
    bindings = {name: to for finding in assets for name, to in typed(finding)["assets"].items()}
    scratch.write({"profiles/production.json": json.dumps(typed(allowlist) | {"assets": bindings})})
    scratch.expect([], "--live", "--profile", "production")


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({}, "}}`"),
        (DEVELOPMENT, "has only `development`"),
        (
            DEVELOPMENT | {"profiles/eu-live.json": profile(name="eu-live")},
            "or pass --profile `eu-live`",
        ),
    ],
)
def test_the_template_never_suggests_a_development_profile(scratch, files, ending):
    scratch.write(project(files=NO_PRODUCTION | files))
    assert scratch.findings("--live", "--profile", "production")[0]["help"].endswith(ending)


def test_an_entry_that_names_a_template_is_fixed_in_the_file_of_that_name(scratch):
    scratch.write(
        project(code="", files=NO_PRODUCTION | {"etlantic.toml": 'profiles.production = "prod"'})
    )
    (finding,) = scratch.findings("--live")
    assert "create profiles/prod.json" in finding["help"]


def test_the_template_is_located_at_the_target(scratch):
    scratch.write(project(code=f"{ORDERS}class Refunds(Pipeline): ...", files=NO_PRODUCTION))
    scratch.expect(["error empty-allowlist: class Refunds"], "--live", "pipeline.py:Refunds")


def test_a_profile_that_cannot_be_read_hides_its_other_findings(scratch):
    scratch.write(project(files={"profiles/production.json": profile(assets={})[:-1]}))
    scratch.expect(["error parse-error"], "--live")
