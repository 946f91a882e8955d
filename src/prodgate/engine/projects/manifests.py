"""Reads the rendered Kubernetes manifests that the user supplies."""

import os
import sys

from prodgate.documents import MAX_SEARCHED_BYTES, Format, parse, read_limited
from prodgate.model import CannotCheck, Unreadable

Manifests = str | os.PathLike[str] | bytes  # a file, `-` for standard input, or the content


def content_of(given: Manifests) -> bytes:
    if isinstance(given, bytes):
        return given
    if os.fspath(given) == "-":
        return sys.stdin.buffer.read(MAX_SEARCHED_BYTES + 1)
    try:
        return read_limited(os.fspath(given))
    except OSError as error:
        raise CannotCheck(f"cannot open {os.fspath(given)}: {error.strerror}") from None


def text_of(given: Manifests) -> str:
    """Raises `CannotCheck` unless it holds Kubernetes objects."""
    document = parse("", content_of(given), Format.YAML_STREAM)
    help = "help: see that the command which renders them succeeds"
    for fault in document.faults:
        if isinstance(fault, Unreadable):
            line = fault.origin.line
            raise CannotCheck(f"cannot read line {line} of the manifests: {fault.reason}\n{help}")
    if not any(root.get("kind") for root in document.roots):
        raise CannotCheck(f"the manifests are empty, or hold no Kubernetes object\n{help}")
    return document.source.text
