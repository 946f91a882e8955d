from tests.tools.dlt.cases import MISSING, RESOLVES, URL, Case, each, loading

STORE = """\
import dlt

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
"""
NO_REGION = ["error missing-value store.py:4"]
SQL = "from dlt.sources.sql_database import sql_database, sql_table"
FILES = "from dlt.sources.filesystem import filesystem"
SOURCE = "@dlt.source{}\ndef shop(region=dlt.config.value): return []"
OAUTH = """
    from dlt.sources.credentials import OAuth2Credentials
    @dlt.source
    def shop(credentials: OAuth2Credentials = dlt.secrets.value): return []
    """


def using(data, variable=None, found=(), above="", dlt=RESOLVES):
    """A run of something in store.py, with the region in one variable."""
    code = loading(data=data, above=f"from store import *\n{above}")
    return Case(
        found, code, env={variable: "eu"} if variable else {}, files={"store.py": STORE}, dlt=dlt
    )


CASES = {
    "a resource that is not called": using("rows", None, NO_REGION, dlt=MISSING),
    "a resource under its module": using("[rows]", "SOURCES__STORE__REGION"),
    "a resource under its name": using("rows()", "SOURCES__ROWS__REGION"),
    "a resource under a new name": using("rows.with_name('items')", "SOURCES__ITEMS__REGION"),
    "a resource through its modifiers": using("rows.add_limit(1)", None, NO_REGION, dlt=MISSING),
    "a resource given its argument": using("rows('eu')"),
    "a resource bound beforehand": using("rows", above="rows.bind(region='eu')"),
    "a resource handed to other code": using(
        "[r('eu') for r in [rows]]", None, ["warning not-checked store.py:4"]
    ),
    "a function wrapped by a call": Case(
        ["error missing-value load.py:2"],
        loading(
            data="dlt.resource(raw, name='r')", above="def raw(region=dlt.config.value): yield {}"
        ),
        says="`SOURCES__LOAD__REGION`",
        dlt=MISSING,
    ),
    "dlt's OAuth class needs its fields": Case(
        ["error missing-value secrets.toml:1"],
        loading(data="shop()", above=OAUTH),
        "[sources.load.credentials]\nclient_id = 'etl'",
        says="`client_secret`",
        dlt=MISSING,
    ),
    "a resource's other methods": using("[]", above="rows.compute_table_schema()"),
    "a resource in a source takes the source's section": using("shop()", "SOURCES__FRONT__REGION"),
    "and not its module's": using(
        "shop()",
        "SOURCES__STORE__REGION",
        [*NO_REGION, "warning ignored-setting load.py:3"],
        dlt=MISSING,
    ),
    "and follows a clone": using("shop.clone(section='back')()", "SOURCES__BACK__REGION"),
    "a transformer's first argument is its data": using(
        "rows('eu') | details", None, ["error missing-value store.py:8"], dlt=MISSING
    ),
    "a clone in a variable": using(
        "people()", "SOURCES__HR__REGION", above="people = crm.clone(section='hr')"
    ),
    "a source called after the pipeline takes its prefix": using("crm()", "ORDERS__REGION"),
    "a source called before does not": using(
        "data",
        "ORDERS__REGION",
        ["error missing-value store.py:19", "warning ignored-setting load.py:4"],
        "data = crm()",
        MISSING,
    ),
    "a resource called before does": using("data", "ORDERS__REGION", above="data = rows()"),
    "None for a required argument": using(
        "crm(region=None)", "REGION", ["error missing-value load.py:4"], dlt=MISSING
    ),
    "the marker for an argument": using("crm(region=dlt.config.value)", "REGION"),
    "`**arguments` may pass anything": using("crm(**dict(region='eu'))"),
    "a package's section is its folder": Case(
        code=loading(data="crm()", above="from people import crm"),
        config="[sources.people]\nregion = 'eu'",
        files={"people/__init__.py": STORE},
    ),
    "a source that several projects share": Case(
        ["error missing-value store.py:19"],
        None,
        config=None,
        files={
            "store.py": STORE,
            "a/.dlt/config.toml": "",
            "a/load.py": "from store import crm, dlt\n" + loading(data="crm()"),
        },
    ),
    "the `schema` section is no placeholder for the argument of that name": Case(
        code=loading(data="sql_database()", above=SQL),
        config="[schema]\nnaming = 'direct'",
        env={"CREDENTIALS": URL},
    ),
    "`__source_name__` replaces the module's name": Case(
        code=loading(data="shop()", above="__source_name__ = 'front'\n" + SOURCE.format("")),
        config="[sources.front]\nregion = 'eu'",
        shows={"sources.front.region": "eu"},
    ),
    "a computed section demands nothing": Case(
        code=loading(data="shop()", above=SOURCE.format("(section=name())"))
    ),
    "nor does a `spec`": Case(code=loading(data="shop()", above=SOURCE.format("(spec=Settings)"))),
    "an old dlt has no short section": Case(
        ["error missing-value load.py:3", "warning ignored-setting config.toml:1"],
        loading(data="shop()", above=SOURCE.format("")),
        config="[sources.shop]\nregion = 'eu'",
        files={"requirements.txt": "dlt==1.20.0"},
    ),
    "sql_database needs a login": Case(
        ["error missing-value load.py:4"],
        loading(data="sql_database()", above=SQL),
        says="`SOURCES__SQL_DATABASE__CREDENTIALS`",
    ),
    "sql_table is named after its table": Case(
        code=loading(data="sql_table(table='chat')", above=SQL),
        env={"SOURCES__SQL_DATABASE__CHAT__CREDENTIALS": URL},
    ),
    "sql_table takes the section of the resource that calls it": Case(
        code=loading(
            data="chat",
            above=f"{SQL}\n@dlt.resource(section='crm')\ndef chat(): yield from sql_table()",
        ),
        env={"SOURCES__CRM__CREDENTIALS": URL},
    ),
    "filesystem needs a bucket": Case(
        ["error missing-value load.py:4"], loading(data="filesystem()", above=FILES), dlt=MISSING
    ),
    "a built-in source's placeholder": Case(
        ["error placeholder-value config.toml:2"],
        loading(data="filesystem('in')", above=FILES),
        config="[sources.filesystem]\nfile_glob = '<configure me>'",
    ),
    "without code, every source's values are judged": Case(
        ["error placeholder-value secrets.toml:2"],
        None,
        "[sources.shop]\napi_key = '<configure me>'\nregion = '<configure me>'",
        env={"SOURCES__SHOP__REGION": "eu"},
    ),
}


@each(CASES)
def test_a_source_is_looked_up_under_the_section_that_dlt_gives_it(case, scratch):
    case.check(scratch)
