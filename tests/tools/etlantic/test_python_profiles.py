import pytest

from tests.tools.etlantic.projects import (
    ABSENT,
    ALLOWLIST,
    ASSETS,
    ORDERS,
    checked,
    script,
    verdict,
    wording,
    write,
)

FIELDS = f"plugin_allowlist={ALLOWLIST}, assets={ASSETS}"


def in_python(scratch, settings, **more):
    files = {
        "profiles/production.json": ABSENT,
        "settings.py": script("from etlantic.profile import *\n") + settings,
    }
    return write(scratch, files=files, **more)


@pytest.mark.parametrize(
    "settings",
    [
        f"Profile('production', security_mode='production', validation_policy='strict', {FIELDS})",
        f"production_profile({FIELDS})",
        f"production_profile(name=team.name, {FIELDS})",
        f"COMMON = dict({FIELDS})\nproduction_profile(**COMMON)",
        f"production_profile().with_updates(concurrency=2).with_updates({FIELDS})",
        f"BASE = production_profile()\nLIVE = BASE.with_updates({FIELDS})",
        f"live = production_profile()\nlive = live.with_updates({FIELDS})",
        f"def base():\n    return production_profile()\nbase().with_updates({FIELDS})",
        f"production_profile({FIELDS})\nother.with_updates(name='x')\nProfile(name=team.name)",
    ],
)
def test_a_complete_profile_passes_however_it_is_built(scratch, settings):
    assert verdict(in_python(scratch, settings)) == []
    assert checked(scratch) == ["production"]


def test_python_never_infers_the_mode(scratch):
    in_python(scratch, f"Profile('production', validation_policy='strict', {FIELDS})")
    assert verdict(scratch) == ["error not-production-mode security_mode"]


@pytest.mark.parametrize(
    ("call", "level"),
    [
        ("Profile('live', security_mode='production', validation_policy='strict', ", "warning"),
        ("production_profile(", "error"),
    ],
)
def test_only_the_constructor_swallows_an_unknown_keyword(scratch, call, level):
    assert verdict(in_python(scratch, f"{call}concurency=2, {FIELDS})")) == [
        f"{level} unknown-key concurency"
    ]


def test_computed_fields_are_said_to_be_unchecked(scratch):
    in_python(scratch, "production_profile(**options)")
    assert sorted(verdict(scratch)) == [
        "warning not-checked assets",
        "warning not-checked plugin_allowlist",
    ]


def test_every_profile_of_one_name_is_checked(scratch):
    in_python(scratch, f"production_profile(assets={ASSETS})\nproduction_profile({FIELDS})")
    assert 'write `plugin_allowlist={"etlantic": ">=0.50,<0.60"}`' in wording(scratch)


def test_a_profile_built_in_passing_is_checked_only_if_none_is_for_production(scratch):
    others = "NIGHTLY = Profile('nightly')\ndef demo():\n    Profile('bench')\n"
    assert checked(in_python(scratch, others)) == ["nightly", "bench"]
    assert checked(in_python(scratch, f"{others}production_profile()")) == ["nightly", "production"]
    assert checked(scratch, "--profile", "bench") == ["bench"]


@pytest.mark.parametrize(
    ("ending", "expected"), [("", []), ("return live", ["error unresolved-binding asset"])]
)
def test_a_function_that_keeps_its_profile_runs_only_the_pipelines_that_it_names(
    scratch, ending, expected
):
    code = f"{ORDERS}class Refunds(Pipeline):\n    raw = Extract('refunds')"
    main = f"import pipeline\ndef main():\n    live = production_profile({FIELDS})\n    pipeline.Orders.run(live)\n"
    assert verdict(in_python(scratch, f"{main}    {ending}", code=code)) == expected


def test_a_profile_named_by_a_variable_is_taken_for_production(scratch):
    in_python(
        scratch,
        f"import os\nProfile(os.getenv('STAGE'), security_mode=os.getenv('MODE'), {FIELDS})",
    )
    found = verdict(scratch, env={"STAGE": "blue", "MODE": "test"})
    assert "error not-production-mode MODE" in found


def test_a_computed_binding_is_never_judged(scratch):
    assets = "{'source': lake.address(), 'sink': {'provider': lake.kind}}"
    assert (
        verdict(
            in_python(scratch, f"production_profile(plugin_allowlist={ALLOWLIST}, assets={assets})")
        )
        == []
    )


@pytest.mark.parametrize(
    ("version", "expected"), [(25, []), (59, ["error legacy-key load_profile"])]
)
def test_the_profile_functions_left_the_top_of_the_package(scratch, version, expected):
    files = {
        "main.py": "from etlantic import load_profile\nload_profile('profiles/production.json')"
    }
    assert verdict(write(scratch, version, files=files)) == expected
