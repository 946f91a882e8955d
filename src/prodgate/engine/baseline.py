"""A baseline is an earlier JSON report: the findings in it no longer fail the run."""

import json
import shlex
from pathlib import Path

from prodgate.model import CannotCheck, Report


def read_baseline(path: str) -> set[str]:
    """The fingerprints in a report. Nothing else is read, so that a report of any release will do."""
    fix = f"help: write one with `prodgate validate --format json --output {shlex.quote(path)}`"
    try:
        report = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise CannotCheck(f"cannot open the baseline {path}: {error.strerror}\n{fix}") from None
    except (ValueError, RecursionError):
        raise CannotCheck(f"the baseline {path} is not JSON\n{fix}") from None
    match report:
        case {"version": 1, "findings": list(findings)} if all(map(_has_fingerprint, findings)):
            return {finding["fingerprint"] for finding in findings}
        case {"version": int(version), "findings": _} if version > 1:
            raise CannotCheck(
                f"the baseline {path} is from a later release\nhelp: upgrade prodgate"
            )
    raise CannotCheck(f"the baseline {path} is not a JSON report of prodgate's\n{fix}")


def _has_fingerprint(finding: object) -> bool:
    return isinstance(finding, dict) and isinstance(finding.get("fingerprint"), str)


def with_baseline(report: Report, fingerprints: set[str]) -> Report:
    acceptable = {rule.id for rule in report.rules if rule.baselined}
    findings = [
        finding._replace(baselined=True, fails=False)
        if finding.fingerprint in fingerprints and finding.id in acceptable
        else finding
        for finding in report.findings
    ]
    return report._replace(findings=findings)
