"""A place for what is worked out once from something that never changes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class Cache:
    """The base of a class whose users share results, each under a key of their own choice."""

    def __init__(self) -> None:
        self._cache: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, build: Callable[[], _Value]) -> _Value:
        """The result of `build`, which is called only the first time."""
        if key not in self._cache:
            self._cache[key] = build()
        value: _Value = self._cache[key]
        return value
