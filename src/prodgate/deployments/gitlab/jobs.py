"""Finds the runs of a GitLab pipeline's jobs."""

import re
from collections.abc import Iterator
from itertools import islice, product

from prodgate.deployments.containers.dockerfile import PLAIN_IMAGE
from prodgate.deployments.filesystem import Mount
from prodgate.deployments.gitlab.configuration import Configuration, inherits
from prodgate.deployments.gitlab.triggers import MERGE_REQUEST, job_events
from prodgate.deployments.interpolation import interpolate
from prodgate.deployments.machine import Job, Machine, Process, Shell, Variable
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Install, Node, Run, is_development_name

_PROJECT_DIRECTORY = "/builds/project"
# GitLab's own limit.
_MAX_COMBINATIONS = 200
_MAX_REFERENCES = 10


def gitlab_runs(repository: RepositoryScan, shell: Shell, path: str) -> Iterator[Run]:
    configuration = Configuration(repository, path)
    for name, job in configuration.jobs():
        lines = configuration.flattened(configuration.setting(job, "before_script"))
        lines += configuration.flattened(job.at("script"))
        if not any(repository.may_start_program(line.text) for line in lines):
            continue
        rules = configuration.flattened(job.at("rules"))
        workflow_rules = configuration.flattened(configuration.root.at("workflow", "rules"))
        events = job_events(job, rules, workflow_rules)
        if not events:
            continue
        # A job without rules runs on every event, so only a rule shows that there is a schedule.
        is_scheduled = "schedule" in events and "push" not in events
        for combination in islice(_combinations(job), _MAX_COMBINATIONS):
            process = _start(configuration, shell, job)
            process.variables |= _variables(configuration, job, combination)
            for rule in [*workflow_rules, *rules]:
                for key, node in rule.at("variables").table.items():
                    process.variables[key] = Variable(COMPUTED, node.origin)
            environment = Text.of_node(job.get("environment", "name") or job.at("environment"))
            names = (name, interpolate(environment, process.get).value)
            production = MERGE_REQUEST not in events and not any(map(is_development_name, names))
            process.job = Job(f"{path}:{name}", production=production, scheduled=is_scheduled)
            for line in lines:
                process.run_script(_text(line))
            yield from process.machine.runs


def _start(configuration: Configuration, shell: Shell, job: Node) -> Process:
    repository = configuration.repository
    machine = Machine(repository, shell)
    checkout = Mount(configuration.folder, _PROJECT_DIRECTORY, repository.snapshot.is_exposed)
    machine.files.mounts.append(checkout)
    machine.platform_variables += ["CI", "CI_*", "GITLAB_*"]
    # The variables in the project's settings are out of sight.
    machine.complete = False
    # Earlier jobs hand down their artifacts.
    machine.has_unseen_files = bool(job.get("needs") or job.get("dependencies"))
    image = configuration.setting(job, "image")
    has_unseen_parent = job.get("extends") and configuration.root.get("include")
    if has_unseen_parent or not re.match(PLAIN_IMAGE, (image.get("name") or image).text):
        machine.installs.append(Install(job.origin, unseen=True))
    process = Process(machine, Job(""), _PROJECT_DIRECTORY)
    process.variables["CI_PROJECT_DIR"] = Variable(Text.plain(_PROJECT_DIRECTORY))
    process.may_fail = job.at("allow_failure").value is True
    return process


def _variables(
    configuration: Configuration, job: Node, combination: dict[str, Node]
) -> dict[str, Variable]:
    nodes = {}
    for name, node in configuration.variables(configuration.root).items():
        if inherits(job, "variables", name):
            nodes[name] = node
    nodes |= configuration.variables(job) | combination
    values: dict[str, Text] = {"CI_PROJECT_DIR": Text.plain(_PROJECT_DIRECTORY)}

    def value_of(name: str, depth: int = 0) -> Text:
        if name not in values:
            # A variable that the file does not set, or sets from itself, is the project's own.
            values[name] = Text.declared(name)
            if name in nodes and depth < _MAX_REFERENCES:
                text = _text(nodes[name].get("value") or nodes[name])
                if nodes[name].at("expand").value is not False:
                    text = interpolate(text, lambda inner: value_of(inner, depth + 1))
                values[name] = text
        return values[name]

    return {name: Variable(value_of(name), node.origin) for name, node in nodes.items()}


def _combinations(job: Node) -> Iterator[dict[str, Node]]:
    for entry in job.at("parallel", "matrix").items or [Node({})]:
        choices = [node.items or [node] for node in entry.table.values()]
        for values in product(*choices):
            yield dict(zip(entry.table, values, strict=True))


def _text(node: Node) -> Text:
    """A scalar, in which the inputs of an included file are out of sight."""
    return Text.of_node(node).substitute(r"\$\[\[.{0,200}?\]\]", lambda _: COMPUTED)
