"""The faults of an ETLantic project that need nothing but their words."""

from prodgate.tools.etlantic.facts import MAX_METADATA_DEPTH, EtlanticFault, Refusal

from .._tables import Wording, fault_checks

_CREDENTIAL_HELP = (
    "ETLantic refuses whatever looks like a credential here: reword it, or name it under `secrets`"
)


def _invalid(expected: str, help: str) -> Wording:
    return Wording("invalid-value", f"{{key}} must be {expected}{{in_versions}}", help)


_WORDINGS = {
    Refusal.SYMBOLIC_LINK: _invalid(
        "a regular file and no symbolic link", "replace the link with the file itself"
    ),
    Refusal.CONFLICTING_BINDINGS: _invalid("equal to `assets`", "delete it, and keep `assets`"),
    Refusal.MALFORMED_ADDRESS: _invalid(
        "an address that parses as a URL",
        "take the brackets out of its first part, or start the path with `./`",
    ),
    Refusal.LOGIN_IN_ADDRESS: _invalid(
        "an address without a login",
        "take out the part before `@`, and name the credential under `secrets`",
    ),
    Refusal.CREDENTIAL_KEY: _invalid("left out", _CREDENTIAL_HELP),
    Refusal.CREDENTIAL_TEXT: _invalid("free of credentials", _CREDENTIAL_HELP),
    Refusal.DEEP_METADATA: _invalid(f"at most {MAX_METADATA_DEPTH} levels deep", "flatten it"),
    EtlanticFault.OUTSIDE_ROOTS: _invalid(
        "inside one of the approved roots", "add its folder to `safe_io.approved_roots`"
    ),
    EtlanticFault.MOVED_FUNCTION: Wording(
        "legacy-key",
        "`etlantic.{0}` is refused{in_versions}",
        "write `from etlantic.profile import {0}`",
    ),
    EtlanticFault.UNFILLED_MEMORY: Wording(
        "local-resource",
        "asset `{0}` has no rows: it is read from `{1}`, which nothing fills",
        "point it at the real data",
    ),
    EtlanticFault.INVALID_SCHEME: Wording(
        "local-resource",
        "asset `{0}` is kept in memory: its address starts with no valid scheme",
        "write a provider's name before `://`, without spaces or underscores",
    ),
    EtlanticFault.ABSENT_SOURCE: Wording(
        "unresolved-binding",
        "asset `{0}` is read from a file that this run does not have",
        "correct its path, commit the file, or fetch it in an earlier step",
    ),
    EtlanticFault.REPEATED_VALUE: Wording(
        "duplicate-key", "`{0}` is given twice, with the same value", "delete this one", minor=True
    ),
    EtlanticFault.SHADOWED_FILE: Wording(
        "ignored-setting",
        "this profile has no effect: {1} defines `{0}`, and comes first",
        "keep only one of the two",
        minor=True,
    ),
}

FAULTS = fault_checks(_WORDINGS)
