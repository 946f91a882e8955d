import pytest

from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import FIELDS, LOGIN, URL, loading, script, wording

BUCKET = "[destination.filesystem]\nbucket_url = 'lake'\n"


def test_postgres_cannot_load_through_staging(scratch):
    scratch.write(dlt(BUCKET) | loading("'postgres'", "staging='filesystem'"))
    scratch.expect(["error invalid-value: staging="], "--live", env=LOGIN)
    failure = run_with_dlt(scratch, "load.py", LOGIN).failure
    assert failure == "DestinationLoadingViaStagingNotSupported"


def test_a_file_format_that_the_destination_does_not_take(scratch):
    code = "dlt.pipeline('orders', destination='duckdb').run([], loader_file_format='csv')"
    scratch.write(dlt() | script(code))
    findings = scratch.expect(["error invalid-value: loader_file_format"])
    assert "`parquet`" in wording(findings)
    failure = run_with_dlt(scratch, "load.py", {}).failure
    assert failure == "DestinationIncompatibleLoaderFileFormatException"


@pytest.mark.parametrize(
    ("staging", "expected"), [("None", ["error invalid-value: parquet"]), ("'filesystem'", [])]
)
def test_redshift_takes_parquet_only_from_staging(scratch, staging, expected):
    code = f"""
        pipeline = dlt.pipeline('orders', destination='redshift', staging={staging})
        pipeline.run([], loader_file_format='parquet')
    """
    scratch.write(dlt(BUCKET) | script(code))
    scratch.expect(expected, "--live", env={"CREDENTIALS": URL})


def test_a_naming_convention_that_does_not_exist(scratch):
    scratch.write(dlt("[schema]\nnaming = 'snakecase'\n"))
    findings = scratch.expect(["error invalid-value: naming"])
    assert "did you mean `snake_case`?" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == "UnknownNamingModule"


@pytest.mark.parametrize("name", ["direct", "house_style", "acme.naming.upper"])
def test_a_naming_convention_may_be_built_in_or_a_module(scratch, name):
    scratch.write(dlt(f"[schema]\nnaming = '{name}'\n") | {"house_style.py": ""})
    scratch.expect([])


@pytest.mark.parametrize(
    ("driver", "expected"),
    [("FreeTDS", ["error invalid-value: driver"]), ("ODBC Driver 17 for SQL Server", [])],
)
def test_mssql_takes_only_two_odbc_drivers(scratch, driver, expected):
    secrets = f"[destination.mssql.credentials]\n{FIELDS}driver = '{driver}'\n"
    scratch.write(dlt(secrets=secrets, destination="mssql"))
    scratch.expect(expected)
    assert bool(run_with_dlt(scratch, "load.py", {}).failure) == bool(expected)


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("db.internal:6432", ["error invalid-value: host"]),
        ("postgresql://db.internal", ["error invalid-value: host"]),
        ("fd00::5432", []),
        ("/cloudsql/acme:europe-west1:db", []),
    ],
)
def test_a_host_holds_no_port_and_no_scheme(scratch, host, expected):
    secrets = "[destination.postgres.credentials]\n" + FIELDS.replace("db.internal", host)
    scratch.write(dlt(secrets=secrets, destination="postgres"))
    scratch.expect(expected)


def test_the_host_of_a_source_holds_no_port(scratch):
    secrets = "[sources.sql_database.credentials]\ndrivername = 'mysql'\nhost = 'db:3306'\n"
    above = "from dlt.sources.sql_database import sql_database"
    scratch.write(dlt(secrets=secrets) | loading(data="sql_database()", above=above))
    scratch.expect(["error invalid-value: host"])


def test_an_address_that_overrides_a_url_needs_its_scheme(scratch):
    source = "@dlt.source\ndef shop(base_url: str = dlt.config.value): return []"
    config = "[sources.shop]\nbase_url = 'https://test.acme.io'\n"
    scratch.write(dlt(config) | loading(data="shop()", above=source))
    scratch.expect([], env={"SOURCES__SHOP__BASE_URL": "https://shop.acme.io"})
    scratch.expect(["warning invalid-value: shop"], env={"SOURCES__SHOP__BASE_URL": "shop.acme.io"})


@pytest.mark.parametrize("value", ["nan", "inf", "-inf", "'NaN'", "'Infinity'"])
def test_a_number_must_be_finite(scratch, value):
    scratch.write(dlt(f"[runtime]\nrequest_timeout = {value}\n"))
    scratch.expect(["error invalid-value: request_timeout"])


def test_an_argument_without_a_type_must_be_finite_too(scratch):
    source = "@dlt.source\ndef shop(limit=dlt.config.value): return []"
    scratch.write(dlt("[sources.shop]\nlimit = nan\n") | loading(data="shop()", above=source))
    scratch.expect(["error invalid-value: limit"])


def test_some_releases_give_a_bare_string_to_a_local_folder_too(scratch):
    scratch.write(dlt(BUCKET, f"credentials = '{URL}'", destination="filesystem"))
    scratch.expect([])
    scratch.write({"requirements.txt": "dlt==1.12.3"})
    scratch.expect(["error invalid-value: credentials"])


def test_a_type_that_is_like_none_of_dlts(scratch):
    scratch.write(dlt("[destination.wh]\ndestination_type = 'tape'", destination="wh"))
    findings = scratch.expect(["error invalid-value: destination_type"])
    assert "name a built-in type" in wording(findings)


def test_a_naming_convention_that_code_gives_a_destination(scratch):
    scratch.write(dlt() | loading("dlt.destinations.duckdb(naming_convention='sql_ci')"))
    scratch.expect(["error invalid-value: sql_ci"])
    assert run_with_dlt(scratch, "load.py", {}).failure == "UnknownNamingModule"


@pytest.mark.parametrize(
    ("more", "expected"), [("", ["error invalid-value: [schema]"]), ("schema='main'", [])]
)
def test_an_argument_may_take_one_of_dlts_own_tables(scratch, more, expected):
    above = "from dlt.sources.sql_database import sql_database"
    scratch.write(dlt("[schema]\nnaming = 'direct'"))
    scratch.write(loading(data=f"sql_database('sqlite://', {more})", above=above))
    scratch.expect(expected)


RESOURCE = "@dlt.resource({})\ndef rows():\n    yield {{'id': 1}}"


@pytest.mark.parametrize(
    ("hint", "is_refused"),
    [
        ("file_format='parquett'", True),
        ("file_format='preferred'", False),
        ("table_format='delt'", True),
        ("write_disposition='merg'", True),
        ("write_disposition='replace'", False),
        ("write_disposition=''", False),
        ("write_disposition=None", False),
        ("write_disposition={'disposition': 'merg'}", True),
        ("write_disposition={'disposition': 'merge', 'strategy': 'upsrt'}", True),
        ("write_disposition={'disposition': 'merge', 'strategy': 'scd2'}", False),
    ],
)
def test_the_hints_of_a_resource_are_checked_as_dlt_does(scratch, hint, is_refused):
    scratch.write(dlt() | loading(data="rows()", above=RESOURCE.format(hint)))
    scratch.expect(["error invalid-value: @dlt.resource"] * is_refused, "--live")
    assert bool(run_with_dlt(scratch, "load.py", {}).failure) == is_refused


@pytest.mark.parametrize(
    "data",
    [
        "rows(), write_disposition='merg'",
        "rows().apply_hints(write_disposition='merg')",
        "rows.apply_hints(write_disposition='merg')",
        "dlt.resource([], name='rows', write_disposition='merg')",
    ],
)
def test_a_hint_is_checked_wherever_code_gives_it(scratch, data):
    scratch.write(dlt() | loading(data=data, above=RESOURCE.format("")))
    findings = scratch.expect(["error invalid-value: pipeline.run"], "--live")
    assert "`merge`" in wording(findings)


def test_a_file_format_is_checked_under_an_early_release(scratch):
    code = loading(data="rows()", above=RESOURCE.format("file_format='parquett'"))
    scratch.write(dlt() | code | {"requirements.txt": "dlt==1.0.0\n"})
    scratch.expect(["error invalid-value: @dlt.resource"], "--live")
