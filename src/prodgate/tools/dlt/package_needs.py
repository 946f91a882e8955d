"""The packages that dlt's destinations, sources and helpers need."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from prodgate.model import Doubt, Facts, Node, Origin, Unknown
from prodgate.model.packages import PackageNeed
from prodgate.tools.dlt.facts import DestinationInUse, SourceInUse
from prodgate.tools.dlt.fields import BUCKET_SOURCES
from prodgate.tools.dlt.resolve.records import LoadRoute
from prodgate.tools.dlt.versions import DltRelease

# Each entry is one need. Any of the packages between its bars meets it.
_PSYCOPG2 = "psycopg2-binary|psycopg2|psycopg2cffi"
_OF_DESTINATION = {
    "athena": ["pyathena"],
    "bigquery": ["google-cloud-bigquery"],
    "clickhouse": ["clickhouse-connect", "clickhouse-driver"],
    "databricks": ["databricks-sql-connector"],
    "dremio": ["pyarrow"],
    "duckdb": ["duckdb"],
    "ducklake": ["duckdb"],
    "fabric": ["pyodbc"],
    "lance": ["pylance"],
    "lancedb": ["lancedb"],
    "motherduck": ["duckdb"],
    "mssql": ["pyodbc"],
    "postgres": [_PSYCOPG2],
    "qdrant": ["qdrant-client"],
    "redshift": [_PSYCOPG2],
    "snowflake": ["snowflake-connector-python"],
    "sqlalchemy": ["sqlalchemy"],
    "synapse": ["pyodbc"],
    "weaviate": ["weaviate-client"],
}
_OF_BUCKET_SCHEME = {
    "abfs": "adlfs",
    "abfss": "adlfs",
    "az": "adlfs",
    "gcs": "gcsfs",
    "gs": "gcsfs",
    "hf": "huggingface-hub",
    "s3": "s3fs",
    "sftp": "paramiko",
}
# If a bucket's address is a secret, these fields of its login suggest its scheme.
_SCHEME_OF_LOGIN = {
    "aws_access_key_id": "s3",
    "azure_storage_account_name": "az",
    "client_email": "gs",
    "sftp_username": "sftp",
}
# By SQLAlchemy's `drivername`. Without a `+` it has a default driver, which 2.1 changed.
_OF_DRIVER = {
    "mariadb+pymysql": "pymysql",
    "mssql": "pyodbc",
    "mssql+pymssql": "pymssql",
    "mssql+pyodbc": "pyodbc",
    "mysql": "mysqlclient",
    "mysql+mysqlconnector": "mysql-connector-python|mysql-connector",
    "mysql+mysqldb": "mysqlclient",
    "mysql+pymysql": "pymysql",
    "oracle": "oracledb|cx-oracle",
    "oracle+cx_oracle": "cx-oracle|oracledb",
    "oracle+oracledb": "oracledb",
    "postgresql": f"{_PSYCOPG2}|psycopg",
    "postgresql+pg8000": "pg8000",
    "postgresql+psycopg": "psycopg",
    "postgresql+psycopg2": _PSYCOPG2,
    "snowflake": "snowflake-sqlalchemy",
}
_OF_TABLE_BACKEND = {"connectorx": "connectorx", "pandas": "pandas", "pyarrow": "pyarrow"}
_OF_FUNCTION = {
    "dlt.sources.filesystem.read_csv": "pandas",
    "dlt.sources.filesystem.read_csv_duckdb": "duckdb",
    "dlt.sources.filesystem.read_parquet": "pyarrow",
}
_QUOTED_TEXT = r"""f?(["'])((?:(?!\1).)*+)\1"""
_SQL_SOURCES = ("sql_database", "sql_table")
# The extra to suggest for a package, where no extra is named after what needs it.
_USUAL_EXTRA = {
    "adlfs": "az",
    "gcsfs": "gs",
    "psycopg2-binary": "postgres",
    "pyarrow": "parquet",
    "sqlalchemy": "sql-database",
}


def package_needs(facts: Facts, names: Iterable[tuple[str, Origin]]) -> Iterator[PackageNeed]:
    """The needs of a resolved profile, and of the `names` in dlt that its code uses."""
    for destination in facts(DestinationInUse):
        if destination.needed:
            yield from _destination_needs(destination)
    for source in facts(SourceInUse):
        yield from _source_needs(source.built_in, source.origin, source.arguments)
    for route in facts(LoadRoute):
        if route.file_format.text == "parquet":
            yield _need("pyarrow", "file format", "parquet", route.file_format.origin)
    for name, origin in names:
        if name in _OF_FUNCTION:
            yield _need(_OF_FUNCTION[name], "function", name.rpartition(".")[2], origin)


def _destination_needs(destination: DestinationInUse) -> Iterator[PackageNeed]:
    kind = destination.kind.text
    for packages in _OF_DESTINATION.get(kind, ()):
        yield _need(packages, "destination", kind, destination.origin)
    if kind == "filesystem":
        yield from _bucket_needs(destination.settings)
    if kind == "sqlalchemy":
        yield from _driver_needs(destination.settings)


def _source_needs(
    name: str, origin: Origin, arguments: Mapping[str, Node]
) -> Iterator[PackageNeed]:
    """The needs of one call of a built-in source."""
    if name in BUCKET_SOURCES:
        yield from _bucket_needs(arguments)
    if name in _SQL_SOURCES:
        yield _need("sqlalchemy", "source", name, origin)
        yield from _driver_needs(arguments)
        backend = Node(arguments).at("backend")
        if backend.text in _OF_TABLE_BACKEND:
            yield _need(_OF_TABLE_BACKEND[backend.text], "backend", backend.text, backend.origin)


def with_extra(need: PackageNeed, release: DltRelease) -> PackageNeed:
    """The need, with the extra of this release that brings its package, if there is one."""
    package = need.packages[0]
    for extra in (need.name, _USUAL_EXTRA.get(package, "")):
        brought: Sequence[str] = release.dependencies().get(f"dlt[{extra}]", ())
        if package in brought:
            return need._replace(extra=extra)
    return need


def _bucket_needs(settings: Mapping[str, Node]) -> Iterator[PackageNeed]:
    url = Node(settings).at("bucket_url")
    scheme = _scheme(url)
    if scheme in _OF_BUCKET_SCHEME:
        yield _need(_OF_BUCKET_SCHEME[scheme], "bucket scheme", scheme, url.origin)
    elif url.unseen and not scheme:
        for key, node in Node(settings).at("credentials").table.items():
            if key in _SCHEME_OF_LOGIN and node.origin.source:
                scheme = _SCHEME_OF_LOGIN[key]
                need = _need(_OF_BUCKET_SCHEME[scheme], "bucket scheme", scheme, node.origin)
                why = "only this login suggests the kind of the bucket"
                yield need._replace(doubt=Doubt(Unknown.VARIABLES, node.origin, why))


def _driver_needs(settings: Mapping[str, Node]) -> Iterator[PackageNeed]:
    credentials = Node(settings).at("credentials")
    driver = credentials.get("drivername") or credentials
    name = _scheme(driver) or driver.text
    if name in _OF_DRIVER:
        yield _need(_OF_DRIVER[name], "database driver", name, driver.origin)


def _scheme(url: Node) -> str:
    """A URL that is built around a secret is unseen as a whole, yet its scheme is written out."""
    text, origin = url.text, url.origin
    if url.unseen and origin.source:
        text = origin.written
        quoted = re.fullmatch(_QUOTED_TEXT, text)
        if quoted:
            text = quoted[2]
    scheme, is_url, _ = text.partition("://")
    if not is_url:
        return ""
    return scheme


def _need(packages: str, kind: str, name: str, origin: Origin) -> PackageNeed:
    return PackageNeed(packages.split("|"), kind, name, origin)
