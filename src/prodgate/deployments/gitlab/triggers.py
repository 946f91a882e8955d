"""Decides on which events a GitLab job can run."""

from collections.abc import Sequence

from prodgate.deployments.github.expressions import Value, evaluate, truth
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Node

MERGE_REQUEST = "merge_request_event"

# Each value of `CI_PIPELINE_SOURCE`, with its names in `only` and `except`.
_SOURCES = {
    "schedule": "schedules",
    "web": "web",
    "push": "pushes",
    "pipeline": "pipelines",
    "trigger": "triggers",
    "api": "api",
    MERGE_REQUEST: "merge_requests",
}


def job_events(job: Node, rules: Sequence[Node], workflow_rules: Sequence[Node]) -> set[str]:
    events = set()
    for source in _SOURCES:
        if workflow_rules and not _rules_allow(workflow_rules, source):
            continue
        if rules:
            allowed = _rules_allow(rules, source)
        else:
            allowed = _lists_allow(job, source, has_workflow=bool(workflow_rules))
        if allowed:
            events.add(source)
    return events


def _rules_allow(rules: Sequence[Node], source: str) -> bool:
    """A rule that depends on something else counts for a merge request only if it names one."""
    for rule in rules:
        condition = rule.at("if").text
        holds = _holds(condition, source)
        if rule.at("when").text == "never":
            if holds and not (rule.get("changes") or rule.get("exists")):
                return False
        elif holds is None and source == MERGE_REQUEST:
            if "merge_request" in condition.lower():
                return True
        elif holds is not False:
            return True
    return False


def _lists_allow(job: Node, source: str, *, has_workflow: bool) -> bool:
    only, excepted = _references(job.at("only")), _references(job.at("except"))
    if _SOURCES[source] in excepted:
        return False
    if _SOURCES[source] in only:
        return True
    if source == MERGE_REQUEST:
        return has_workflow and not only
    return not only or not only.issubset(_SOURCES.values())


def _references(node: Node) -> set[str]:
    return {item.text for item in (node.get("refs") or node).items}


def _holds(condition: str, source: str) -> bool | None:
    """GitLab's conditions are close enough to GitHub's expressions to be read as those."""
    if not condition:
        return True

    def resolve(path: Sequence[str], written: Text) -> Value:
        if path[0] == "CI_PIPELINE_SOURCE":
            return Text.plain(source)
        if path[0].startswith("CI_MERGE_REQUEST_") and source != MERGE_REQUEST:
            return None
        if path[0] in ("CI_COMMIT_BRANCH", "CI_COMMIT_TAG") and source == MERGE_REQUEST:
            return None
        return COMPUTED

    text = Text.plain(condition).substitute(r"\$\w+ *[=!]~ */(?:\\.|[^/])*/\w*", lambda _: COMPUTED)
    return truth(evaluate(Text.plain(text.value.replace('"', "'").replace("$", "")), resolve))
