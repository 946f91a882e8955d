"""Puts a GitLab pipeline together from its includes, `extends`, `default` and `!reference`."""

import posixpath
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from prodgate.deployments.facts import Obstacle
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.documents import Format
from prodgate.model import Node

_NOT_JOBS = frozenset(
    [
        "after_script",
        "before_script",
        "cache",
        "default",
        "image",
        "include",
        "services",
        "stages",
        "variables",
        "workflow",
    ]
)
# GitLab's own limits.
_MAX_INCLUDES = 150
_MAX_NESTING = 11
_MAX_ITEMS = 10_000


class Configuration:
    """A `.gitlab-ci.yml` with the files of the repository that it includes."""

    def __init__(
        self, repository: RepositoryScan, folder: str, paths: list[str], parents: Sequence[str] = ()
    ) -> None:
        self.repository = repository
        self.folder = folder
        self._included = set(parents)
        self._extended: dict[str, Node] = {}
        self.root = Node({})
        for path in paths:
            if path not in self._included:
                self.root = self._read(path).merged_over(self.root)
        self._started_by = [*parents, *paths]
        self.workflow_rules = self.flattened(self.root.at("workflow", "rules"))

    def child(self, job: Node) -> "Configuration":
        """The pipeline that a job's `trigger` starts, as far as its files are in the repository."""
        include = job.at("trigger", "include")
        paths = []
        for entry in include.items or [include]:
            paths += self._local_files(entry)
        return Configuration(self.repository, self.folder, paths, self._started_by)

    def jobs(self) -> Iterator[tuple[str, Node]]:
        for name in self.root.table:
            if name not in _NOT_JOBS and not name.startswith("."):
                yield name, self._with_parents(name, 0)

    def setting(self, job: Node, key: str) -> Node:
        """A job's own value, or else the default."""
        own = job.get(key)
        if own or not inherits(job, "default", key):
            return job.at(key)
        return self.root.get("default", key) or self.root.at(key)

    def variables(self, holder: Node) -> dict[str, Node]:
        """The `variables` of a job or of the pipeline, with references followed."""
        block = holder.at("variables")
        table = (self._referenced(block) or block).table
        return {name: self._referenced(node) or node for name, node in table.items()}

    def flattened(self, node: Node) -> list[Node]:
        """The items of a list, with inner lists and references replaced by their items."""
        items: list[Node] = []
        pending = [node]
        for _ in range(_MAX_ITEMS):
            if not pending:
                return items
            item = pending.pop()
            referenced = self._referenced(item)
            if referenced:
                pending.append(referenced)
            elif isinstance(item.value, list):
                pending += reversed(item.items)
            elif item.value is not None:
                items.append(item)
        self.repository.cannot_follow(node.origin, Obstacle.TOO_LARGE)
        return []

    def _referenced(self, node: Node) -> Node | None:
        """What `!reference [job, key]` stands for. The parser drops the tag of a list."""
        keys = [item.text for item in node.items]
        if len(keys) < 2:
            return None
        return self.root.get(*keys)

    def _read(self, path: str) -> Node:
        self._included.add(path)
        document = self.repository.read_deployment(path, Format.YAML_STREAM)
        if document is None or not document.roots:
            return Node({})
        # An earlier document is the header that declares the file's inputs.
        own = document.roots[-1]
        merged = Node({})
        include = own.at("include")
        for entry in include.items or [include]:
            for included in self._local_files(entry):
                if included not in self._included and len(self._included) <= _MAX_INCLUDES:
                    merged = self._read(included).merged_over(merged)
        return own.merged_over(merged)

    def _local_files(self, entry: Node) -> list[str]:
        snapshot = self.repository.snapshot
        local = (entry.get("local") or entry).text
        if not local or "://" in local:
            return []
        pattern = join_path(self.folder, local.lstrip("/"))
        if "*" not in pattern:
            if snapshot.has(pattern):
                return [pattern]
            self.repository.cannot_follow(entry.origin, Obstacle.MISSING_FILE)
            return []
        paths = []
        for folder in snapshot.walk(posixpath.dirname(pattern.partition("*")[0])):
            paths += [posixpath.join(folder, name) for name in sorted(snapshot.names(folder))]
        return [path for path in paths if fnmatchcase(path, pattern.replace("**/", "*"))]

    def _with_parents(self, name: str, depth: int) -> Node:
        if name in self._extended:
            return self._extended[name]
        job = self.root.at(name)
        self._extended[name] = job
        extends = job.at("extends")
        merged = Node({})
        for parent in self.flattened(extends):
            if parent.text in self.root.table and depth < _MAX_NESTING:
                merged = self._with_parents(parent.text, depth + 1).merged_over(merged)
            elif not self.root.get("include"):
                self.repository.cannot_follow(parent.origin, Obstacle.MISSING_PARENT)
        self._extended[name] = job.merged_over(merged)
        return self._extended[name]


def inherits(job: Node, section: str, key: str) -> bool:
    """Whether `inherit:` lets a default, or a global variable, reach a job."""
    allowed = job.at("inherit", section)
    if isinstance(allowed.value, list):
        return key in allowed.to_python()
    return allowed.value is not False
