"""The variables of a dotenv, workflow or Compose file that the user names as an env file."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from prodgate.deployments.interpolation import interpolate
from prodgate.deployments.text import COMPUTED, Text
from prodgate.documents import Document
from prodgate.model import Node, Unseen
from prodgate.workspace import Snapshot

# Text that something else fills in: `${{ ... }}`, `$(command ...)` and `{{ ... }}`.
_TEMPLATE = re.compile(r"\$\{\{|\$\([\w./<-]+(?: [^)]{0,500})?\)|^\{\{.*\}\}$")
_VARIABLE = re.compile(r"\$\{\w+(?:[-:?+][^}]{0,500})?\}|^\$\w+$")
_RUNS_TESTS = re.compile(r"\b(?:pytest|unittest|tox|nox|ruff|mypy)\b")

Variables = Mapping[str, Node]


class NamedFiles:
    """Reads files whose references are filled from the `shell`.

    If a file `declares`, a value that cannot be known is `Unseen.DECLARED`. Otherwise it is left
    out, and a reference's default applies.
    """

    def __init__(
        self, snapshot: Snapshot, programs: Collection[str], shell: Variables, *, declares: bool
    ) -> None:
        self.snapshot = snapshot
        self.programs = programs
        self.shell = shell
        self.declares = declares

    def variables_in(self, document: Document) -> dict[str, Node]:
        """The variables that a file gives to production."""
        root = document.root or Node(None)
        if all(node.origin.variable for node in root.table.values()):
            entries = self._of_dotenv(root)
        else:
            entries = _agreed([*self._of_workflow(root), *self._of_services(root)])
        variables = {}
        for name, node in entries.items():
            origin = node.origin._replace(key=(name,), variable=name)
            if not node.unseen:
                variables[name] = Node(node.value, origin)
            elif self.declares:
                variables[name] = Node(Unseen.DECLARED, origin)
        return variables

    def _of_dotenv(self, root: Node) -> dict[str, Node]:
        """Nothing says which program loads it, so only what is clearly a reference is one."""
        variables: dict[str, Node] = {}
        for name, node in root.table.items():
            is_blank = node.value is None or (self.declares and not node.text)
            if is_blank or _TEMPLATE.search(node.text):
                node = Node(Unseen.DECLARED, node.origin)
            elif _VARIABLE.search(node.text):
                node = self._filled(node, variables)
            variables[name] = node
        return variables

    def _of_services(self, root: Node) -> Iterator[Variables]:
        for service in root.at("services").table.values():
            from prodgate.deployments.containers.compose_files import variable_nodes

            variables = {}
            for name, node in variable_nodes(service.at("environment")).items():
                if node.value is None or _TEMPLATE.search(node.text):
                    value = self.shell.get(name, Node(Unseen.DECLARED)).value
                    variables[name] = Node(value, node.origin)
                else:
                    variables[name] = self._filled(node, {})
            yield variables

    def _filled(self, node: Node, earlier: Variables) -> Node:
        def lookup(name: str) -> Text | None:
            known = self.shell.get(name) or earlier.get(name)
            if known:
                return Text.of_node(known)
            if not self.declares and re.search(rf"\{{{name}:?[-+]", node.text):
                return None
            return COMPUTED

        return Node(interpolate(Text.of_node(node), lookup).content, node.origin)

    def _of_workflow(self, root: Node) -> Sequence[Variables]:
        """Those of each run. A workflow without one may hand its variables to a deployment."""
        if not root.get("jobs") and not root.get("env"):
            return []
        from prodgate.deployments import open_platforms
        from prodgate.deployments.github.workflows import named_workflow_runs

        platforms = open_platforms(self.snapshot, self.programs)
        runs = named_workflow_runs(platforms.repository, platforms, root)
        if runs:
            return [run.variables for run in [run for run in runs if run.production] or runs]
        found = []
        for job in root.at("jobs").table.values():
            steps = job.at("steps").items
            steps = [step for step in steps if not _RUNS_TESTS.search(step.at("run").text)]
            for step in steps or [Node({})]:
                found.append(_env_of(job.at("container"), job, step))
        return [_env_of(root) | _agreed(found)]


def _env_of(*holders: Node) -> dict[str, Node]:
    from prodgate.deployments.github.context import JobContext

    context = JobContext(frozenset())
    for holder in holders:
        context.add_env(holder.at("env"))
    return {name: Node(one.text.content, one.origin) for name, one in context.env.items()}


def _agreed(candidates: Sequence[Variables]) -> dict[str, Node]:
    """Nothing says which step or service is production, so a value that differs is unknown."""
    agreed: dict[str, Node] = {}
    for variables in candidates:
        for name, node in variables.items():
            if agreed.setdefault(name, node).value != node.value:
                agreed[name] = Node(Unseen.DECLARED, node.origin)
    return agreed
