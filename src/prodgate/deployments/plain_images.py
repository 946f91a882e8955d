"""Recognises the public images that hold no package or variable that a pipeline depends on."""

import re

_REGISTRY = r"(?:[\w-]+[.:][\w.:-]+/)?"
_PUBLISHER = r"(?:(?:docker/)?library/|astral(?:-sh)?/)?"
_NAME = r"(?:python|ubuntu|debian|alpine|uv)(?:[:@]|$)"


def is_plain_image(reference: str) -> bool:
    return re.match(_REGISTRY + _PUBLISHER + _NAME, reference) is not None
