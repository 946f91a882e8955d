"""The values of an orchestrator's own Helm chart, which describe containers as Kubernetes does."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.kubernetes import Manifests
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.process import Job
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.model import Node, Origin, is_production_name


def chart_values(
    repository: RepositoryScan, paths: Sequence[str], is_chart: Callable[[Node], object]
) -> Iterator[tuple[str, Node]]:
    """Each file of values for a chart, laid over the `values.yaml` beside it."""
    for folder in sorted({posixpath.dirname(path) for path in paths}):
        names = sorted(repository.snapshot.names(folder))
        names = [name for name in names if re.match(r"values.*\.ya?ml$", name)]
        files = [join_path(folder, name) for name in names]
        files += [path for path in paths if posixpath.dirname(path) == folder]
        roots = {path: repository.read_yaml(path) for path in files}
        base = next((path for path in roots if re.search(r"\bvalues\.ya?ml$", path)), "")
        for path, root in roots.items():
            if root is None or (path == base and any(map(is_production_name, names))):
                continue
            if path != base:
                root = root.merged_over(roots.get(base))
            if is_chart(root):
                yield path, root


def new_container(
    platforms: Platforms, origin: Origin, env: Sequence[Node], env_from: Sequence[Node] = ()
) -> Container:
    """A container with the items of Kubernetes' `env` and `envFrom`."""
    node = Node({"env": Node(list(env), origin), "envFrom": Node(list(env_from), origin)}, origin)
    job = Job(origin.path)
    container = Manifests(platforms.images).container(origin.path, job, Node({}), node, "")
    container.origin = origin
    return container


def env_entry(name: Node, value: Node | None = None) -> Node:
    """An item of a container's `env`. Without a value, it is set out of sight."""
    if value is None:
        return Node({"name": name, "valueFrom": Node({}, name.origin)}, name.origin)
    return Node({"name": name, "value": value}, name.origin)


def env_entries(env: Node) -> list[Node]:
    """The items of an `env` that is a list already, or a mapping."""
    entries = list(env.items)
    for name, value in env.table.items():
        entries.append(env_entry(Node(name, value.origin.of_name), value))
    return entries
