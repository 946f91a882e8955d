"""The one table of the ways in which dlt's releases behave differently.

Each row was found by running the last patch of every minor release. Fields that come and go are not
here, since they are generated.
"""


class Feature:
    """Each behaviour that older releases lack, as the first minor release of dlt 1 that has it."""

    URL_WITHOUT_DATABASE = 1  # a connection string need not name a database or a user
    MOTHERDUCK_VARIABLE = 3  # `motherduck_token` in the environment logs in
    MOTHERDUCK_SHORT_STRING = 3  # `md:NAME?motherduck_token=` is read, not only `md:///NAME`
    PIPELINES_SECTION = 6  # `[pipelines.NAME]` and `[pipelines]` are read
    DATABRICKS_DEFAULT_WAREHOUSE = 6  # `server_hostname` and `http_path` may be absent
    RESOURCE_DEFAULTS = 12  # a resource's plain defaults are looked up, even without `spec`
    MOTHERDUCK_UPPER_CASE_VARIABLE = 12  # `MOTHERDUCK_TOKEN` logs in too
    LOCAL_BUCKET_CREDENTIALS = 12  # a local folder looks up `credentials`
    LOCAL_BUCKET_IGNORES_STRING = 18  # it no longer stops at a string that it finds there
    NAMED_DESTINATIONS = 18  # `destination.NAME.destination_type` is read
    WORKSPACES = 18  # `.dlt/.workspace` makes dlt read profile files
    QUOTED_ANNOTATIONS = 19  # an argument whose annotation is text is looked up
    SNOWFLAKE_WITHOUT_USER = 21  # only a password needs a `username`
    ATHENA_MANAGED_RESULTS = 22  # `query_result_bucket` may be absent
    SHORT_SOURCE_SECTION = 22  # `sources.NAME` is searched after `sources.SECTION`
    PROFILE_VARIABLE = 23  # `WORKSPACE__PROFILE` selects the profile
    MOTHERDUCK_DATABASE_CHECK = 24  # a connection string of MotherDuck must name a database
    DICT_BESIDE_STRING = 30  # a dictionary of credentials in code does not hide a string
