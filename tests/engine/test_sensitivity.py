import pytest

from prodgate.documents import Format, parse
from prodgate.engine.checks.sensitivity import SensitivityLookup
from prodgate.model import Sensitivity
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


@pytest.mark.parametrize(
    ("target", "password", "expected"),
    [
        ("dev", "postgres", Sensitivity.NAME),
        ("dev", "lantern", Sensitivity.SECRET),
        ("prod", "postgres", Sensitivity.SECRET),
    ],
)
def test_outside_production_a_password_may_repeat_its_user(target, password, expected):
    text = f"{target}: {{user: postgres, password: {password}}}"
    document = parse("file", text.encode(), Format.YAML)
    lookup = SensitivityLookup(lambda key: Sensitivity.SECRET, [])
    assert lookup.of(document.root.at(target, "password"), document) is expected
