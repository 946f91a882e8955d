"""The steps of ETLantic's "Production Profiles" guide, which was written for 0.15."""

import json

import pytest

from tests.tools.etlantic.projects import ORDERS, script

TARGET = "shop.pipeline:Orders"
FIELDS = {
    "name": "shop-production",
    "dataframe_engine": "polars",
    "security_domain": "production",
    "validation_policy": "strict",
    "plugin_allowlist": {"etlantic-polars": "==0.15.0"},
    "bindings": {"source": "json", "sink": "json"},
    "portable_transform_policy": "require",
    "concurrency": 2,
    "timeout_seconds": 60,
    "retry_max_attempts": 2,
}
KEYWORDS = ", ".join(f"{key}={value!r}" for key, value in FIELDS.items())
IN_PYTHON = f"""
from etlantic import Profile, write_profile
write_profile(Profile({KEYWORDS}), "profiles/shop.json")
"""
LOCAL_IS_UNLISTED = ["warning plugin-not-allowed: plugin_allowlist"]


@pytest.fixture
def shop(scratch):
    return scratch.write(
        {"shop/__init__.py": "", "shop/pipeline.py": script(ORDERS), "requirements.txt": ""}
    )


def test_the_built_in_template_fails_closed(shop):
    found = shop.findings("--live", TARGET, "--profile", "production")
    assert [finding["id"] for finding in found] == ["PMPLUG401", "PMPLAN201", "PMPLAN201"]


def test_the_profile_passes_as_python(shop):
    shop.write({"make_profile.py": IN_PYTHON})
    shop.expect(LOCAL_IS_UNLISTED, "--live", TARGET, "--profile", "shop-production")


def test_the_profile_passes_by_its_path_as_sarif(shop):
    shop.write({"profiles/shop.json": json.dumps(FIELDS)})
    run = shop.run("validate", TARGET, "--profile", "profiles/shop.json", "--format", "sarif")
    assert (
        run.status,
        [result["level"] for result in json.loads(run.stdout)["runs"][0]["results"]],
    ) == (
        0,
        ["warning"],
    )


def test_bindings_registered_on_a_planning_context_count(shop):
    plan = """
        from etlantic import BindingDescriptor, PlanningContext, load_profile
        context = PlanningContext.create(profile=load_profile("profiles/shop.json"))
        sink = BindingDescriptor(binding="sink", provider="json", location="out.json")
        context.registry.register_binding(sink)
    """
    shop.write(
        {
            "profiles/shop.json": json.dumps(FIELDS | {"bindings": {"source": "json"}}),
            "plan.py": plan,
        }
    )
    shop.expect(LOCAL_IS_UNLISTED, "--live", TARGET, "--profile", "profiles/shop.json")
