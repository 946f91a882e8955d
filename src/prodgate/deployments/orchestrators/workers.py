"""A worker: the process whose files, packages, folder and variables a task inherits."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.kubernetes import Manifests
from prodgate.deployments.filesystem import Mount, below
from prodgate.deployments.machine import Machine
from prodgate.deployments.platforms import Platforms, fork
from prodgate.deployments.process import Job, Process, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import Text
from prodgate.model import Node, Origin, Run, Unknown, is_development_name, is_production_name
from prodgate.workspace import ancestors

REPOSITORY_FOLDER = "/repository"

_ABSOLUTE_PATH = re.compile(r"(?<![\w.:/}\ufffc-])/[\w./-]+")


class Rank(IntEnum):
    """How likely a worker is production's. Only the best ones in sight are followed."""

    UNSEEN = 0
    DEVELOPMENT = 1  # it is named for development
    IMAGE = 2  # a Dockerfile that nothing in sight starts
    LAPTOP = 3  # a Compose file that is not named for production
    HOSTED = 4  # Astro, Dagster+ or the values of a chart
    PRODUCTION = 5


_BLAMED = (Rank.PRODUCTION, Rank.HOSTED, Rank.IMAGE)


class Worker(NamedTuple):
    """A process that starts tasks."""

    process: Process
    origin: Origin
    rank: Rank
    knows_folder: bool = True  # false if its working folder is a guess

    @property
    def is_blamed(self) -> bool:
        """Whether production certainly lacks the files and packages that it lacks."""
        return self.rank in _BLAMED


def servers(platforms: Platforms, *programs: str) -> Iterator[tuple[Run, str]]:
    """The runs of an orchestrator's own programs, each with its arguments as one text."""
    for run in platforms.runs:
        if run.program in programs and run.process:
            yield run, " ".join(argument.text for argument in run.arguments)


def process_of(run: Run) -> Process:
    assert isinstance(run.process, Process)
    return fork(run.process)


def worker_of(run: Run) -> Worker:
    """The worker that a service, a workload or an image starts."""
    rank = Rank.LAPTOP
    file, _, service = run.name.partition(":")
    if is_development_name(file) or (is_development_name(service) and not run.production):
        rank = Rank.DEVELOPMENT
    elif run.fallback:
        rank = Rank.IMAGE
    elif run.production:
        rank = Rank.PRODUCTION
    return new_worker(process_of(run), run.origin, rank)


def new_worker(process: Process, origin: Origin, rank: Rank) -> Worker:
    process.job = Job(process.job.name, production=rank is not Rank.DEVELOPMENT)
    process.may_fail = False
    if rank in _BLAMED:
        return Worker(process, origin, rank)
    why = "this worker may not be production's"
    if rank is Rank.UNSEEN:
        why = "the worker that runs this is out of sight"
    process.machine.doubt(origin, why, Unknown.VARIABLES, Unknown.FILES, Unknown.PACKAGES)
    process.variables = without_laptop_values(process.variables)
    return Worker(process, origin, rank, knows_folder=False)


def without_laptop_values(variables: dict[str, Variable]) -> dict[str, Variable]:
    """Production most likely sets the same names, but only paths and its own name are the same."""
    kept = {}
    for name, variable in variables.items():
        value = variable.text.value
        if not value.startswith(("/", ".")) and not is_production_name(value):
            variable = variable._replace(text=Text.declared())
        kept[name] = variable
    return kept


def unseen_worker(platforms: Platforms, origin: Origin, folder: str) -> Worker:
    """A worker that has the repository's files, and probably starts in one of its folders."""
    machine = Machine(platforms.repository)
    process = Process(machine, platforms, Job(""), join_path(REPOSITORY_FOLDER, folder))
    mount(process, "", REPOSITORY_FOLDER)
    return new_worker(process, origin, Rank.UNSEEN)


def hosted_worker(process: Process, origin: Origin, platform: str) -> Worker:
    """A worker that is deployed to a platform, which adds variables of its own."""
    process.doubt(origin, f"{platform} may set more variables", Unknown.VARIABLES)
    if is_development_name(origin.path):
        return new_worker(process, origin, Rank.DEVELOPMENT)
    return new_worker(process, origin, Rank.HOSTED)


def best(workers: Sequence[Worker]) -> list[Worker]:
    rank = max((worker.rank for worker in workers), default=Rank.UNSEEN)
    return [worker for worker in workers if worker.rank is rank]


def mount(process: Process, folder: str, target: str) -> None:
    """Gives a worker what git has of a folder, as a clone would."""
    files = process.machine.files
    files.mounts.append(Mount(folder, target, files.snapshot.is_exposed))


def path_on(process: Process, path: str) -> str | None:
    """Where a worker has a file of the repository."""
    files = process.machine.files
    for one in reversed(files.mounts):
        rest = below(one.source, path)
        if rest is not None and files.find_file(join_path(one.target, rest)) == path:
            return join_path(one.target, rest)
    return None


def supply_code(worker: Worker, path: str) -> None:
    """A worker that lacks the code which it runs gets it in a way that is out of sight."""
    if path_on(worker.process, path) is None:
        why = "how this worker gets its code is out of sight"
        worker.process.machine.doubt(worker.origin, why, Unknown.FILES)
        mount(worker.process, "", REPOSITORY_FOLDER)


def guess_paths(process: Process, text: Text, near: str) -> None:
    """Maps each absolute path by its longest ending in the repository, if files are in doubt."""
    files = process.machine.files
    if not process.machine.doubts.about(Unknown.FILES):
        return
    for path in map(posixpath.normpath, _ABSOLUTE_PATH.findall(text.value)):
        if files.has_file(path) or files.find_folder(path) is not None:
            continue
        for candidate in _endings(path, near):
            if files.snapshot.has(candidate) or files.snapshot.has_folder(candidate):
                mount(process, candidate, path)
                break


def _endings(path: str, near: str) -> Iterator[str]:
    parts = path.split("/")
    for index in range(1, len(parts)):
        for folder in ancestors(posixpath.dirname(near)):
            yield join_path(folder, "/".join(parts[index:]))


def chart_values(
    platforms: Platforms, paths: Sequence[str], is_chart: Callable[[Node], bool]
) -> Iterator[tuple[str, Node]]:
    """Each file of values for a chart, laid over the `values.yaml` beside it."""
    repository = platforms.repository
    for folder in sorted({posixpath.dirname(path) for path in paths}):
        names = sorted(repository.snapshot.names(folder))
        siblings = [
            join_path(folder, name) for name in names if re.match(r"values.*\.ya?ml$", name)
        ]
        own = [path for path in paths if posixpath.dirname(path) == folder]
        roots = {path: repository.read_yaml(path) for path in dict.fromkeys([*siblings, *own])}
        base_path = next((path for path in roots if re.search(r"\bvalues\.ya?ml$", path)), "")
        base = roots.get(base_path)
        has_overlay = any(is_production_name(posixpath.basename(path)) for path in siblings)
        for path, root in roots.items():
            if root is None or (path == base_path and has_overlay):
                continue
            if path != base_path:
                root = root.merged_over(base)
            if is_chart(root):
                yield path, root


def new_container(platforms: Platforms, job: Job, origin: Origin, **fields: object) -> Container:
    """A container with the fields of Kubernetes, each a node or a list of nodes."""
    table = {}
    for key, value in fields.items():
        if not isinstance(value, Node):
            value = Node(value, origin)
        table[key] = value
    node = Node(table, origin)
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
