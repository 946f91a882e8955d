import pytest

from tests.tools.etlantic.projects import ALLOWLIST, ASSETS, ORDERS, project


@pytest.mark.parametrize(
    ("sink", "expected"),
    [
        (" JSON://data/out.json ", []),
        ({"binding": " csv ", "location": "out.csv"}, []),
        ("json", ["error missing-value: sink"]),
        ("csv://", ["error missing-value: sink"]),
        ({"provider": "json", "location": ""}, ["error missing-value: sink"]),
        ("", ["error local-resource: sink"]),
        ("python", ["error local-resource: sink"]),
        ("my_store://orders", ["error local-resource: sink"]),
        ("json:///tmp/out.json", ["warning local-resource: sink"]),
        ("json://${OUT}/out.json", ["error unresolved-variable: sink"]),
    ],
)
def test_a_sink_is_judged_by_its_provider_and_location(scratch, sink, expected):
    scratch.write(project(assets=ASSETS | {"sink": sink}))
    scratch.expect(expected, "--live")


@pytest.mark.parametrize(
    ("sink", "fix"),
    [("csv", "`csv://data/sink.csv`"), ({"provider": "json"}, '`"location": "data/sink.json"`')],
)
def test_the_help_for_a_location_fits_the_form_of_the_binding(scratch, sink, fix):
    scratch.write(project(assets=ASSETS | {"sink": sink}))
    (finding,) = scratch.findings("--live")
    assert fix in finding["help"]


@pytest.mark.parametrize("source", ["memory", "null", "", "://data/in.json"])
def test_a_source_in_memory_has_no_rows(scratch, source):
    scratch.write(project(assets=ASSETS | {"source": source}))
    scratch.expect(['error local-resource: "source"'], "--live")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("runtime.memory.seed('source', rows)", []),
        ("runtime.memory.seed(name, rows)", []),
        ("runtime.memory.seed('other', rows)", ['error local-resource: "source"']),
        ("generator.seed(value)", ['error local-resource: "source"']),
    ],
)
def test_code_may_fill_a_source_in_memory(scratch, call, expected):
    scratch.write(project(code=ORDERS + call, assets=ASSETS | {"source": "memory"}))
    scratch.expect(expected, "--live")


def test_the_input_of_a_subpipeline_may_be_in_memory(scratch):
    code = ORDERS + "class Parent(Pipeline):\n    child = Orders.subpipeline()"
    scratch.write(project(code=code, assets=ASSETS | {"source": "memory"}))
    scratch.expect([], "--live")


@pytest.mark.parametrize(
    ("sink", "expected"),
    [
        ("json://[data/out.json", "parses as a URL"),
        ({"provider": "json", "location": "[data]/out.json"}, "parses as a URL"),
        ("json:/data/out.json", "provider://location"),
        ("json//data/out.json", "provider://location"),
        ("json://data/out#1.json", "without `#`"),
        ("json://data/out.json?v=1", "without `#`"),
        ("json://data/", "not of a folder"),
        ("json:// data/out.json", "a space"),
        ("json://s3://lake/out.json", "no second `://`"),
        ({"provider": "json", "location": "json://data/out.json"}, "no second `://`"),
    ],
)
def test_a_malformed_address_is_an_error(scratch, sink, expected):
    allowlist = ALLOWLIST | {"acme-connectors": "==1.0"}
    scratch.write(project(assets=ASSETS | {"sink": sink}, plugin_allowlist=allowlist))
    (finding,) = scratch.expect(["error invalid-value: production.json"], "--live")
    assert expected in finding["message"]


@pytest.mark.parametrize(
    "sink",
    [
        {"provider": "json://data/out.json"},
        {"provider": "JSON", "location": "out.json"},
        "json://data/[2024]/out.json",
    ],
)
def test_an_unusual_address_that_works_passes(scratch, sink):
    scratch.write(project(assets=ASSETS | {"sink": sink})).expect([], "--live")


def test_local_files_cannot_be_written(scratch):
    scratch.write(
        project(assets=ASSETS | {"sink": "local-files"}, safe_io={"approved_roots": ["."]})
    )
    (finding,) = scratch.findings("--live")
    assert "only reads" in finding["help"]


def test_an_unused_asset_is_left_alone_unless_no_pipeline_is_in_sight(scratch):
    scratch.write(project(assets=ASSETS | {"spare": "jsno"}))
    scratch.expect([], "--live")
    scratch.write(project(code="", assets=ASSETS | {"spare": "jsno"}))
    scratch.expect(["error invalid-value: spare"], "--live")


def test_a_binding_that_code_registers_replaces_the_profiles(scratch):
    code = ORDERS + "etl.registry.BindingDescriptor('sink', 'json', location='o')"
    scratch.write(project(code=code, assets=ASSETS | {"sink": "json"}))
    scratch.expect([], "--live")


@pytest.mark.parametrize(
    ("version", "assets"),
    [(20, {"source": "json://in.json", "sink": "json"}), (33, ASSETS | {"source": "local-files"})],
)
def test_a_binding_may_be_too_new_for_the_pinned_version(scratch, version, assets):
    scratch.write(project(version, assets=assets))
    scratch.expect(["error legacy-key: source"], "--live")


def test_a_resource_that_is_an_address_is_a_connection(scratch):
    resources = {"crm": "jdbc:postgresql://db.internal/crm?sslmode=disable", "spark": "local"}
    assert [
        finding["rule"]
        for finding in scratch.write(project(resources=resources)).findings("--live")
    ] == ["insecure-transport"]


def test_a_callable_asset_needs_its_function(scratch):
    assets = ASSETS | {"sink": "callable"}
    scratch.write(project(assets=assets))
    (finding,) = scratch.findings("--live")
    assert "call `register_writer`" in finding["help"]
    scratch.write(
        project(code=f"{ORDERS}runtime.callables.register_writer('sink', save)", assets=assets)
    )
    scratch.expect([], "--live")
