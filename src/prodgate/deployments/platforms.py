"""Collects the runs of every platform. Each reader loads only if the repository has its files."""

from prodgate.deployments.repository import Repository
from prodgate.deployments.shell import Bash
from prodgate.model import Run


def all_runs(repository: Repository) -> list[Run]:
    files = repository.deployment_files
    shell = Bash()
    runs: list[Run] = []
    if files.workflows:
        from prodgate.deployments.github.workflows import workflow_runs

        for path in files.workflows:
            runs += workflow_runs(repository, shell, path)
    return runs
