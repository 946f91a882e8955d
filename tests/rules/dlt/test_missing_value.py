import pytest

from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import FIELDS, URL, loading, wording


def test_a_near_miss_and_its_missing_value_give_the_same_advice(scratch):
    scratch.write(dlt(destination="postgres"))
    expected = ["error missing-value: load.py", "warning ignored-setting: load.py"]
    findings = scratch.expect(expected, "--live", env={"DESTINATION_CREDENTIALS": URL})
    for finding in findings:
        assert finding["help"].endswith("rename it to `DESTINATION__POSTGRES__CREDENTIALS`")


def test_a_missing_login_of_a_source_asks_for_a_connection_string(scratch):
    above = "from dlt.sources.sql_database import sql_database"
    scratch.write(dlt() | loading(data="sql_database()", above=above))
    findings = scratch.expect(["error missing-value: sql_database"], "--live")
    assert "a connection string as `credentials` under `[sources.sql_database]`" in wording(
        findings
    )
    assert "drivername" not in wording(findings)


def test_a_table_is_not_merged_over_two_providers(scratch):
    files = dlt("[sources.shop]\nregion = 'eu'", "[sources.shop]\nuser = 'loader'")
    scratch.write(files | loading(above="dlt.config['sources.shop']['region']"))
    findings = scratch.expect(["error missing-value: ['region']"])
    assert 'read "sources.shop.region" as one key' in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == "KeyError"


@pytest.mark.parametrize(
    ("key", "expected"), [("user", []), ("key", ["error missing-value: login['key']"])]
)
def test_a_key_that_code_takes_from_a_table(scratch, key, expected):
    secrets = "[shop.login]\nuser = 'loader'"
    above = f"login = dlt.secrets['shop.login']\nlogin['user'], login['{key}']"
    scratch.write(dlt(secrets=secrets) | loading(above=above))
    scratch.expect(expected)


def test_get_gives_none_for_a_misspelt_variable(scratch):
    scratch.write(dlt() | loading(above="dlt.secrets.get('sources.shop.api_key')"))
    scratch.expect([], "--live")
    env = {"SOURCES__SHOP__APIKEY": "<<secret:api_key>>"}
    findings = scratch.expect(["warning missing-value: load.py"], "--live", env=env)
    assert "rename it to `SOURCES__SHOP__API_KEY`" in wording(findings)


def test_get_gives_none_for_the_password_of_a_user_that_is_set(scratch):
    above = "dlt.secrets.get('shop.username')\ndlt.secrets.get('shop.password')"
    scratch.write(dlt() | loading(above=above))
    scratch.expect([], "--live")
    scratch.expect(["warning missing-value: password"], "--live", env={"SHOP__USERNAME": "loader"})


def test_a_motherduck_address_needs_a_database(scratch):
    scratch.write(dlt() | loading("dlt.destinations.motherduck('md:')"))
    env = {"MOTHERDUCK_TOKEN": "<<secret:jwt>>"}
    scratch.expect(["error missing-value: md:"], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure == "MotherDuckCatalogMissing"
    scratch.write({"requirements.txt": "dlt[motherduck]==1.20.0"})
    scratch.expect([], "--live", env=env)


def test_a_required_argument_that_still_holds_its_own_name(scratch):
    source = "@dlt.source\ndef shop(tenant: str = dlt.config.value, cursor='id'): return []"
    config = "[sources.shop]\ntenant = 'tenant'\ncursor = 'cursor'\n"
    scratch.write(dlt(config) | loading(data="shop()", above=source))
    scratch.expect(["error placeholder-value: tenant"])


def test_a_pipeline_takes_no_credentials(scratch):
    scratch.write(dlt() | loading(more="credentials='shop.duckdb'"))
    scratch.expect(["error unknown-key: credentials="])
    assert run_with_dlt(scratch, "load.py", {}).failure == "TypeError"


def test_the_name_that_other_programs_give_a_field_is_its_near_miss(scratch):
    secrets = "[destination.postgres.credentials]\n" + FIELDS.replace("username", "user")
    scratch.write(dlt(secrets=secrets, destination="postgres"))
    findings = scratch.expect(["error missing-value: credentials"])
    assert "rename it to `username`" in wording(findings)


def test_early_releases_pass_over_an_argument_whose_annotation_is_text(scratch):
    source = "@dlt.source\ndef shop(region: 'str' = dlt.config.value): return []"
    scratch.write(dlt("region = 'eu'") | loading(data="shop()", above=source))
    scratch.expect([])
    scratch.write({"requirements.txt": "dlt[duckdb]==1.12.3"})
    findings = scratch.expect(["error missing-value: def shop"])
    assert "its annotation is text" in wording(findings)


def test_a_built_in_source_takes_only_its_own_arguments(scratch):
    above = "from dlt.sources.sql_database import sql_database"
    scratch.write(dlt() | loading(data="sql_database('sqlite://', tables=['a'])", above=above))
    findings = scratch.expect(["error unknown-key: tables="])
    assert "`table_names`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == "TypeError"


def test_early_releases_do_not_look_under_the_name_of_a_source(scratch):
    source = "@dlt.source\ndef shop(region: str = dlt.config.value): return []"
    scratch.write(dlt("[sources.shop]\nregion = 'eu'") | loading(data="shop()", above=source))
    scratch.write({"requirements.txt": "dlt[duckdb]==1.20.0"})
    expected = ["error missing-value: def shop", "warning ignored-setting: [sources.shop]"]
    findings = scratch.expect(expected, "--live")
    assert "not the source's name; rename it to `[sources.load]`" in wording(findings)
