import pytest

from tests.tools.etlantic.projects import ABSENT, ASSETS, ORDERS, profile, project

TARGETS = {"here": {"engine": "local"}}
BARE = {"source": "json", "sink": "json"}


@pytest.mark.parametrize(
    "fields",
    [
        {"security_mode": " Production"},
        {"security_mode": ABSENT},
        {"optimization_policy": "OFF", "execution_strategy": "Explicit "},
        {
            "orchestrator": "",
            "sql_engine": "",
            "dataframe_engine": None,
            "allow_trusted_sql": None,
            "schedule": None,
        },
        {
            "execution_strategy": "adaptive",
            "placement_targets": TARGETS,
            "eligible_targets": ["here"],
        },
    ],
)
def test_what_etlantic_tolerates_passes(scratch, fields):
    scratch.write(project(**fields))
    scratch.expect([], "--live")


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"name": ABSENT}, "name"),
        ({"security_mode": "prod"}, "security_mode"),
        ({"concurrency": 4.0}, "concurrency"),
        ({"concurrency": 2.5}, "concurrency"),
        ({"timeout_seconds": float("nan")}, "timeout_seconds"),
        ({"timeout_seconds": float("inf")}, "timeout_seconds"),
        ({"allow_trusted_sql": "false"}, "allow_trusted_sql"),
        ({"plugin_allowlist": ["etlantic"]}, "plugin_allowlist"),
        ({"assets": ["source", "sink"]}, "assets"),
        ({"assets": ASSETS | {"sink": None}}, "assets.sink"),
        ({"assets": ASSETS | {"sink": {"provider": ""}}}, "assets.sink.provider"),
        ({"assets": ASSETS | {"sink": {"location": "out.json"}}}, "assets.sink.provider"),
        (
            {"assets": ASSETS | {"sink": {"provider": "s3", "metadata": {"owner": "x"}}}},
            "assets.sink.metadata.owner",
        ),
        ({"secrets": {"sink": {"provider": "env", "name": " ", "key": "k"}}}, "secrets.sink.name"),
        ({"execution_strategy": None}, "execution_strategy"),
        ({"execution_strategy": "Adaptive"}, "eligible_targets"),
        ({"placement_targets": TARGETS, "eligible_targets": ["there"]}, "eligible_targets.0"),
        (
            {"placement_targets": {"here": {"engine": "local", "location": None}}},
            "placement_targets.here.location",
        ),
    ],
)
def test_a_bad_value_is_one_error_at_its_key(scratch, fields, key):
    scratch.write(project(**fields))
    (finding,) = scratch.expect(["error invalid-value: production.json"], "--live")
    assert finding["key"] == key


@pytest.mark.parametrize(
    ("fields", "level"),
    [
        ({"timeout_seconds": "60"}, "warning"),
        ({"timeout_seconds": "soon"}, "error"),
        ({"retry_max_attempts": "3"}, "warning"),
        ({"spark_udf_policy": "never"}, "warning"),
        ({"spark_streaming": "false"}, "warning"),
        ({"allow_trusted_sql": "true"}, "warning"),
        ({"require_plugin_probe": "false"}, "warning"),
        ({"execution": {"retries": "many"}}, "warning"),
        ({"safe_io": {"approved_roots": ["."], "enable_locking": "false"}}, "warning"),
        ({"safe_io": {"approved_roots": ["."], "max_read_bytes": "1 MB"}}, "error"),
    ],
)
def test_a_value_that_etlantic_converts_or_ignores_is_a_warning(scratch, fields, level):
    scratch.write(project(**fields)).expect([f"{level} invalid-value: production.json"], "--live")


def test_a_converted_value_is_a_warning_in_toml_and_in_python_too(scratch):
    entry = "[profiles.test]\nname = 'test'\ntimeout_seconds = '60'\n"
    code = ORDERS + "DEV = Profile(name='dev', timeout_seconds='60')\n"
    scratch.write(project(code=code, files={"etlantic.toml": entry}))
    for name in ("test", "dev"):
        (finding,) = scratch.findings("--profile", name, "--select", "invalid-value")
        assert finding["level"] == "warning"


def test_a_profile_must_be_one_object(scratch):
    scratch.write(project(files={"profiles/production.json": "[1]"}))
    (finding,) = scratch.findings("--live")
    assert "one object" in finding["help"]


def test_a_variable_that_stops_the_loader_is_named_as_the_cause(scratch):
    scratch.write(project(security_mode="${MODE}"))
    scratch.expect(["error unresolved-variable: security_mode"], "--live")


def test_an_empty_policy_is_the_default_one(scratch):
    scratch.write(project(validation_policy=""))
    scratch.expect(["warning weak-policy: validation_policy"], "--live")


@pytest.mark.parametrize(
    ("version", "fields", "mode"),
    [
        (59, {"name": " Prod"}, "production"),
        (59, {"name": "live", "security_domain": "PRODUCTION"}, "production"),
        (59, {"name": "customer-production"}, "development"),
        (59, {"name": "test"}, "test"),
        (33, {"name": "staging"}, "development"),
        (25, {"name": "staging"}, "production"),
        (18, {"name": "staging"}, "production"),
        (18, {"name": "live"}, "development"),
    ],
)
def test_an_absent_mode_is_inferred_as_that_version_does(scratch, version, fields, mode):
    scratch.write(project(version, security_mode=ABSENT, **fields))
    assert scratch.values("--live", "--profile", "production")["security_mode"] == mode


@pytest.mark.parametrize(
    ("version", "fields", "expected"),
    [
        (18, {"assets": ABSENT, "bindings": BARE}, []),
        (18, {"assets": BARE, "bindings": BARE}, []),
        (18, {"assets": BARE, "bindings": {"source": "csv"}}, ["error invalid-value: bindings"]),
        (18, {"assets": BARE, "tenant": "acme"}, ["warning legacy-key: tenant"]),
        (20, {"assets": ABSENT, "bindings": BARE}, ["warning legacy-key: bindings"]),
        (21, {"bindings": {}}, ["error legacy-key: bindings"]),
        (None, {"assets": ABSENT, "bindings": ASSETS}, ["warning legacy-key: bindings"]),
    ],
)
def test_a_key_of_another_version_is_judged_by_the_version_in_use(
    scratch, version, fields, expected
):
    scratch.write(project(version, security_mode=ABSENT, **fields))
    scratch.expect(expected, "--live")


def test_a_null_that_takes_its_default_is_located_at_its_key(scratch):
    scratch.write(project(plugin_allowlist=None))
    scratch.expect(['error empty-allowlist: "plugin_allowlist": null'], "--live")


@pytest.mark.parametrize(("first", "level"), [("4", "warning"), ("2", "error")])
def test_a_repeated_key_is_an_error_only_if_a_value_is_lost(scratch, first, level):
    text = profile(concurrency=4).replace("{", f'{{"concurrency": {first},', 1)
    scratch.write(project(files={"profiles/production.json": text}))
    scratch.expect([f"{level} duplicate-key: concurrency"], "--live")
