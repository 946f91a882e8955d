"""The checks of ETLantic projects. They load when such a project is checked."""

from .empty_allowlist import empty_allowlist_rule
from .plugin_not_allowed import plugin_not_allowed_rule

# The rules that only this tool has.
__all__ = ["empty_allowlist_rule", "plugin_not_allowed_rule"]
