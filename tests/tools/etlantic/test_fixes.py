import pytest

from tests.tools.etlantic.projects import ABSENT, ALLOWLIST, ASSETS, ORDERS, project

FIXED_SAFELY = [
    project(assets=ABSENT, bindings=ASSETS),
    project(bindings=ASSETS),
    project(concurrency=4.0),
    project(code=ORDERS.replace('asset="sink"', 'binding="sink"')),
]
FIXED_BY_GUESSING = [
    project(plugin_allowlist={}, requires="etlantic-polars==0.59.0"),
    project(plugin_allowlist=ABSENT),
    project(requires="etlantic-polars==0.59.0"),
    project(plugin_allowlist={"etlantic": "^0.59"}),
    project(plugin_allowlist={"etlantic": "==0.59.0"}),
    project(security_mode="development"),
    project(validation_policy=ABSENT),
    project(validation_policy="Strict"),
    project(orchestrator="locl"),
    project(assets=ASSETS | {"sink": "jsno://data/out.json"}),
    project(assets=ASSETS | {"sink": "json:data/out.json"}),
    project(assets={"source": ASSETS["source"], "sinks": ASSETS["sink"]}),
    project(plugin_allowlist=ALLOWLIST, files={"etlantic.toml": 'default_profile = "prodution"'}),
]


@pytest.mark.parametrize("files", FIXED_SAFELY)
def test_a_safe_fix_clears_its_finding(scratch, files):
    assert scratch.write(files).findings("--live")
    scratch.run("validate", "--live", "--fix")
    scratch.expect([], "--live")


@pytest.mark.parametrize("files", FIXED_BY_GUESSING)
def test_a_fix_that_guesses_is_applied_only_when_asked_for(scratch, files):
    scratch.write(files).run("validate", "--live", "--fix")
    assert scratch.findings("--live")
    scratch.run("validate", "--live", "--fix", "--unsafe-fixes")
    scratch.expect([], "--live")
