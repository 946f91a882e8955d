"""SARIF 2.1.0 for GitHub code scanning, built with sarif-om."""

import re
from functools import cache
from typing import Any
from urllib.parse import quote

import attrs
import sarif_om as om

from prodgate.model import Finding, Level, Report, Rule
from prodgate.reports.style import ci_safe_json
from prodgate.version import VERSION

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_HIGH_SEVERITY = "8.0"
_MOST_RESULTS = 25_000


def render(report: Report) -> str:
    indexes = {rule.id: index for index, rule in enumerate(report.rules)}
    driver = om.ToolComponent(
        name="prodgate", semantic_version=VERSION, rules=[_rule(rule) for rule in report.rules]
    )
    results = [_result(finding, indexes[finding.id]) for finding in _most_severe(report)]
    run = om.Run(tool=om.Tool(driver=driver), results=results, column_kind="unicodeCodePoints")
    return ci_safe_json(
        om.SarifLog(version="2.1.0", schema_uri=_SCHEMA, runs=[run]), default=_as_json
    )


def _most_severe(report: Report) -> list[Finding]:
    """GitHub rejects a whole file that holds more results than its limit."""
    if len(report.findings) <= _MOST_RESULTS:
        return list(report.findings)
    return sorted(report.findings, key=lambda finding: finding.level is not Level.ERROR)[
        :_MOST_RESULTS
    ]


def _rule(rule: Rule) -> om.ReportingDescriptor:
    security = {"tags": ["security"], "security-severity": _HIGH_SEVERITY}
    return om.ReportingDescriptor(
        id=rule.id,
        name=rule.name,
        short_description=om.MultiformatMessageString(text=rule.title),
        full_description=om.MultiformatMessageString(text=rule.reason[:1024]),
        help=om.MultiformatMessageString(text=rule.page, markdown=rule.page),
        default_configuration=om.ReportingConfiguration(level=rule.level.value),
        properties=security if rule.security else {"tags": ["configuration"]},
    )


def _result(finding: Finding, rule_index: int) -> om.Result:
    line = finding.line
    region = om.Region(
        start_line=line, end_line=line, start_column=finding.column, end_column=finding.end_column
    )
    file = om.ArtifactLocation(uri=quote(finding.file, errors="surrogateescape"))
    return om.Result(
        rule_id=finding.id,
        rule_index=rule_index,
        level=finding.level.value,
        message=om.Message(
            text=_literal(finding.message + (f".\nHelp: {finding.help}" if finding.help else ""))
        ),
        locations=[
            om.Location(
                physical_location=om.PhysicalLocation(artifact_location=file, region=region)
            )
        ],
        partial_fingerprints={"prodgate/v1": finding.fingerprint},
        properties={"tool": finding.tool, "profiles": list(finding.profiles)},
    )


def _literal(text: str) -> str:
    """In a SARIF message, braces are placeholders and `[text](target)` is a link."""
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text
    return text.replace("{", "{{").replace("}", "}}")


@cache
def _fields(kind: Any) -> list[tuple[str, str, object]]:
    """Each attribute with its JSON name and the default that is left out. A result's level is always written."""
    return [
        (
            field.name,
            field.metadata["schema_property_name"],
            None if field.name == "level" else _default(field),
        )
        for field in attrs.fields(kind)
    ]


def _default(field: Any) -> object:
    return field.default.factory() if hasattr(field.default, "factory") else field.default


def _as_json(thing: Any) -> dict[str, object]:
    values = vars(thing)
    return {
        key: value
        for name, key, default in _fields(thing.__class__)
        if (value := values[name]) not in (None, default)
    }
