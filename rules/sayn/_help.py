"""Help that several SAYN checks share."""

from prodgate.model import Origin, Problem, Release

from .._common import name_of, version_suffix


def must_be(origin: Origin, expected: str, help: str, release: Release | None = None) -> Problem:
    message = f"{name_of(origin)} must be {expected}{version_suffix(release)}"
    return Problem(message, origin, help, release=release)
