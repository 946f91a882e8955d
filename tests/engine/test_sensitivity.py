from tests.projects import etlantic


def test_a_value_is_as_secret_as_the_name_beside_it(scratch):
    variables = [
        {"name": "DB_PASSWORD", "value": "Lantern77"},
        {"name": "DB_USER", "value": "loader77"},
    ]
    scratch.write(etlantic(execution={"metadata": {"env": variables}})).stage()
    assert [finding["key"] for finding in scratch.findings()] == ["execution.metadata.env.0.value"]
    shown = scratch.values("--profile", "production")["execution"]["metadata"]["env"]
    assert [variable["value"] for variable in shown] == ["********", "loader77"]
