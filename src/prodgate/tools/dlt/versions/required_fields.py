"""The fields that each destination cannot do without."""

from typing import NamedTuple

from prodgate.tools.dlt.versions.features import Feature


class RequiredFields(NamedTuple):
    """The fields of a destination that no machine identity can replace."""

    credentials: tuple[str, ...] = ()
    string: str = ""  # the form of the one string that the credentials may be instead
    one_of: tuple[tuple[str, ...], ...] = ()  # ways to log in, of which one must be whole
    settings: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # any of these replaces `one_of`
    with_oauth: tuple[str, ...] = ()  # what a container supplies if `authenticator` is `oauth`


SOURCE_LOGIN = "connection string"  # stands for an argument of a source in the tables below
NO_STRING = "refused"  # the form of credentials for which dlt refuses any string
CONNECTION_STRING = RequiredFields(("drivername",), "url")
_LOGIN_FIELDS = ("host", "database", "username", "password")
_LOGIN = RequiredFields(_LOGIN_FIELDS, "url")
_BY_DESTINATION = {
    "bigquery": RequiredFields(string="json"),
    "clickhouse": RequiredFields(("host",), "url"),
    "databricks": RequiredFields(("catalog",)),
    "dremio": RequiredFields(_LOGIN_FIELDS, "url", settings=("staging_data_source",)),
    "duckdb": RequiredFields(string="path"),
    "fabric": RequiredFields(("host", "database")),
    "filesystem": RequiredFields(settings=("bucket_url",)),
    "motherduck": RequiredFields(
        string="motherduck",
        one_of=(("password",),),
        variables=("MOTHERDUCK_TOKEN", "motherduck_token"),
    ),
    "mssql": _LOGIN,
    "postgres": _LOGIN,
    "redshift": _LOGIN,
    "snowflake": RequiredFields(
        ("host", "database"),
        "url",
        (("username", "password"), ("private_key",), ("private_key_path",), ("authenticator",)),
        with_oauth=("host",),
    ),
    "sqlalchemy": CONNECTION_STRING,
    SOURCE_LOGIN: CONNECTION_STRING,
    "synapse": _LOGIN,
}
# What a destination required before a feature came, the oldest first.
_BEFORE = {
    "athena": {Feature.ATHENA_MANAGED_RESULTS: RequiredFields(settings=("query_result_bucket",))},
    "databricks": {
        Feature.DATABRICKS_DEFAULT_WAREHOUSE: RequiredFields(
            ("catalog", "server_hostname", "http_path")
        )
    },
    "filesystem": {
        Feature.LOCAL_BUCKET_CREDENTIALS: _BY_DESTINATION["filesystem"],
        Feature.LOCAL_BUCKET_IGNORES_STRING: RequiredFields(
            string=NO_STRING, settings=("bucket_url",)
        ),
    },
    "motherduck": {
        Feature.MOTHERDUCK_VARIABLE: RequiredFields(string="motherduck", one_of=(("password",),)),
        Feature.MOTHERDUCK_UPPER_CASE_VARIABLE: RequiredFields(
            string="motherduck", one_of=(("password",),), variables=("motherduck_token",)
        ),
    },
    "snowflake": {
        Feature.SNOWFLAKE_WITHOUT_USER: RequiredFields(
            ("host", "database", "username"),
            "url",
            (("password",), ("private_key",), ("private_key_path",), ("authenticator",)),
        )
    },
    "sqlalchemy": {Feature.URL_WITHOUT_DATABASE: RequiredFields(("drivername", "database"), "url")},
    SOURCE_LOGIN: {
        Feature.URL_WITHOUT_DATABASE: RequiredFields(("drivername", "database", "username"), "url")
    },
}
_AZURE_SCHEMES = ("az", "abfs", "abfss", "adl", "azure")
_AZURE_BUCKET = RequiredFields(("azure_storage_account_name",), settings=("bucket_url",))
_GOOGLE_SCHEMES = ("gs", "gcs", "gdrive")
_GOOGLE_BUCKET = RequiredFields(string="json", settings=("bucket_url",))


def required_fields(destination: str, bucket_url: str, minor: int) -> RequiredFields:
    scheme, is_url, _ = bucket_url.partition("://")
    if is_url and scheme in _AZURE_SCHEMES:
        return _AZURE_BUCKET
    if is_url and scheme in _GOOGLE_SCHEMES:
        return _GOOGLE_BUCKET
    if is_url and scheme != "file":
        return _BY_DESTINATION.get(destination, RequiredFields())
    for since, required in _BEFORE.get(destination, {}).items():
        if minor < since:
            return required
    return _BY_DESTINATION.get(destination, RequiredFields())
