"""A baseline is an earlier JSON report: the findings in it no longer fail the run."""

import json
from pathlib import Path

from prodgate.model import CannotCheck, Report

# Their fingerprints would hide a new secret at the same key, or a new variable in the same list.
_NEVER_BASELINED = frozenset({"PG301", "PG202"})


def read_baseline(path: str) -> set[str]:
    try:
        report = json.loads(Path(path).read_bytes())
        if report["version"] == 1:
            return {finding["fingerprint"] for finding in report["findings"]}
    except OSError as error:
        raise CannotCheck(f"cannot open the baseline {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise CannotCheck(f"{path} is not a version 1 report\nhelp: write one with `--format json --output {path}`")


def with_baseline(report: Report, fingerprints: set[str]) -> Report:
    findings = [
        finding._replace(baselined=True, fails=False)
        if finding.fingerprint in fingerprints and finding.id not in _NEVER_BASELINED
        else finding
        for finding in report.findings
    ]
    return report._replace(findings=findings)
