import pytest

WORKFLOW = """
    on: workflow_dispatch
    jobs:
      load:
        runs-on: ubuntu-latest
        env: {VARIABLES}
        steps:
          - uses: actions/checkout@v4
          - run: pip install -r requirements.txt
          - run: python load.py
"""
POSTGRES = "DESTINATION__POSTGRES__CREDENTIALS: '${{ secrets.WAREHOUSE }}'"
MYSQL = (
    "SOURCES__SQL_DATABASE__CREDENTIALS: 'mysql+pymysql://reader:${{ secrets.P }}@db.internal/shop'"
)
BUILT_URL = 'f"mysql+pymysql://reader:{input()}@db.internal/shop"'
GOOGLE = "DESTINATION__FILESYSTEM__CREDENTIALS: '${{ secrets.GOOGLE }}'"
SQL = "dlt[postgres,sql_database]"
SQL_DATABASE = "from dlt.sources.sql_database import sql_database"
FILES = "from dlt.sources.filesystem import filesystem, read_csv, read_parquet"


def job(requirements, destination="'postgres'", above="", run="[]", variables=""):
    script = f"import dlt\n{above}\ndlt.pipeline('orders', destination={destination}).run({run})\n"
    if destination == "'postgres'":
        variables = f"{POSTGRES}, {variables}"
    return {
        ".dlt/config.toml": "",
        ".github/workflows/daily.yml": WORKFLOW.replace("VARIABLES", variables),
        "load.py": script,
        "requirements.txt": requirements,
    }


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (job("dlt[duckdb]"), "dlt[postgres]"),
        (job("dlt[postgress]"), "dlt[postgres]"),
        (job("dlt==1.20.0\nbuild==1.2.2\nmdurl==0.1.2"), "dlt[postgres]"),
        (job("dlt\npoetry"), "dlt[postgres]"),
        (job(SQL, above=SQL_DATABASE, run="sql_database()", variables=MYSQL), "pymysql"),
        (job(SQL, above=SQL_DATABASE, run=f"sql_database({BUILT_URL})"), "pymysql"),
        (job("# nothing yet"), "dlt"),
        (job("dlt", "dlt.destinations.filesystem('gs://lake')", variables=GOOGLE), "dlt[gs]"),
        (job("dlt[postgres]", above=FILES, run="filesystem('s3://lake')"), "dlt[s3]"),
        (job("dlt[postgres]", above=FILES, run="filesystem('in') | read_csv()"), "pandas"),
        (
            job("dlt[postgres]", above=FILES, run="filesystem('in') | read_parquet()"),
            "dlt[parquet]",
        ),
        (job("dlt[postgres]", run="[], loader_file_format='parquet'"), "dlt[parquet]"),
        (job("dlt[postgres]", above="from dotenv import load_dotenv"), "python-dotenv"),
        (job("dlt[sqlalchemy]", "dlt.destinations.sqlalchemy('mysql://a@b/c')"), "mysqlclient"),
        (
            job(
                "dlt[postgres]\npymysql", above=SQL_DATABASE, run="sql_database()", variables=MYSQL
            ),
            "dlt[sql-database]",
        ),
        (
            job(
                "dlt[postgres,sql_database]\nPyMySQL",
                above=SQL_DATABASE,
                run="sql_database(backend='connectorx')",
                variables=MYSQL,
            ),
            "connectorx",
        ),
    ],
)
def test_a_package_that_the_job_lacks_is_an_error_until_the_advice_is_taken(scratch, files, advice):
    (finding,) = scratch.write(files).expect(["error missing-dependency: requirements.txt"])
    assert finding["help"] == f"add `{advice}` to requirements.txt"
    if advice == "dlt":
        advice = "dlt[postgres]"
    scratch.write({"requirements.txt": f"{files['requirements.txt']}\n{advice}\n"}).expect([])


@pytest.mark.parametrize(
    "files",
    [
        job("dlt\npsycopg2==2.9.10"),
        job("dlt[redshift]"),
        job(SQL, above=SQL_DATABASE, run=f"sql_database({BUILT_URL}.replace(input(), ''))"),
        job("dlt\ndbt-postgres"),
        job("dagster-dlt\npsycopg2"),
        job("dlt[postgres]\nstreamlit", above="import pandas, requests, pendulum"),
        job("dlt[postgres]", above="try:\n    import pandas\nexcept ImportError:\n    pass"),
        job("dlt[postgres]", above="def report():\n    import pandas"),
        job("dlt[postgres]\nacme-kit", above="import acme"),
        job("dlt[postgres]\nacme-kit", above="import toolbox"),
    ],
)
def test_a_package_that_is_there_or_not_needed_gets_no_finding(scratch, files):
    scratch.write(files).expect([])


@pytest.mark.parametrize(
    ("files", "says"),
    [
        (job("dlt\n./wheels/acme.whl"), "not certain"),
        (job("dlt\nacme-kit"), "`acme-kit` may bring it"),
        (job("dlt[postgres]", above="import toolbox"), "no installed package is known to provide"),
    ],
)
def test_a_package_that_may_be_there_gets_a_warning(scratch, files, says):
    (finding,) = scratch.write(files).expect(["warning missing-dependency: dlt"])
    assert says in str(finding)


def test_without_a_run_a_package_that_the_list_lacks_is_a_warning(scratch):
    files = job("dlt", "'duckdb'")
    del files[".github/workflows/daily.yml"]
    scratch.write(files).expect(["warning missing-dependency: dlt"])
    scratch.expect([], "--live")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("dlt==1.12.3\n", "dlt[postgres]==1.12.3\n"),
        ("DLT [s3] >=1.5  # loader\r\n", "DLT [postgres,s3] >=1.5  # loader\r\n"),
        ("dlt", "dlt[postgres]"),
        ("dagster-dlt\n", "dagster-dlt\ndlt[postgres]\n"),
    ],
)
def test_the_fix_puts_the_extra_on_the_line_of_dlt(scratch, before, after):
    scratch.write(job("") | {"requirements.txt": before.encode()})
    scratch.run("validate", "--fix", "--unsafe-fixes")
    assert (scratch.root / "requirements.txt").read_bytes() == after.encode()


def test_a_group_that_is_not_installed_is_named(scratch):
    files = job("")
    workflow = ".github/workflows/daily.yml"
    files[workflow] = files[workflow].replace("-r requirements.txt", ".")
    files["pyproject.toml"] = """
        [project]
        name = "orders"
        dependencies = ["dlt"]
        optional-dependencies.warehouse = ["psycopg2-binary"]
    """
    (finding,) = scratch.write(files).expect(['error missing-dependency: dependencies = ["dlt"]'])
    assert "`warehouse`" in finding["help"]


@pytest.mark.parametrize(
    ("pin", "advice"), [("dlt==0.4.2", "upgrade dlt"), ("dlt>=9", "upgrade prodgate")]
)
def test_a_version_that_prodgate_does_not_know_is_not_checked(scratch, pin, advice):
    (finding,) = scratch.write(job(pin)).expect([f"warning not-checked: {pin}"])
    assert finding["help"].startswith(advice)
