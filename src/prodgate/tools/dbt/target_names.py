"""Which of a profile's targets are production, by their names."""

from collections.abc import Iterable

from prodgate.model import is_development_name, words

PRODUCTION_WORDS = frozenset({"prod", "production", "prd"})


def named_for_production(targets: Iterable[str]) -> list[str]:
    return [name for name in _not_development(targets) if PRODUCTION_WORDS & set(words(name))]


def production_targets(targets: Iterable[str]) -> list[str]:
    """The targets that are named for production. With none, all that are not for development."""
    candidates = _not_development(targets)
    return named_for_production(candidates) or candidates


def _not_development(targets: Iterable[str]) -> list[str]:
    return [name for name in targets if not any(map(is_development_name, words(name)))]
