import pytest

from tests.tools.etlantic.projects import ASSETS, project, script

VAULT = {"sink": {"provider": "vault", "name": "db", "key": "password"}}


@pytest.mark.parametrize(
    ("fields", "call"),
    [
        ({"assets": {"source": ASSETS["source"]}}, "Descriptor(binding='sink', provider='json')"),
        ({"assets": ASSETS | {"sink": "lake"}}, "runtime.register_storage('lake', Lake())"),
        ({"assets": ASSETS | {"sink": "lake"}}, "runtime.register_sink_connector(lake.name, lake)"),
        (
            {"dataframe_engine": "arrow"},
            "runtime.register_dataframe_plugin(engine='arrow', plugin=Arrow())",
        ),
        ({"validation_policy": "gold"}, "etl.policy.ValidationPolicy(name='gold')"),
        ({"secrets": VAULT}, "runtime.register_secret_provider('vault', Vault())"),
    ],
)
def test_a_name_that_code_registers_is_known(scratch, fields, call):
    assert len(scratch.write(project(**fields)).findings("--live")) == 1
    imports = "from etlantic.registry import BindingDescriptor as Descriptor\n"
    scratch.write({"setup.py": script(imports + call)}).expect([], "--live")


def test_a_registration_in_a_test_counts_for_nothing(scratch):
    scratch.write(
        project(
            dataframe_engine="arrow",
            files={"tests/setup.py": "r.register_dataframe_plugin('arrow', a)"},
        )
    )
    scratch.expect(["error invalid-value: dataframe_engine"], "--live")
