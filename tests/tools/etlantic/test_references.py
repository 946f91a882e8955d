import pytest

from tests.tools.etlantic.projects import (
    ABSENT,
    ASSETS,
    ORDERS,
    findings,
    profile,
    verdict,
    wording,
    write,
)

ONLY_SOURCE = {"source": ASSETS["source"]}
OLD = 'from etlantic import Sink\nclass Orders(Pipeline):\n    out = Sink(None, binding="sink")'


@pytest.mark.parametrize(("policy", "level"), [("strict", "error"), ("default", "warning")])
def test_outside_production_the_policy_decides_whether_an_unbound_asset_stops(
    scratch, policy, level
):
    development = profile(
        name="dev", security_mode="development", validation_policy=policy, assets=ONLY_SOURCE
    )
    write(scratch, files={"profiles/dev.json": development})
    assert verdict(scratch, "--profile", "dev") == [f"{level} unresolved-binding asset"]


def test_computed_registrations_give_one_warning_where_they_are_made(scratch):
    setup = "from etlantic.registry import BindingDescriptor\nfor name in names:\n    BindingDescriptor(name, 'sql')"
    (finding,) = findings(write(scratch, assets={}, files={"setup.py": setup}))
    assert (finding["level"], finding["file"], finding["line"]) == ("warning", "setup.py", 3)
    assert "`source` and `sink`" in finding["message"]
    assert verdict(write(scratch)) == []


@pytest.mark.parametrize("arguments", ["", "' '", "asset=None"])
def test_an_asset_needs_a_name(scratch, arguments):
    assert verdict(write(scratch, code=f"{ORDERS}    more = Extract({arguments})")) == [
        "error invalid-value asset"
    ]


@pytest.mark.parametrize(
    ("version", "code", "expected"),
    [
        (15, OLD, []),
        (59, OLD, ["error legacy-key Sink"]),
        (59, ORDERS.replace('asset="sink"', 'binding="sink"'), ["error legacy-key binding="]),
        (14, ORDERS, ["error legacy-key Extract", "error legacy-key Load"]),
    ],
)
def test_each_version_has_its_own_words_for_the_ends(scratch, version, code, expected):
    old = {
        "security_mode": ABSENT,
        "assets": ABSENT,
        "bindings": {"source": "json", "sink": "json"},
    }
    assert verdict(write(scratch, version, code, **(old if version < 16 else {}))) == expected


def test_the_help_is_in_the_syntax_of_the_profile(scratch):
    inline = f"""
        [profiles.production]
        name = "production"
        validation_policy = "strict"
        plugin_allowlist.etlantic = ">=0.50"
        assets.source = "{ASSETS["source"]}"
    """
    write(scratch, files={"etlantic.toml": inline, "profiles/production.json": ABSENT})
    assert 'in etlantic.toml, as in `assets = {"sink" = "json://production/sink.json"}`' in wording(
        scratch
    )
