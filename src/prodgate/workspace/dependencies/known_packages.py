"""What is known of widely used packages: the modules that they provide, and what they bring.

A package is reported as certainly missing only if it is in `_DEPENDENCIES`. So each entry there
must name every other entry that any of its recent releases depends on, apart from those whose
modules are in `_EVERYWHERE`. Naming too many is harmless.
"""

from collections.abc import Sequence
from functools import cache

# Modules that so many packages bring that their absence cannot be known.
_EVERYWHERE = """
    annotated_types anyio asn1crypto attr attrs babel cachetools certifi cffi chardet
    charset_normalizer click colorama coverage cryptography dateutil decorator et_xmlfile filelock
    fsspec git gitdb google_auth_httplib2 greenlet grpc httplib2 idna importlib_metadata
    importlib_resources isodate isort jinja2 jmespath jsonschema jwt markupsafe more_itertools
    msgpack oauthlib OpenSSL packaging pip pkg_resources platformdirs pluggy ply psutil pycparser
    pygments pyparsing pytest pytz regex requests requests_oauthlib rich ruamel semver setuptools
    six smmap soupsieve sqlparse tabulate tenacity toml tomli tomlkit tqdm typing_extensions tzdata
    tzlocal urllib3 websocket websockets wheel wrapt yaml
"""
# Packages that bring none of the others on this page.
_WITHOUT_DEPENDENCIES = """
    aiofiles aiohttp annotated-types anyio argcomplete arrow asn1crypto astunparse asyncpg attrs
    babel backoff beautifulsoup4 black cachetools certifi cffi chardet charset-normalizer click
    clickhouse-driver colorama colorlog confluent-kafka coverage cron-descriptor croniter
    cryptography cx-oracle decorator duckdb elasticsearch enlighten et-xmlfile faker feedparser
    filelock flake8 fsspec gitdb gitpython giturlparse google-auth greenlet grpcio hexbytes html5lib
    httpx humanize idna importlib-metadata isodate isort jinja2 jmespath jsonpath-ng jsonschema
    kafka-python loguru lxml makefun markdown markupsafe mypy mysql-connector-python mysqlclient
    numpy oauthlib openpyxl oracledb orjson packaging paramiko pathvalidate pendulum pg8000 pillow
    pip pipdeptree platformdirs playwright pluggy ply polars praw pre-commit protobuf psutil psycopg
    psycopg-binary psycopg2 psycopg2-binary pycparser pydantic pydantic-core pygithub pygments pyjwt
    pylint pymongo pymssql pymysql pyodbc pyopenssl pyparsing pypdf pytest pytest-cov pytest-mock
    python-dateutil python-decouple python-dotenv pytz pyyaml ratelimit redis regex requests
    requests-cache requests-oauthlib requirements-parser retrying rich rich-argparse ruff schedule
    selenium semver sentry-sdk setuptools simplejson six slack-sdk smmap soupsieve sqlalchemy
    sqlfluff sqlglot structlog tabulate tenacity toml tomli tomlkit tqdm tweepy typer types-requests
    types-setuptools typing-extensions tzdata tzlocal unidecode urllib3 uv uvicorn wheel xlrd
    xlsxwriter xmltodict
"""
# Helpers of other packages, which frozen lists are full of. They too bring none of the others here,
# but it is not known which packages bring them.
_HELPERS = """
    agate aiohappyeyeballs aioitertools aiosignal annotated-doc ansicon antlr4-python3-runtime
    appnope asttokens async-timeout atpublic azure-core azure-datalake-store beartype blessed
    blinker build cfgv click-aliases coloredlogs comm daff debugpy deepdiff defusedxml deprecated
    diff-cover distlib distro dnspython docstring-parser docutils email-validator exceptiongroup
    executing frozenlist github3-py google-crc32c google-resumable-media googleapis-common-protos
    graphene graphql-core graphql-relay griffelib grpc-google-iam-v1 grpcio-health-checking
    grpcio-status h11 httpcore httplib2 httptools httpx-sse humanfriendly identify
    importlib-resources iniconfig ipykernel ipython ipython-pygments-lexers itsdangerous
    jaraco-classes jaraco-collections jaraco-context jaraco-functools jedi jeepney
    jinja2-simple-tags jinxed jiter jsonpointer jsonschema-specifications jupyter-client
    jupyter-core keyring leather librt loro lz4 mako markdown-it-py mashumaro matplotlib-inline
    mdurl mmh3 more-itertools msal msal-extensions msgpack msgspec multidict mypy-extensions
    narwhals nest-asyncio networkx nodeenv opentelemetry-api ordered-set orderly-set oscrypto
    parsedatetime parso parsy pathlib-abc pathspec pexpect pip-tools prefixed prometheus-client
    prompt-toolkit propcache proto-plus ptyprocess pure-eval pyasn1 pyasn1-modules pycryptodome
    pycryptodomex pyproject-hooks pyreadline3 pytest-asyncio python-discovery python-json-logger
    python-multipart python-slugify pytimeparse pywin32 pywin32-ctypes pyzmq questionary rapidfuzz
    referencing requests-toolbelt rfc3339-validator rich-rst rpds-py rsa ruamel-yaml
    ruamel-yaml-clib secretstorage shellingham sniffio sortedcontainers sqlparse stack-data
    starlette strictyaml tblib termcolor text-unidecode time-machine toolz toposort tornado
    traitlets typing-inspection universal-pathlib uritemplate uvloop validators virtualenv watchdog
    watchfiles wcwidth websocket-client websockets win-precise-time wrapt yarl yaspin zipp zstandard
"""
_GOOGLE_CLIENT = "google-api-core google-auth google-cloud-core grpcio protobuf"
_DEPENDENCIES = dict.fromkeys(_WITHOUT_DEPENDENCIES.split(), "") | {
    "adlfs": "aiohttp azure-identity azure-storage-blob",
    "aiobotocore": "aiohttp botocore",
    "alembic": "sqlalchemy",
    "azure-identity": "",
    "azure-storage-blob": "",
    "boto3": "botocore",
    "botocore": "",
    "bs4": "beautifulsoup4",
    "clickhouse-connect": "",
    "connectorx": "",
    "databricks-sdk": "google-auth protobuf",
    "databricks-sql-connector": "alembic numpy openpyxl pandas pyarrow sqlalchemy",
    "db-dtypes": "numpy pandas pyarrow",
    "dagster": "alembic croniter grpcio protobuf pydantic python-dotenv sqlalchemy structlog",
    "dbt-bigquery": "dbt-core google-cloud-bigquery google-cloud-storage numpy pandas pandas-gbq",
    "dbt-core": "protobuf pydantic python-dotenv",
    "dbt-duckdb": "dbt-core duckdb",
    "dbt-postgres": "dbt-core psycopg2-binary",
    "dbt-redshift": "beautifulsoup4 boto3 dbt-postgres lxml",
    "dbt-snowflake": "dbt-core snowflake-connector-python",
    "deltalake": "pyarrow",
    "dotenv": "python-dotenv",
    "fastapi": "httpx orjson pydantic python-dotenv typer uvicorn",
    "fastparquet": "numpy pandas",
    "flask": "",
    "gcsfs": "aiohttp google-auth google-auth-oauthlib google-cloud-storage",
    "geopandas": "numpy pandas shapely",
    "google-api-core": "google-auth grpcio protobuf",
    "google-api-python-client": "google-api-core google-auth",
    "google-auth-httplib2": "google-auth",
    "google-auth-oauthlib": "google-auth",
    "google-cloud-bigquery": _GOOGLE_CLIENT,
    "google-cloud-bigquery-storage": _GOOGLE_CLIENT,
    "google-cloud-core": "google-api-core google-auth",
    "google-cloud-secret-manager": _GOOGLE_CLIENT,
    "google-cloud-storage": _GOOGLE_CLIENT,
    "gspread": "google-auth google-auth-oauthlib",
    "hatch": "httpx",
    "huggingface-hub": "httpx typer",
    "ibis-framework": "numpy pandas pyarrow sqlglot",
    "lancedb": "aiohttp numpy pyarrow pydantic pylance semver",
    "matplotlib": "numpy pillow",
    "openai": "aiohttp httpx pydantic",
    "pandas": "numpy",
    "pandas-gbq": "db-dtypes google-auth-oauthlib google-cloud-bigquery "
    "google-cloud-bigquery-storage pandas pyarrow",
    "pdm": "httpx python-dotenv",
    "pipenv": "",
    "pipx": "argcomplete",
    "plotly": "",
    "poetry": "",
    "poetry-plugin-export": "poetry",
    "psycopg[binary]": "psycopg-binary",
    "pyarrow": "numpy",
    "pyathena": "boto3 botocore",
    "pydantic-settings": "pydantic python-dotenv",
    "pyiceberg": "pydantic",
    "pylance": "numpy pyarrow pydantic",
    "qdrant-client": "grpcio httpx numpy protobuf pydantic",
    "qdrant-client[fastembed]": "huggingface-hub loguru pillow",
    "s3fs": "aiobotocore aiohttp",
    "scikit-learn": "numpy scipy",
    "scipy": "numpy",
    "seaborn": "matplotlib numpy pandas scipy",
    "shapely": "numpy",
    "snowflake-connector-python": "boto3 botocore",
    "snowflake-connector-python[pandas]": "pandas pyarrow",
    "snowflake-sqlalchemy": "snowflake-connector-python sqlalchemy",
    "sqlmodel": "pydantic sqlalchemy",
    "streamlit": "numpy pandas pillow protobuf pyarrow uvicorn",
    "stripe": "",
    "weaviate-client": "grpcio httpx protobuf pydantic",
    "yfinance": "beautifulsoup4 html5lib lxml numpy pandas protobuf",
}
# The packages that provide a module, if they are not just the one of the same name.
_PROVIDERS = {
    "azure.identity": "azure-identity",
    "azure.storage.blob": "azure-storage-blob",
    "bs4": "beautifulsoup4",
    "databricks.sdk": "databricks-sdk",
    "databricks.sql": "databricks-sql-connector",
    "decouple": "python-decouple",
    "dotenv": "python-dotenv django-dotenv",
    "github": "pygithub",
    "google.auth": "google-auth",
    "google.cloud.bigquery": "google-cloud-bigquery",
    "google.cloud.secretmanager": "google-cloud-secret-manager",
    "google.cloud.storage": "google-cloud-storage",
    "google.oauth2": "google-auth",
    "googleapiclient": "google-api-python-client",
    "ibis": "ibis-framework",
    "kafka": "kafka-python kafka-python-ng",
    "lance": "pylance",
    "mysql.connector": "mysql-connector-python mysql-connector",
    "MySQLdb": "mysqlclient",
    "PIL": "pillow",
    "polars": "polars polars-lts-cpu polars-u64-idx",
    "psycopg2": "psycopg2-binary psycopg2",
    "pydantic_core": "pydantic",
    "bson": "pymongo bson",
    "sklearn": "scikit-learn",
    "slack": "slack-sdk slackclient",
    "snowflake.connector": "snowflake-connector-python",
    "weaviate": "weaviate-client",
}


def dependencies_of(package: str) -> Sequence[str] | None:
    """The known packages that a `name` or a `name[extra]` brings. None if that is not known."""
    if package in _DEPENDENCIES:
        return _DEPENDENCIES[package].split()
    if package in _words(_HELPERS):
        return []
    return None


def providers_of(module: str) -> Sequence[str]:
    """The packages of which any one provides a module. Empty if they are not known."""
    parts = module.split(".")
    for length in range(len(parts), 0, -1):
        name = ".".join(parts[:length])
        if name in _PROVIDERS:
            return _PROVIDERS[name].split()
    package = parts[0].replace("_", "-").lower()
    if package in _DEPENDENCIES:
        return [package]
    return []


def is_everywhere(module: str) -> bool:
    return module in _words(_EVERYWHERE)


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())
