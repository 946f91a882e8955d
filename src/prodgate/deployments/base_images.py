"""What is known of the images that other people publish."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

_REGISTRY = r"(?:[\w-]+[.:][\w.:-]+/)?"
_PLAIN = r"(?:(?:docker/)?library/|astral(?:-sh)?/)?(?:python|ubuntu|debian|alpine|uv)"


class BaseImage(NamedTuple):
    """How a container of an image starts."""

    pattern: str  # of its name, without the registry and the tag
    directory: str = "/"
    home: str | None = None  # None if its user is not known
    entrypoint: str = ""
    variables: Mapping[str, str] = MappingProxyType({})
    packages: str = ""  # if they are known: those that it has, and that a pipeline may need
    on_build: tuple[str, ...] = ()  # its `ONBUILD` instructions


_AIRFLOW_PACKAGES = "apache-airflow pendulum psycopg2-binary pydantic requests sqlalchemy"
# Airflow's own image has the drivers of its usual providers too.
_PROVIDER_PACKAGES = (
    "adlfs boto3 gcsfs google-cloud-bigquery google-cloud-storage mysqlclient pandas paramiko "
    "pyarrow pyodbc snowflake-connector-python"
)
_KNOWN = (
    BaseImage(
        "apache/airflow",
        "/opt/airflow",
        "/home/airflow",
        "airflow",
        {"AIRFLOW_HOME": "/opt/airflow"},
        f"{_AIRFLOW_PACKAGES} {_PROVIDER_PACKAGES}",
    ),
    BaseImage(
        r"astrocrpublic\.azurecr\.io/runtime|astronomer/astro-runtime",
        "/usr/local/airflow",
        "/home/astro",
        variables={"AIRFLOW_HOME": "/usr/local/airflow"},
        packages=f"{_AIRFLOW_PACKAGES} {_PROVIDER_PACKAGES}",
        on_build=("COPY requirements.txt .", "RUN pip install -r requirements.txt", "COPY . ."),
    ),
    BaseImage("prefecthq/prefect", "/opt/prefect", "/root", packages="prefect pydantic sqlalchemy"),
    BaseImage(_PLAIN, home="/root"),
    BaseImage(r"dbt-labs/dbt-[\w-]+", "/usr/app/dbt", "/root", "dbt"),
    BaseImage(r"[\w./-]+/dbt-[\w-]+", entrypoint="dbt"),
)


def base_image(reference: str) -> BaseImage:
    for image in _KNOWN:
        if re.match(rf"{_REGISTRY}(?:{image.pattern})(?:[:@]|$)", reference):
            return image
    return BaseImage("")


def is_plain_image(reference: str) -> bool:
    """Whether an image holds no package or variable that a pipeline depends on."""
    return base_image(reference).pattern == _PLAIN
