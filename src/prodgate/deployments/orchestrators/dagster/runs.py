"""Follows each code location of Dagster on its best worker."""

import re
from collections.abc import Sequence
from functools import partial

from prodgate.deployments.orchestrators.dagster.definitions import DagsterCode
from prodgate.deployments.orchestrators.dagster.locations import Location
from prodgate.deployments.orchestrators.dagster.workers import launched, served, unseen
from prodgate.deployments.orchestrators.following import follow, report_unread
from prodgate.deployments.orchestrators.paths import missing_run
from prodgate.deployments.orchestrators.workers import Rank
from prodgate.deployments.platforms import Platforms
from prodgate.model import Run

_STARTS_TASK = r"@(?:\w+\.)?(?:dbt|dlt)_assets\b|\.cli\(|\bdlt\.pipeline\("
_RUNS_ASSETS = r"\b(?:materialize|execute_in_process)\("


def dagster_runs(platforms: Platforms, paths: Sequence[str]) -> list[Run]:
    scripts = [path for path in paths if path.endswith(".py")]
    locations = list(launched(platforms))
    on_servers = list(served(platforms, [path for path in paths if not path.endswith(".py")]))
    if not on_servers and not any(one.worker.process.job.production for one in locations):
        if _has_own_launcher(platforms, scripts):
            return []
        on_servers = unseen(platforms, scripts)
    locations += _on_best_workers(on_servers)
    runs: list[Run] = []
    unread = set(scripts)
    for location in locations:
        if location.missing_at:
            runs.append(missing_run(location.worker.process, location.missing_at, location.path))
            unread.clear()
            continue
        code = follow(location.worker, partial(DagsterCode, location=location))
        runs += code.runs
        unread.difference_update(code.runtime.importer.modules)
    report_unread(platforms, unread, _STARTS_TASK)
    return runs


def _on_best_workers(locations: Sequence[Location]) -> list[Location]:
    ranks: dict[str, Rank] = {}
    for one in locations:
        ranks[one.path] = max(one.worker.rank, ranks.get(one.path, Rank.UNSEEN))
    return [one for one in locations if one.worker.rank is ranks[one.path]]


def _has_own_launcher(platforms: Platforms, scripts: Sequence[str]) -> bool:
    """Whether production starts a script that runs the assets itself, and so needs no server."""
    started = {run.script for run in platforms.runs if run.production}
    texts = [platforms.repository.snapshot.peek(path) for path in scripts if path in started]
    return any(re.search(_RUNS_ASSETS, text or "") for text in texts)
