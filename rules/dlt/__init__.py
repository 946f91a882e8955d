"""The checks of dlt projects. They load when such a project is checked."""

from .secret_in_config import secret_in_config_rule

# The rules that only this tool has.
__all__ = ["secret_in_config_rule"]
