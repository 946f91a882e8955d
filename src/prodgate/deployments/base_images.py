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


_KNOWN = (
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
