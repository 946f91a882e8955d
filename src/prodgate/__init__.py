"""Finds the configuration mistakes that would break a data pipeline in production."""

from importlib import import_module
from typing import TYPE_CHECKING

from prodgate.version import VERSION as __version__

if TYPE_CHECKING:
    from prodgate.api import diff, resolve, validate
    from prodgate.model import CannotCheck, Comparison, Finding, Report, Resolved
    from prodgate.workspace import View

__all__ = [
    "CannotCheck",
    "Comparison",
    "Finding",
    "Report",
    "Resolved",
    "View",
    "__version__",
    "diff",
    "resolve",
    "validate",
]
_HOMES = {"diff": "api", "resolve": "api", "validate": "api", "View": "workspace"}


def __getattr__(name: str) -> object:
    """Names load on first use, so that the command can tune the interpreter before any import."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"prodgate.{_HOMES.get(name, 'model')}"), name)
