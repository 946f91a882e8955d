"""A baseline is an earlier JSON report: the findings in it no longer fail the check."""

import json
import os
import shlex
from pathlib import Path

from prodgate.documents import Refused
from prodgate.engine.config.errors import refuse
from prodgate.engine.config.files import Config
from prodgate.model import CannotCheck
from prodgate.workspace import Snapshot


def read_baseline(path: str) -> frozenset[str]:
    """The fingerprints in the baseline that the user named."""
    try:
        return _fingerprints(Path(path).read_bytes(), path)
    except OSError as error:
        message = f"cannot open the baseline {path}: {error.strerror}\n{_help(path)}"
        raise CannotCheck(message) from None


def configured_baseline(snapshot: Snapshot, config: Config) -> frozenset[str]:
    """The fingerprints in a configuration's baseline. One that is not written yet holds none."""
    entry = config.root.at("baseline")
    path = config.path(entry.text)
    if not entry.text:
        return frozenset()
    if os.path.isabs(path) or path.startswith(("/", "../")):
        help = "give a relative path inside it, or pass the file with --baseline"
        refuse(entry.origin, "the baseline must lie in the repository", help)
    if not snapshot.has(path):
        return frozenset()
    try:
        data = snapshot.read(path)
    except Refused as refusal:
        refuse(entry.origin, f"cannot read the baseline: {refusal.reason}", refusal.fix)
    # The shell empties a file before `prodgate validate > FILE` can read it.
    if not data:
        return frozenset()
    return _fingerprints(data, snapshot.shown(path))


def _fingerprints(data: bytes, path: str) -> frozenset[str]:
    """Nothing but the fingerprints is read, so that a report of any release will do."""
    try:
        report = json.loads(data)
    except (ValueError, RecursionError):
        raise CannotCheck(f"the baseline {path} is not JSON\n{_help(path)}") from None
    match report:
        case {"version": 1, "findings": list(findings)} if all(map(_has_fingerprint, findings)):
            return frozenset(finding["fingerprint"] for finding in findings)
        case {"version": int(version), "findings": _} if version > 1:
            message = f"the baseline {path} is from a later release\nhelp: upgrade prodgate"
            raise CannotCheck(message)
    raise CannotCheck(f"the baseline {path} is not a JSON report of prodgate's\n{_help(path)}")


def _has_fingerprint(finding: object) -> bool:
    return isinstance(finding, dict) and isinstance(finding.get("fingerprint"), str)


def _help(path: str) -> str:
    return f"help: write one with `prodgate validate --format json --output {shlex.quote(path)}`"
