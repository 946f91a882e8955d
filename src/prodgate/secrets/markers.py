"""The comments with which other scanners are told that a line holds no secret."""

import re

_SAME_LINE = (
    r"(?i)pragma: ?(?:allow|white)list[ -]secret|gitleaks:allow|trufflehog:ignore|\bggignore\b"
    # Bandit and ruff: a marker that names only other checks says nothing about secrets.
    r"|\bnosec\b(?![: ]+B\d{3})|\b(?:nosec|noqa)\b[^#]{0,200}\b[BS]10[567]\b"
)
_NEXT_LINE = r"(?i)pragma: ?allowlist[ -]nextline[ -]secret"


def is_allowed_by_marker(comment: str) -> bool:
    """Whether a comment allows a secret on its own line."""
    return bool(re.search(_SAME_LINE, comment))


def allows_next_line(comment: str) -> bool:
    """Whether a comment allows a secret on the line below it."""
    return bool(re.search(_NEXT_LINE, comment))
