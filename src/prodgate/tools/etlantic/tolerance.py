"""The values of a wrong type or choice with which ETLantic still runs, and does no harm."""

import re

from prodgate.model import KeyPath, Node

# A run never reads these, makes text of them, or falls back to a default.
_LABELS = ("$schema", "environment", "security_domain", "spark_udf_policy", "tenant")
_UNREAD_TABLES = ("resources", "secret_providers")
_READ_BY_OTHER_ORCHESTRATORS = ("schedule", "execution")
# ETLantic passes these to `bool`, so that the text "false" switches them on.
_RISKY_SWITCHES = ("allow_", "catchup", "spark_streaming")
_SAFE_SWITCHES = ("default_deny", "require_plugin_probe")
_PARSED_SWITCHES = ("require_regular_files", "enable_locking", "compute_integrity_digest")


def is_tolerated(profile: Node, path: KeyPath) -> bool:
    """`path` leads to a value that fails the schema."""
    section, key = str(path[0]), str(path[-1])
    if key in _LABELS or section in _UNREAD_TABLES:
        return True
    if section in _READ_BY_OTHER_ORCHESTRATORS and profile.at("orchestrator").value == "local":
        return True
    if key == "spark_streaming" and not profile.at("spark_engine").value:
        return True
    return _is_converted(key, profile.descendant(path).value)


def _is_converted(key: str, value: object) -> bool:
    text = str(value).strip().lower()
    if key == "retry_max_attempts":
        return bool(re.fullmatch(r"-?[0-9]+", text))  # It makes at least one attempt.
    if key.startswith("max_") or key == "retries":
        return value is None or bool(re.fullmatch(r"[1-9][0-9]*", text))
    if key.endswith("_seconds"):
        return value is None or bool(re.fullmatch(r"(?=.*[1-9])[0-9]+\.?[0-9]*", text))
    if key in _PARSED_SWITCHES:
        return text in ("true", "false") or value in (0, 1)
    if key.startswith(_RISKY_SWITCHES):
        return not value or text in ("true", "1")
    return key in _SAFE_SWITCHES and bool(value)
