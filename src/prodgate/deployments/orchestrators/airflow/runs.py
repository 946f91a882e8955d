"""Finds Airflow's workers, and follows the DAG files that each one imports."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from pathspec import GitIgnoreSpec

from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.image import Image
from prodgate.deployments.filesystem import Mount, below
from prodgate.deployments.orchestrators.airflow.dags import AirflowCode
from prodgate.deployments.orchestrators.tasks import report_unread
from prodgate.deployments.orchestrators.workers import (
    Rank,
    Worker,
    best,
    chart_values,
    env_entries,
    env_entry,
    hosted_worker,
    mount,
    new_container,
    new_worker,
    path_on,
    process_of,
    servers,
    unseen_worker,
    worker_of,
)
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.process import Job, Process, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import Text
from prodgate.documents import Format, parse_text
from prodgate.model import Node, Origin, Run, Source, Unknown
from prodgate.workspace import Snapshot, ancestors

_BASE = r"(?im)^FROM +(?:--\S+ +)?\S*(?:apache/airflow|astro\S*[/-]runtime)\b.*"
_STARTS_TASK = r"\b\w+Operator\b(?=[(.)])|@task\b|\bDbt(?:Dag|TaskGroup)\(|PipelineTasksGroup\("
_CHART_KEYS = ("executor", "defaultAirflowRepository", "airflowVersion")
_SCHEDULER = [Text.plain("airflow"), Text.plain("scheduler")]
_GIT_SYNC_FOLDER = "/opt/airflow/dags/repo"


def airflow_runs(platforms: Platforms, paths: Sequence[str]) -> list[Run]:
    snapshot = platforms.repository.snapshot
    scripts = [path for path in paths if path.endswith(".py") and not _is_ignored(snapshot, path)]
    workers = [*_started_workers(platforms), *_image_workers(platforms)]
    workers += _chart_workers(platforms, [path for path in paths if not path.endswith(".py")])
    for worker in workers:
        _prepare(worker, scripts)
    seen_by = {path: best([one for one in workers if _imports(one, path)]) for path in scripts}
    has_worker = any(seen_by.values())
    runs: list[Run] = []
    unread = set(scripts)
    for path in filter(partial(_may_define_dag, snapshot), scripts):
        chosen = seen_by[path]
        if not chosen and (_dags_folder_around(path) or not has_worker):
            chosen = [_unseen_worker(platforms, path)]
        for worker in chosen:
            load = partial(AirflowCode.load, path=path, folder=_dags_folder(worker.process))
            code = AirflowCode.follow(platforms, worker, load)
            runs += code.runs
            if code.tasks:
                unread -= code.runtime.importer.modules.keys()
    report_unread(platforms, sorted(unread), _STARTS_TASK)
    return runs


def _may_define_dag(snapshot: Snapshot, path: str) -> bool:
    """Airflow imports only the files with these words."""
    text = (snapshot.peek(path) or "").lower()
    return ("airflow" in text or "cosmos" in text) and ("dag" in text or "asset" in text)


def _is_ignored(snapshot: Snapshot, path: str) -> bool:
    """The patterns of `.airflowignore` are globs in Airflow 3, and regular expressions before."""
    for folder in ancestors(posixpath.dirname(path)):
        if ".airflowignore" not in snapshot.names(folder):
            continue
        text = snapshot.peek(join_path(folder, ".airflowignore")) or ""
        patterns = [line.partition("#")[0].strip() for line in text.splitlines()]
        # Only the plainest of regular expressions are taken, since another may never end.
        globs = [re.sub(r"\.\*", "*", pattern).replace("\\.", ".") for pattern in patterns]
        globs = [glob for glob in globs if re.fullmatch(r"!?[\w./*?-]+", glob)]
        if GitIgnoreSpec.from_lines(globs).match_file(below(folder, path) or ""):
            return True
    return False


def _dags_folder_around(path: str) -> str:
    folders = ancestors(posixpath.dirname(path))
    return next((one for one in reversed(list(folders)) if posixpath.basename(one) == "dags"), "")


def _dags_folder(process: Process) -> str:
    variables = process.variables
    home = posixpath.join(process.machine.home or "/root", "airflow")
    if "AIRFLOW_HOME" in variables:
        home = variables["AIRFLOW_HOME"].text.value
    if "AIRFLOW__CORE__DAGS_FOLDER" in variables:
        return posixpath.normpath(variables["AIRFLOW__CORE__DAGS_FOLDER"].text.value)
    return posixpath.join(home, "dags")


def _imports(worker: Worker, path: str) -> bool:
    files, folder = worker.process.machine.files, _dags_folder(worker.process)
    parts = path.split("/")
    places = [path_on(worker.process, path) or ""]
    places += [posixpath.join(folder, *parts[index:]) for index in range(len(parts))]
    return any(below(folder, one) is not None and files.find_file(one) == path for one in places)


def _prepare(worker: Worker, scripts: Sequence[str]) -> None:
    process = worker.process
    # A worker whose DAG folder is empty gets its DAGs in a way that is out of sight.
    folders = {_dags_folder_around(path) for path in scripts} - {""}
    if len(folders) == 1 and not any(_imports(worker, path) for path in scripts):
        why = "how this worker gets its DAGs is out of sight"
        process.machine.doubt(worker.origin, why, Unknown.FILES)
        mount(process, posixpath.dirname(min(folders)), posixpath.dirname(_dags_folder(process)))
        mount(process, min(folders), _dags_folder(process))


def _unseen_worker(platforms: Platforms, path: str) -> Worker:
    dags = _dags_folder_around(path) or posixpath.dirname(path)
    origin = platforms.origin_of(path)
    worker = unseen_worker(platforms, origin, posixpath.dirname(dags))
    folder = posixpath.join(worker.process.directory or "/", posixpath.basename(dags))
    worker.process.variables["AIRFLOW__CORE__DAGS_FOLDER"] = Variable(Text.plain(folder))
    worker.process.variables["AIRFLOW_HOME"] = Variable(
        Text.plain(posixpath.dirname(folder)), origin
    )
    return worker


def _started_workers(platforms: Platforms) -> list[Worker]:
    """With Celery, tasks run on its workers. Otherwise they are children of the scheduler."""
    celery, schedulers = [], []
    for run, arguments in servers(platforms, "airflow"):
        if re.search(r"\b(?:celery|edge) worker\b", arguments):
            celery.append(_worker_of(run))
        elif re.match(r"scheduler|standalone", arguments):
            schedulers.append(_worker_of(run))
    ranks = {worker.rank for worker in celery}
    return [*celery, *(worker for worker in schedulers if worker.rank not in ranks)]


def _worker_of(run: Run) -> Worker:
    worker = worker_of(run)
    process = worker.process
    if "Kubernetes" in run.variables.get("AIRFLOW__CORE__EXECUTOR", Node("")).text:
        why = "each task runs in a pod, whose template is out of sight"
        process.doubt(run.origin, why, Unknown.VARIABLES)
    return worker


def _dockerfiles(platforms: Platforms) -> Iterator[tuple[Origin, Image]]:
    """The images that start from Airflow's or Astro's, each with the line that says so."""
    repository = platforms.repository
    for path in repository.deployment_files["dockerfile"]:
        match = re.search(_BASE, repository.snapshot.peek(path) or "")
        image = match and platforms.images.image_of(path)
        if match and image:
            yield platforms.origin_of(path, *match.span()), image


def _image_workers(platforms: Platforms) -> Iterator[Worker]:
    for origin, image in _dockerfiles(platforms):
        process = _scheduler(Container(Job(origin.path), origin), image)
        if "astro" in process.machine.base_image:
            yield hosted_worker(process, origin, "Astro")
        else:
            process.doubt(origin, "nothing in sight starts this image", Unknown.VARIABLES)
            yield new_worker(process, origin, Rank.IMAGE)


def _scheduler(container: Container, image: Image) -> Process:
    container.entrypoint = _SCHEDULER
    return process_of(container.start(image)[-1])


def _is_chart(root: Node) -> bool:
    values = root.get("airflow") or root
    has_key = any(key in values.table for key in _CHART_KEYS)
    return has_key or bool(values.get("images", "airflow") or values.get("dags", "gitSync"))


def _chart_workers(platforms: Platforms, paths: Sequence[str]) -> Iterator[Worker]:
    for path, root in chart_values(platforms, paths, _is_chart):
        values = root.get("airflow") or root
        origin = platforms.origin_of(path)
        env = [*env_entries(values.at("env")), *env_entries(values.at("workers", "env"))]
        env += [env_entry(secret.at("envName")) for secret in values.at("secret").items]
        env += _embedded(values.at("extraEnv"))
        sources = _embedded(values.at("extraEnvFrom"))
        container = new_container(platforms, Job(path), origin, env=env, envFrom=sources)
        for volumes in (values.at("volumeMounts"), values.at("workers", "extraVolumeMounts")):
            if volumes.items:
                container.doubt(volumes.origin, "this volume may hold settings", Unknown.FILES)
        sync = values.at("dags", "gitSync")
        if sync.at("enabled").value:
            is_committed = platforms.repository.snapshot.is_exposed
            container.mounts.append(Mount("", _GIT_SYNC_FOLDER, is_committed))
            folder = Text.plain(posixpath.join(_GIT_SYNC_FOLDER, sync.at("subPath").text))
            container.variables["AIRFLOW__CORE__DAGS_FOLDER"] = Variable(folder)
        process = _scheduler(container, _chart_image(platforms, values, origin))
        yield hosted_worker(process, origin, "the chart")


def _chart_image(platforms: Platforms, values: Node, origin: Origin) -> Image:
    """The only Airflow image of the repository, or else Airflow's own with unseen packages."""
    name = values.get("images", "airflow", "repository") or values.at("defaultAirflowRepository")
    images = [image for _, image in _dockerfiles(platforms)]
    if len(images) == 1 and name.text not in ("", "apache/airflow"):
        return images[0]
    stock = Text.plain("apache/airflow").placed_at(origin)
    image = Image.named(platforms.repository, platforms, stock)
    image.process.machine.add_unseen_step(origin, "the image of this chart is built elsewhere")
    return image


def _embedded(node: Node) -> list[Node]:
    """The items of a list that the chart takes as YAML in text. They are placed at that text."""
    if not node.text:
        return node.items
    text = re.sub(r"\{\{.*?\}\}", "${FILLED_LATER}", node.text)
    root = parse_text(Source(node.origin.path, text), Format.YAML).root or Node(None)
    return Node.from_data(root.to_python(), node.origin).items
