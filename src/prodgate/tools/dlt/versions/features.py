"""The one table of the ways in which dlt's releases behave differently.

Each row was found by running the last patch of every minor release. Fields that come and go are not
here, since they are generated.
"""

from enum import Enum, auto


class Feature(Enum):
    """A behaviour that older releases lack."""

    URL_WITHOUT_DATABASE = auto()  # a connection string need not name a database or a user
    MOTHERDUCK_VARIABLE = auto()  # `motherduck_token` in the environment logs in
    MOTHERDUCK_SHORT_STRING = auto()  # `md:NAME?motherduck_token=` is read, not only `md:///NAME`
    PIPELINES_SECTION = auto()  # `[pipelines.NAME]` and `[pipelines]` are read
    DATABRICKS_DEFAULT_WAREHOUSE = auto()  # `server_hostname` and `http_path` may be absent
    RESOURCE_DEFAULTS = auto()  # a resource's plain defaults are looked up, even without `spec`
    MOTHERDUCK_UPPER_CASE_VARIABLE = auto()  # `MOTHERDUCK_TOKEN` logs in too
    LOCAL_BUCKET_CREDENTIALS = auto()  # a local folder looks up `credentials`
    LOCAL_BUCKET_IGNORES_STRING = auto()  # it no longer stops at a string that it finds there
    NAMED_DESTINATIONS = auto()  # `destination.NAME.destination_type` is read
    WORKSPACES = auto()  # `.dlt/.workspace` makes dlt read profile files
    QUOTED_ANNOTATIONS = auto()  # an argument whose annotation is text is looked up
    SNOWFLAKE_WITHOUT_USER = auto()  # only a password needs a `username`
    ATHENA_MANAGED_RESULTS = auto()  # `query_result_bucket` may be absent
    SHORT_SOURCE_SECTION = auto()  # `sources.NAME` is searched after `sources.SECTION`
    PROFILE_VARIABLE = auto()  # `WORKSPACE__PROFILE` selects the profile
    MOTHERDUCK_DATABASE_CHECK = auto()  # a connection string of MotherDuck must name a database
    DICT_BESIDE_STRING = auto()  # a dictionary of credentials in code does not hide a string


# The first minor release of dlt 1 that has each feature.
SINCE = {
    Feature.URL_WITHOUT_DATABASE: 1,
    Feature.MOTHERDUCK_VARIABLE: 3,
    Feature.MOTHERDUCK_SHORT_STRING: 3,
    Feature.PIPELINES_SECTION: 6,
    Feature.DATABRICKS_DEFAULT_WAREHOUSE: 6,
    Feature.RESOURCE_DEFAULTS: 12,
    Feature.MOTHERDUCK_UPPER_CASE_VARIABLE: 12,
    Feature.LOCAL_BUCKET_CREDENTIALS: 12,
    Feature.LOCAL_BUCKET_IGNORES_STRING: 18,
    Feature.NAMED_DESTINATIONS: 18,
    Feature.WORKSPACES: 18,
    Feature.QUOTED_ANNOTATIONS: 19,
    Feature.SNOWFLAKE_WITHOUT_USER: 21,
    Feature.ATHENA_MANAGED_RESULTS: 22,
    Feature.SHORT_SOURCE_SECTION: 22,
    Feature.PROFILE_VARIABLE: 23,
    Feature.MOTHERDUCK_DATABASE_CHECK: 24,
    Feature.DICT_BESIDE_STRING: 30,
}
