import pytest

from prodgate.model import Sensitivity
from prodgate.tools.etlantic import detect
from tests.tools.etlantic.projects import ORDERS, profile, script

PLAIN_PROFILE = '{"name": "development", "resources": {"crm": "crm"}}'


@pytest.mark.parametrize(
    "files",
    [
        {"etlantic.toml": ""},
        {"profiles/live.json": '{"name": "live", "security_mode": "production"}'},
        {"profiles/live.json": '{"name": "live", "plugin_allowlist": '},
        {"profiles/live.yaml": "name: live\nsecurity_mode: production\n"},
        {"profiles/development.json": PLAIN_PROFILE, "requirements.txt": "etlantic[polars]"},
        {"profiles/production.json": "", "requirements.txt": "etlantic"},
        {"jobs/orders.py": script(ORDERS)},
    ],
)
def test_a_project_is_recognised(scratch, files):
    assert {
        item["tool"] for item in scratch.write(files).json("validate", "--live")["checked"]
    } == {"etlantic"}


@pytest.mark.parametrize(
    "files",
    [
        {"profiles/alice.json": '{"name": "Alice", "city": "Lyon"}'},
        {
            "profiles/alice.json": '{"name": "Alice", "city": "Lyon"}',
            "requirements.txt": "etlantic",
        },
        {"profiles/development.json": PLAIN_PROFILE, "requirements.txt": "flask"},
        {"model.py": "from sklearn import Pipeline\nclass Model(Pipeline): 'not etlantic'"},
    ],
)
def test_a_look_alike_is_no_project(scratch, files):
    assert "found no project" in scratch.write(files).run("validate", "--live").stderr


def test_a_page_that_quotes_a_profile_is_not_one(scratch):
    assert (
        scratch.write({"README.md": profile()}).run("validate", "README.md", "--live").status == 2
    )


@pytest.mark.parametrize(
    ("key", "field"),
    [
        (("secrets", "db"), Sensitivity.SECRET),
        (("profiles", "live", "secrets", "db"), Sensitivity.SECRET),
        (("secrets", "db", "key"), Sensitivity.NAME),
        (("secrets", "db", "value"), Sensitivity.UNKNOWN),
        (("assets", "api_token"), Sensitivity.NAME),
        (("assets", "orders", "secret_refs", "password"), Sensitivity.NAME),
        (("resources", "password"), Sensitivity.UNKNOWN),
        ((), Sensitivity.UNKNOWN),
    ],
)
def test_a_key_tells_a_secret_from_its_name(key, field):
    assert detect.sensitivity(key) is field
