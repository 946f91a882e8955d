"""The variables of a dotenv, workflow or Compose file that the user names as an env file."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping

from prodgate.documents import Document
from prodgate.model import Node, Unseen
from prodgate.workspace.env_files import NO_VARIABLES, expand_compose

# Text that something else fills in: `${{ ... }}`, `$(command ...)` and `{{ ... }}`.
_TEMPLATE = re.compile(r"\$\{\{|\$\([\w./<-]+(?: [^)]{0,500})?\)|^\{\{.*\}\}$")
_VARIABLE = re.compile(r"\$\{\w+(?:[-:?+][^}]{0,500})?\}|^\$\w+$")
_WITHOUT_DEFAULT = re.compile(r"\$\{?(\w++)(?!:?[-+])")
_STARTS_PIPELINE = re.compile(
    r"(?m)^(?!.*\b(?:pip|pytest|unittest|install|sync)\b).*\b(?:python[\d.]*|run|\w+\.py)\b"
)
_RUNS_TESTS = re.compile(r"\b(?:pytest|unittest|tox|nox|ruff|mypy)\b")
_WRITES_VARIABLE = re.compile(r"""\b(?:echo|printf) (?:-\w+ )?["']?(\w+)(?:=|<<)""")


def variables_in(
    document: Document, declares: bool, shell: Mapping[str, Node] = NO_VARIABLES
) -> dict[str, Node]:
    """The variables that a file gives to production.

    References are filled from the `shell`. If the file `declares`, a value that cannot be known
    is `Unseen.DECLARED`. Otherwise it is left out, and a reference's default applies.
    """
    root = document.root or Node(None)
    if all(node.origin.variable for node in root.table.values()):
        entries = _dotenv_variables(root, shell, declares=declares)
    else:
        entries = _workflow_block(root.at("env"))
        services = _service_variables(root, shell, declares=declares)
        entries |= _agreed([*_job_variables(root), *services])
    variables = {}
    for name, node in entries.items():
        if declares or not node.unseen:
            variables[name] = Node(node.value, node.origin._replace(key=(name,), variable=name))
    return variables


def _dotenv_variables(root: Node, shell: Mapping[str, Node], *, declares: bool) -> dict[str, Node]:
    """Nothing says which program loads the file, so only what is clearly a reference is one."""
    variables: dict[str, Node] = {}
    known = ChainMap(dict(shell), variables)
    for name, node in root.table.items():
        value: str | Unseen = node.text
        if node.value is None or (declares and not node.text) or _TEMPLATE.search(node.text):
            value = Unseen.DECLARED
        elif _VARIABLE.search(node.text):
            value = _filled(node.text, known, declares=declares)
        variables[name] = Node(value, node.origin)
    return variables


def _filled(text: str, shell: Mapping[str, Node], *, declares: bool) -> str | Unseen:
    all_are_set = all(name in shell for name in _WITHOUT_DEFAULT.findall(text.replace("$$", "")))
    return expand_compose(text, shell, complete=all_are_set and not declares)


def _service_variables(
    root: Node, shell: Mapping[str, Node], *, declares: bool
) -> Iterator[dict[str, Node]]:
    for service in root.at("services").table.values():
        variables = {}
        for name, node in _compose_entries(service.at("environment")).items():
            value = _scalar_text(node)
            if node.value is None and name in shell:
                value = shell[name].value
            elif isinstance(value, str):
                value = _filled(value, shell, declares=declares)
            variables[name] = Node(value, node.origin)
        yield variables


def _compose_entries(environment: Node) -> dict[str, Node]:
    """A map, or a list of `NAME=value` and `NAME`."""
    entries = dict(environment.table)
    for item in environment.items:
        name, sign, value = item.text.partition("=")
        if sign:
            entries[name] = Node(value, item.origin)
        elif name:
            entries[name] = Node(None, item.origin)
    return entries


def _job_variables(root: Node) -> Iterator[dict[str, Node]]:
    """The variables of each step that may start the pipeline, apart from the workflow's own."""
    for job in root.at("jobs").table.values():
        inherited = _workflow_block(job.at("env")) | _workflow_block(job.at("container", "env"))
        starting: list[dict[str, Node]] = []
        others: list[dict[str, Node]] = []
        for step in job.at("steps").items:
            command = step.at("run")
            variables = inherited | _workflow_block(step.at("env"))
            if _STARTS_PIPELINE.search(command.text):
                starting.append(variables)
            elif not _RUNS_TESTS.search(command.text):
                others.append(variables)
            if "GITHUB_ENV" in command.text:
                for name in _WRITES_VARIABLE.findall(command.text):
                    inherited[name] = Node(Unseen.DECLARED, command.origin)
        yield from starting or others or [inherited]


def _workflow_block(env: Node) -> dict[str, Node]:
    variables = {}
    for name, node in env.table.items():
        value = _scalar_text(node)
        if _VARIABLE.search(node.text):
            value = Unseen.DECLARED
        variables[name] = Node(value, node.origin)
    return variables


def _scalar_text(node: Node) -> str | Unseen:
    """What a variable that is written in YAML will hold."""
    if node.value is None or isinstance(node.value, dict | list) or _TEMPLATE.search(node.text):
        return Unseen.DECLARED
    if isinstance(node.value, bool):
        return str(node.value).lower()
    return str(node.value)


def _agreed(candidates: list[dict[str, Node]]) -> dict[str, Node]:
    """Nothing says which step or service is production, so a value that differs is unknown."""
    agreed: dict[str, Node] = {}
    for variables in candidates:
        for name, node in variables.items():
            if agreed.setdefault(name, node).value != node.value:
                agreed[name] = Node(Unseen.DECLARED, node.origin)
    return agreed
