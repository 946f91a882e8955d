"""Follows each DAG file on the workers that import it."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from pathspec import GitIgnoreSpec

from prodgate.deployments.filesystem import below
from prodgate.deployments.orchestrators.airflow.dags import AirflowCode
from prodgate.deployments.orchestrators.airflow.workers import dags_folder, find_workers
from prodgate.deployments.orchestrators.following import follow, report_unread
from prodgate.deployments.orchestrators.paths import mount, path_on
from prodgate.deployments.orchestrators.workers import Worker, best, unseen_worker
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.process import Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import Text
from prodgate.model import Run, Unknown
from prodgate.workspace import Snapshot, ancestors

_STARTS_TASK = r"\b\w+Operator\b(?=[(.)])|@task\b|\bDbt(?:Dag|TaskGroup)\(|PipelineTasksGroup\("
_AIRFLOW_3 = r"(?:airflow:(?:slim-)?|/runtime:)3\."
# Only the plainest patterns are taken, since another may be invalid, or may never end.
_PLAIN_GLOB = r"!?(?:[\w./*?-]|\[(?:0-9|a-z)\])+"
_PLAIN_REGEX = r"(?:(?:[\w./^$-]|\\[.d]|\[0-9\])*+(?:(?<=[.d\]])[*+])?){1,3}"


def airflow_runs(platforms: Platforms, paths: Sequence[str]) -> list[Run]:
    snapshot = platforms.repository.snapshot
    workers = find_workers(platforms, [path for path in paths if not path.endswith(".py")])
    is_airflow_3 = any(re.search(_AIRFLOW_3, one.process.machine.base_image) for one in workers)
    scripts = [path for path in paths if path.endswith(".py")]
    scripts = [path for path in scripts if not _is_ignored(snapshot, path, is_airflow_3)]
    for worker in workers:
        _supply_dags(worker, scripts)
    seen_by = {path: best([one for one in workers if _imports(one, path)]) for path in scripts}
    has_worker = any(seen_by.values())
    runs: list[Run] = []
    unread = set(scripts)
    for path in filter(partial(_may_define_dag, snapshot), scripts):
        chosen = seen_by[path]
        if not chosen and (_dags_folder_around(path) or not has_worker):
            chosen = [_unseen_worker(platforms, path)]
        for worker in chosen:
            code = follow(worker, partial(AirflowCode, path=path))
            runs += code.runs
            if code.tasks:
                unread.difference_update(code.runtime.importer.modules)
    report_unread(platforms, unread, _STARTS_TASK)
    return runs


def _may_define_dag(snapshot: Snapshot, path: str) -> bool:
    """Airflow imports only the files with these words."""
    text = (snapshot.peek(path) or "").lower()
    return ("airflow" in text or "cosmos" in text) and ("dag" in text or "asset" in text)


def _is_ignored(snapshot: Snapshot, path: str, is_airflow_3: bool) -> bool:
    """The patterns of `.airflowignore` are globs in Airflow 3, and regular expressions before."""
    for folder in ancestors(posixpath.dirname(path)):
        if ".airflowignore" not in snapshot.names(folder):
            continue
        text = snapshot.peek(join_path(folder, ".airflowignore")) or ""
        patterns = re.sub(r"#.*", "", text).split()
        name = below(folder, path) or ""
        globs = [one for one in patterns if re.fullmatch(_PLAIN_GLOB, one)]
        if GitIgnoreSpec.from_lines(globs).match_file(name):
            return True
        regexes = [one for one in patterns if re.fullmatch(_PLAIN_REGEX, one)]
        if not is_airflow_3 and any(re.search(one, name) for one in regexes):
            return True
    return False


def _dags_folder_around(path: str) -> str:
    folders = [one for one in ancestors(path) if posixpath.basename(one) == "dags"]
    return min(folders, default="")


def _imports(worker: Worker, path: str) -> bool:
    files, folder = worker.process.files, dags_folder(worker)
    parts = path.split("/")
    places = [path_on(worker.process, path) or ""]
    places += [posixpath.join(folder, *parts[index:]) for index in range(len(parts))]
    return any(below(folder, one) is not None and files.find_file(one) == path for one in places)


def _supply_dags(worker: Worker, scripts: Sequence[str]) -> None:
    """A worker whose DAG folder is empty gets its DAGs in a way that is out of sight."""
    folders = {_dags_folder_around(path) for path in scripts} - {""}
    if len(folders) == 1 and not any(_imports(worker, path) for path in scripts):
        why = "how this worker gets its DAGs is out of sight"
        worker.process.machine.doubt(worker.origin, why, Unknown.FILES)
        folder, target = folders.pop(), dags_folder(worker)
        mount(worker.process, posixpath.dirname(folder), posixpath.dirname(target))
        mount(worker.process, folder, target)


def _unseen_worker(platforms: Platforms, path: str) -> Worker:
    home, name = posixpath.split(_dags_folder_around(path) or posixpath.dirname(path))
    worker = unseen_worker(platforms, platforms.origin_of(path), home)
    home, variables = worker.process.directory or "/", worker.process.variables
    variables["AIRFLOW_HOME"] = Variable(Text.plain(home), worker.origin)
    variables["AIRFLOW__CORE__DAGS_FOLDER"] = Variable(Text.plain(posixpath.join(home, name)))
    return worker
