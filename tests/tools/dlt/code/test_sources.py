import pytest

from tests.projects import dlt, within
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import MISSING, URL, loading, script, shown, wording

STORE = """\
import dlt
from dlt.common.configuration import with_config

@dlt.resource
def rows(region: str = dlt.config.value):
    yield {"id": 1}

@dlt.transformer
def details(row, region: str = dlt.config.value):
    yield row

def all_rows():
    return [rows()]

@dlt.source(section="front")
def shop():
    return all_rows()

@dlt.source
def crm(region: str = dlt.config.value):
    return dlt.resource([], name="people")

@with_config(sections=("api", "client"))
def connect(region: str = dlt.config.value):
    return [{"id": 1}]
"""
SQL = "from dlt.sources.sql_database import sql_database, sql_table"
FILES = "from dlt.sources.filesystem import filesystem"
SOURCE = "@dlt.source{}\ndef shop(region=dlt.config.value): return []"


def using(data, above=""):
    """A project that runs something of store.py."""
    return dlt() | {"store.py": STORE} | loading(data=data, above=f"from store import *\n{above}")


@pytest.mark.parametrize(
    ("data", "above", "variable"),
    [
        ("rows", "", "SOURCES__STORE__REGION"),
        ("[rows]", "", "SOURCES__STORE__REGION"),
        ("rows()", "", "SOURCES__ROWS__REGION"),
        ("rows.with_name('items')", "", "SOURCES__ITEMS__REGION"),
        ("rows.add_limit(1)", "", "REGION"),
        ("rows('eu') | details", "", "SOURCES__DETAILS__REGION"),
        ("shop()", "", "SOURCES__FRONT__REGION"),
        ("shop", "", "SOURCES__FRONT__REGION"),
        ("shop.clone(section='back')()", "", "SOURCES__BACK__REGION"),
        ("people()", "people = crm.clone(section='hr')", "SOURCES__HR__REGION"),
        ("crm(region=dlt.config.value)", "", "REGION"),
        ("crm()", "", "ORDERS__REGION"),
        ("data", "data = rows().add_limit(1)", "ORDERS__REGION"),
        ("connect()", "", "API__CLIENT__REGION"),
        ("dlt.resource(raw, name='r')", "def raw(region=dlt.config.value): yield {}", "REGION"),
    ],
)
def test_an_argument_is_looked_up_under_the_section_that_dlt_gives_it(
    scratch, data, above, variable
):
    scratch.write(using(data, above)).expect(["error missing-value: region"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING
    scratch.expect([], "--live", env={variable: "eu"})
    assert run_with_dlt(scratch, "load.py", {variable: "eu"}).failure is None


@pytest.mark.parametrize(
    ("data", "above", "variable"),
    [("shop()", "", "SOURCES__STORE__REGION"), ("data", "data = crm()", "ORDERS__REGION")],
)
def test_an_argument_is_not_found_under_another_section(scratch, data, above, variable):
    scratch.write(using(data, above))
    expected = ["error missing-value: region", "warning ignored-setting: load.py"]
    scratch.expect(expected, "--live", env={variable: "eu"})
    assert run_with_dlt(scratch, "load.py", {variable: "eu"}).failure == MISSING


@pytest.mark.parametrize(
    ("data", "above"),
    [
        ("rows('eu')", ""),
        ("rows", "rows.bind(region='eu')"),
        ("[one('eu') for one in [rows]]", ""),
        ("crm(**dict(region='eu'))", ""),
        ("[]", "print(rows.name, rows.compute_table_schema())"),
    ],
)
def test_an_argument_that_code_passes_is_not_looked_up(scratch, data, above):
    scratch.write(using(data, above)).expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_none_for_a_required_argument_is_missing(scratch):
    scratch.write(using("crm(region=None)"))
    scratch.expect(["error missing-value: region=None"], "--live", env={"REGION": "eu"})
    assert run_with_dlt(scratch, "load.py", {"REGION": "eu"}).failure == MISSING


def test_a_resource_that_is_handed_to_unknown_code_may_get_its_argument_there(scratch):
    scratch.write(using("wrap(rows)")).expect(["warning not-checked: def rows"], "--live")
    scratch.write(using("[wrap(rows), rows]")).expect(["error missing-value: def rows"], "--live")


def test_the_body_of_a_resource_that_is_not_selected_does_not_run(scratch):
    source = """
        @dlt.resource
        def one(): yield {"id": 1}
        @dlt.resource
        def two(): yield dlt.secrets["token"]
        @dlt.source
        def both(): return one, two
    """
    scratch.write(dlt() | loading(data="both().with_resources('one')", above=source))
    scratch.expect([], "--live")
    scratch.write(loading(data="both()", above=source)).expect(
        ["error missing-value: token"], "--live"
    )


def test_the_oauth_class_of_dlt_needs_its_fields(scratch):
    source = """
        from dlt.sources.credentials import OAuth2Credentials
        @dlt.source
        def shop(credentials: OAuth2Credentials = dlt.secrets.value): return []
    """
    scratch.write(dlt(secrets="[sources.load.credentials]\nclient_id = 'etl'"))
    scratch.write(loading(data="shop()", above=source))
    assert "`client_secret`" in wording(
        scratch.expect(["error missing-value: secrets.toml"], "--live")
    )
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_the_section_of_a_package_is_its_folder(scratch):
    scratch.write(dlt("[sources.people]\nregion = 'eu'") | {"people/__init__.py": STORE})
    scratch.write(loading(data="crm()", above="from people import crm")).expect([], "--live")


def test_a_source_outside_the_project_is_read(scratch):
    files = dlt() | loading(data="crm()", above="from store import crm")
    scratch.write(within("a", files) | {"store.py": STORE})
    scratch.expect(["error missing-value: def crm"], "--live")


def test_source_name_replaces_the_name_of_the_module(scratch):
    above = "__source_name__ = 'front'\n" + SOURCE.format("")
    scratch.write(dlt("[sources.front]\nregion = 'eu'") | loading(data="shop()", above=above))
    assert shown(scratch.values(), "sources.front.region") == "eu"


@pytest.mark.parametrize(
    ("data", "above"),
    [
        ("shop()", SOURCE.format("(section=name())")),
        ("tickets()", "from desk_source import tickets"),
        (
            "read()",
            "from store import *\n@with_config(sections=pick)\ndef read(a=dlt.config.value): 0",
        ),
    ],
)
def test_settings_that_cannot_be_followed_are_reported(scratch, data, above):
    scratch.write(dlt() | {"store.py": STORE} | loading(data=data, above=above))
    scratch.expect([f"warning not-checked: {data}"], "--live")


def test_an_old_dlt_leaves_the_plain_defaults_of_a_resource_alone(scratch):
    resource = "@dlt.resource\ndef rows(limit: int = 1): yield {}"
    scratch.write(dlt("limit = 'all'") | loading(data="rows", above=resource))
    scratch.expect(["error invalid-value: limit = 'all'"], "--live")
    scratch.write({"requirements.txt": "dlt[duckdb]==1.5.0"}).expect([], "--live")


@pytest.mark.parametrize(
    ("data", "above", "variable"),
    [
        ("sql_database()", SQL, "SOURCES__SQL_DATABASE__CREDENTIALS"),
        ("sql_table(table='chat')", SQL, "SOURCES__SQL_DATABASE__CHAT__CREDENTIALS"),
        (
            "chat",
            f"{SQL}\n@dlt.resource(section='crm')\ndef chat(): yield from sql_table(table='a')",
            "SOURCES__CRM__CREDENTIALS",
        ),
    ],
)
def test_a_database_source_needs_its_login(scratch, data, above, variable):
    scratch.write(dlt() | loading(data=data, above=above))
    scratch.expect(["error missing-value: sql_"], "--live")
    scratch.expect([], "--live", env={variable: URL})


def test_filesystem_needs_a_bucket(scratch):
    scratch.write(dlt() | loading(data="filesystem()", above=FILES))
    scratch.expect(["error missing-value: filesystem()"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_every_source_of_many_is_checked(scratch):
    source = "@dlt.source\ndef s{0}(key{0}=dlt.config.value): return []\npipeline.run(s{0}())\n"
    sources = "".join(source.format(number) for number in range(200))
    scratch.write(dlt() | script("pipeline = dlt.pipeline('a', destination='duckdb')\n" + sources))
    assert len(scratch.findings("--live")) == 200
