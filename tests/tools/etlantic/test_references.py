import pytest

from tests.tools.etlantic.projects import ABSENT, ASSETS, ORDERS, profile, project

ONLY_SOURCE = {"source": ASSETS["source"]}
OLD = 'from etlantic import Sink\nclass Orders(Pipeline):\n    out = Sink(None, binding="sink")'


@pytest.mark.parametrize(("policy", "level"), [("strict", "error"), ("default", "warning")])
def test_outside_production_the_policy_decides_whether_an_unbound_asset_stops(
    scratch, policy, level
):
    development = profile(
        name="dev", security_mode="development", validation_policy=policy, assets=ONLY_SOURCE
    )
    scratch.write(project(files={"profiles/dev.json": development}))
    scratch.expect([f"{level} unresolved-binding: asset"], "--live", "--profile", "dev")


@pytest.mark.parametrize(
    ("assets", "expected"),
    [
        ({}, ["error not-checked: BindingDescriptor(name"]),
        ({"sink": ASSETS["sink"]}, ["warning not-checked: BindingDescriptor(name"]),
        (ASSETS, []),
    ],
)
def test_computed_registrations_give_one_finding_where_they_are_made(scratch, assets, expected):
    setup = """
        from etlantic.registry import BindingDescriptor
        for name in names:
            BindingDescriptor(name, "sql")
    """
    scratch.write(project(assets=assets, files={"setup.py": setup})).expect(expected, "--live")


@pytest.mark.parametrize("arguments", ["", "' '", "asset=None"])
def test_an_asset_needs_a_name(scratch, arguments):
    scratch.write(project(code=f"{ORDERS}    more = Extract({arguments})"))
    scratch.expect(["error invalid-value: more ="], "--live")


@pytest.mark.parametrize(
    ("version", "code", "expected"),
    [
        (15, OLD, []),
        (59, OLD, ["error legacy-key: Sink"]),
        (59, ORDERS.replace('asset="sink"', 'binding="sink"'), ["error legacy-key: binding="]),
        (14, ORDERS, ["error legacy-key: Extract", "error legacy-key: Load"]),
    ],
)
def test_each_version_has_its_own_words_for_the_ends(scratch, version, code, expected):
    old = {
        "security_mode": ABSENT,
        "assets": ABSENT,
        "bindings": {"source": "json", "sink": "json"},
    }
    scratch.write(project(version, code, **old if version < 16 else {}))
    scratch.expect(expected, "--live")


def test_the_help_is_in_the_syntax_of_the_profile(scratch):
    inline = f"""
        [profiles.production]
        name = "production"
        validation_policy = "strict"
        plugin_allowlist.etlantic = ">=0.50"
        assets.source = "{ASSETS["source"]}"
    """
    scratch.write(project(files={"etlantic.toml": inline, "profiles/production.json": ABSENT}))
    (finding,) = scratch.findings("--live")
    assert (
        'in etlantic.toml, as in `assets = {"sink" = "json://production/sink.json"}`'
        in finding["help"]
    )
