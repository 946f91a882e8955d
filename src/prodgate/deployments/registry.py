"""The list of sources of runs. Each one's reader loads only if the repository needs it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from prodgate.deployments import discovery
from prodgate.deployments.protocol import RunSource
from prodgate.model import KeyPath, Run

if TYPE_CHECKING:
    from prodgate.deployments.command_line import CommandLine, Result
    from prodgate.deployments.platforms import Platforms
    from prodgate.deployments.process import Process


def _github_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.github.workflows import workflow_runs

    return [run for path in paths for run in workflow_runs(platforms.repository, platforms, path)]


def _gitlab_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.gitlab.jobs import gitlab_runs

    return [run for path in paths for run in gitlab_runs(platforms.repository, platforms, path)]


def _compose_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.containers.compose import compose_runs

    return compose_runs(platforms.images, paths)


def _kubernetes_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.containers.kubernetes import Manifests

    return list(Manifests(platforms.images).runs())


def _rendered_runs(platforms: "Platforms", texts: Sequence[str]) -> list[Run]:
    from prodgate.deployments.containers.kubernetes import rendered_runs

    platforms.repository.manifests = texts
    return rendered_runs(platforms.images, texts)


def _chart_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.containers.charts import note_charts

    note_charts(platforms.repository, paths)
    return []


def _dockerfile_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    return platforms.images.unused_image_runs()


def _docker(platforms: "Platforms", process: "Process", command: "CommandLine") -> "Result":
    from prodgate.deployments.containers.docker_command import docker

    return docker(process, command, platforms.images)


def _airflow_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.orchestrators.airflow.runs import airflow_runs

    return airflow_runs(platforms, paths)


def _airflow(platforms: "Platforms", process: "Process", command: "CommandLine") -> "Result":
    from prodgate.deployments.orchestrators.airflow.entrypoint import run_airflow

    return run_airflow(process, command)


def _dagster_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.orchestrators.dagster.runs import dagster_runs

    return dagster_runs(platforms, paths)


def _prefect_runs(platforms: "Platforms", paths: Sequence[str]) -> list[Run]:
    from prodgate.deployments.orchestrators.prefect.runs import prefect_runs

    return prefect_runs(platforms, paths)


def _names_secret_of_chart(key: KeyPath) -> bool:
    match key:
        case (*_, "secret" | "envSecrets", int(), _):
            return True
    return bool(key) and str(key[-1]).lower().endswith("secretname")


def _is_login_of_service(key: KeyPath) -> bool:
    """A service of a GitHub job is a container that ends with the job."""
    match key:
        case ("jobs", _, "services", _, "env", _):
            return True
    return False


def _names_compose_secret(key: KeyPath) -> bool:
    match key:
        case ("services", _, "secrets", *_) | ("secrets", _, "file" | "environment" | "name"):
            return True
    return False


def _names_kubernetes_secret(key: KeyPath) -> bool:
    return len(key) > 1 and key[-2] in ("secretKeyRef", "secretRef", "configMapKeyRef")


# Jobs come first, as they build the images that the others start. Orchestrators come last, as
# the others start their workers.
SOURCES = (
    RunSource(
        "github", discovery.find_workflows, _github_runs, is_only_a_name=_is_login_of_service
    ),
    RunSource("gitlab", discovery.find_gitlab_files, _gitlab_runs),
    RunSource(
        "compose", discovery.find_compose_files, _compose_runs, is_only_a_name=_names_compose_secret
    ),
    RunSource("rendered", lambda candidates: candidates.manifests, _rendered_runs),
    RunSource("helm", discovery.find_charts, _chart_runs),
    RunSource(
        "kubernetes",
        discovery.find_workloads,
        _kubernetes_runs,
        is_only_a_name=_names_kubernetes_secret,
    ),
    RunSource("kubernetes data", discovery.find_kubernetes_data),
    RunSource(
        "dockerfile",
        discovery.find_dockerfiles,
        _dockerfile_runs,
        programs=("docker", "docker-compose", "podman"),
        run_command=_docker,
    ),
    RunSource(
        "airflow",
        partial(discovery.find_orchestrated, "airflow"),
        _airflow_runs,
        programs=("airflow",),
        run_command=_airflow,
        servers=("airflow",),
        is_only_a_name=_names_secret_of_chart,
    ),
    RunSource(
        "dagster",
        partial(discovery.find_orchestrated, "dagster"),
        _dagster_runs,
        servers=("dagster", "dg", "dagster-daemon", "dagster-cloud"),
    ),
    RunSource(
        "prefect",
        partial(discovery.find_orchestrated, "prefect"),
        _prefect_runs,
        servers=("prefect",),
    ),
)


def is_only_a_name(key: KeyPath) -> bool:
    """Whether a deployment file's value names a secret, or is the login of a throwaway service."""
    return any(source.is_only_a_name and source.is_only_a_name(key) for source in SOURCES)
