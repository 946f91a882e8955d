import pytest

from tests.tools.etlantic.projects import (
    ASSETS,
    ORDERS,
    findings,
    verdict,
    wording,
    write,
)


@pytest.mark.parametrize(
    ("sink", "expected"),
    [
        (" JSON://data/out.json ", []),
        ({"binding": " csv ", "location": "out.csv"}, []),
        ("json", ["error missing-value assets.sink"]),
        ("csv://", ["error missing-value assets.sink"]),
        ({"provider": "json", "location": ""}, ["error missing-value assets.sink"]),
        ("", ["error local-resource assets.sink"]),
        ("python", ["error local-resource assets.sink"]),
        ("my_store://orders", ["error local-resource assets.sink"]),
        ("json:///tmp/out.json", ["warning local-resource assets.sink"]),
        ("json://${OUT}/out.json", ["error unresolved-variable assets.sink"]),
    ],
)
def test_a_sink_is_judged_by_its_provider_and_location(scratch, sink, expected):
    assert verdict(write(scratch, assets=ASSETS | {"sink": sink})) == expected


@pytest.mark.parametrize(
    ("sink", "fix"),
    [("csv", "`csv://data/sink.csv`"), ({"provider": "json"}, '`"location": "data/sink.json"`')],
)
def test_the_help_for_a_location_fits_the_form_of_the_binding(scratch, sink, fix):
    assert fix in wording(write(scratch, assets=ASSETS | {"sink": sink}))


def test_a_source_may_be_in_memory(scratch):
    assert verdict(write(scratch, assets=ASSETS | {"source": "memory"})) == []


def test_local_files_cannot_be_written(scratch):
    write(scratch, assets=ASSETS | {"sink": "local-files"}, safe_io={"approved_roots": ["."]})
    assert "only reads" in wording(scratch)


def test_an_unused_asset_is_left_alone_unless_no_pipeline_is_in_sight(scratch):
    assert verdict(write(scratch, assets=ASSETS | {"spare": "jsno"})) == []
    assert verdict(write(scratch, code="", assets=ASSETS | {"spare": "jsno"})) == [
        "error invalid-value assets.spare"
    ]


def test_a_binding_that_code_registers_replaces_the_profiles(scratch):
    code = (
        ORDERS
        + "from etlantic.registry import BindingDescriptor\nBindingDescriptor('sink', 'json', location='o')"
    )
    assert verdict(write(scratch, code=code, assets=ASSETS | {"sink": "json"})) == []


@pytest.mark.parametrize(
    ("version", "assets"),
    [(20, {"source": "json://in.json", "sink": "json"}), (33, ASSETS | {"source": "local-files"})],
)
def test_a_binding_may_be_too_new_for_the_pinned_version(scratch, version, assets):
    assert verdict(write(scratch, version, assets=assets)) == ["error legacy-key assets.source"]


def test_a_resource_that_is_an_address_is_a_connection(scratch):
    resources = {"crm": "jdbc:postgresql://db.internal/crm?sslmode=disable", "spark": "local"}
    assert [finding["rule"] for finding in findings(write(scratch, resources=resources))] == [
        "insecure-transport"
    ]


def test_a_callable_asset_needs_its_function(scratch):
    assets = ASSETS | {"sink": "callable"}
    assert "call `register_writer`" in wording(write(scratch, assets=assets))
    assert (
        verdict(
            write(
                scratch,
                code=f"{ORDERS}runtime.callables.register_writer('sink', save)",
                assets=assets,
            )
        )
        == []
    )
