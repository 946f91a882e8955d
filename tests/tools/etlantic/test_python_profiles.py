import pytest

from tests.tools.etlantic.projects import (
    ABSENT,
    ALLOWLIST,
    ASSETS,
    ORDERS,
    checked_profiles,
    project,
    script,
)

FIELDS = f"plugin_allowlist={ALLOWLIST}, assets={ASSETS}"


def in_python(scratch, settings, **more):
    files = {
        "profiles/production.json": ABSENT,
        "settings.py": script("from etlantic.profile import *\n") + settings,
    }
    return scratch.write(project(files=files, **more))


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
    in_python(scratch, settings)
    scratch.expect([], "--live")
    assert checked_profiles(scratch) == ["production"]


def test_python_never_infers_the_mode(scratch):
    in_python(scratch, f"Profile('production', validation_policy='strict', {FIELDS})")
    scratch.expect(["error not-production-mode: Profile("], "--live")


@pytest.mark.parametrize(
    ("call", "level"),
    [
        ("Profile('live', security_mode='production', validation_policy='strict', ", "warning"),
        ("production_profile(", "error"),
    ],
)
def test_only_the_constructor_swallows_an_unknown_keyword(scratch, call, level):
    in_python(scratch, f"{call}concurency=2, {FIELDS})")
    scratch.expect([f"{level} unknown-key: concurency"], "--live")


def test_computed_assets_leave_production_unchecked(scratch):
    in_python(scratch, "production_profile(**options)")
    scratch.expect(["error not-checked: **options", "warning not-checked: **options"], "--live")


@pytest.mark.parametrize(("call", "level"), [("", "warning"), ("live(**options)", "error")])
def test_a_factory_that_nothing_calls_is_not_production_itself(scratch, call, level):
    in_python(scratch, f"def live(**fields):\n    return production_profile(**fields)\n{call}")
    scratch.expect([f"{level} not-checked: **fields", "warning not-checked: **fields"], "--live")


def test_a_computed_mode_is_said_to_be_unchecked(scratch):
    in_python(scratch, f"production_profile(security_mode=team.mode, {FIELDS})")
    scratch.expect(["warning not-checked: team.mode"], "--live")


def test_every_profile_of_one_name_is_checked(scratch):
    in_python(scratch, f"production_profile(assets={ASSETS})\nproduction_profile({FIELDS})")
    (finding,) = scratch.findings("--live")
    assert 'write `plugin_allowlist={"etlantic": ">=0.50,<0.60"}`' in finding["help"]


def test_a_profile_built_in_passing_is_checked_only_if_none_is_for_production(scratch):
    others = "NIGHTLY = Profile('nightly')\ndef demo():\n    Profile('bench')\n"
    assert checked_profiles(in_python(scratch, others)) == ["nightly", "bench"]
    assert checked_profiles(in_python(scratch, f"{others}production_profile()")) == [
        "nightly",
        "production",
    ]
    assert checked_profiles(scratch, "--profile", "bench") == ["bench"]


@pytest.mark.parametrize(
    ("ending", "expected"), [("", []), ("return live", ["error unresolved-binding: refunds"])]
)
def test_a_function_that_keeps_its_profile_runs_only_the_pipelines_that_it_names(
    scratch, ending, expected
):
    code = f"{ORDERS}class Refunds(Pipeline):\n    raw = Extract('refunds')"
    main = (
        f"import pipeline\ndef main():\n    live = production_profile({FIELDS})\n"
        "    pipeline.Orders.run(live)\n"
    )
    in_python(scratch, f"{main}    {ending}", code=code)
    scratch.expect(expected, "--live")


def test_a_profile_named_by_a_variable_is_taken_for_production(scratch):
    call = f"Profile(os.getenv('STAGE'), security_mode=os.getenv('MODE'), {FIELDS})"
    in_python(scratch, f"import os\n{call}")
    expected = ["error not-production-mode: MODE", "warning weak-policy: Profile("]
    scratch.expect(expected, "--live", env={"STAGE": "blue", "MODE": "test"})


@pytest.mark.parametrize(
    ("source", "sink", "expected"),
    [
        ("lake.address()", "'json://out.json'", ["warning not-checked: lake.address"]),
        ("'json://in.json'", "{'provider': lake.kind}", ["error not-checked: lake.kind"]),
        ("'json://in.json'", "{'provider': 'json', 'location': lake.path}", []),
    ],
)
def test_the_provider_of_a_sink_must_be_known(scratch, source, sink, expected):
    assets = f"{{'source': {source}, 'sink': {sink}}}"
    in_python(scratch, f"production_profile(plugin_allowlist={ALLOWLIST}, assets={assets})")
    scratch.expect(expected, "--live")


@pytest.mark.parametrize(
    ("version", "expected"), [(25, []), (59, ["error legacy-key: load_profile"])]
)
def test_the_profile_functions_left_the_top_of_the_package(scratch, version, expected):
    files = {
        "main.py": "from etlantic import load_profile\nload_profile('profiles/production.json')"
    }
    scratch.write(project(version, files=files))
    scratch.expect(expected, "--live")
