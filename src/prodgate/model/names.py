"""What a profile's name says about it."""

from prodgate.model.wording import words

_PRODUCTION = frozenset({"prod", "production"})
_READ_ONLY = "access"
_DEVELOPMENT = frozenset({"dev", "development", "local", "test", "tests", "ci", _READ_ONLY})


def is_production_name(name: str) -> bool:
    return not _PRODUCTION.isdisjoint(words(name))


def is_development_name(name: str) -> bool:
    return not is_production_name(name) and not _DEVELOPMENT.isdisjoint(words(name))


def is_read_only_name(name: str) -> bool:
    """Whether a profile is only for reading production's data."""
    return name == _READ_ONLY


def same_profile(one: str, other: str) -> bool:
    """Whether two names mean one profile. `prod` and `dev` stand for the whole words."""
    return one == other or {one, other} in (_PRODUCTION, {"dev", "development"})
