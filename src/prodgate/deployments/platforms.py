"""Collects the runs of every platform. Each reader loads only if the repository needs it."""

from functools import cached_property
from typing import TYPE_CHECKING

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands import run_command
from prodgate.deployments.process import Process
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import Text
from prodgate.model import Run

if TYPE_CHECKING:
    from prodgate.deployments.containers.images import Images

_DOCKER = ("docker", "docker-compose", "podman")


class Platforms:
    """The readers of one repository. It is also the shell that each of them is given."""

    def __init__(self, repository: RepositoryScan) -> None:
        self.repository = repository

    def runs(self) -> list[Run]:
        """Jobs come first, as they build the images that the others start."""
        files = self.repository.deployment_files
        runs: list[Run] = []
        for path in files.workflows:
            from prodgate.deployments.github.workflows import workflow_runs

            runs += workflow_runs(self.repository, self, path)
        for path in files.gitlab:
            from prodgate.deployments.gitlab.jobs import gitlab_runs

            runs += gitlab_runs(self.repository, self, path)
        if files.compose:
            from prodgate.deployments.containers.compose import compose_runs

            runs += compose_runs(self._images, files.compose)
        if files.workloads:
            from prodgate.deployments.containers.kubernetes import Manifests

            runs += Manifests(self._images).runs()
        if files.dockerfiles:
            runs += self._images.unused_image_runs()
        return runs

    def run_script(self, process: Process, script: Text) -> Result:
        from prodgate.deployments.shell.interpreter import run_script

        return run_script(process, script)

    def run_command(self, process: Process, command: CommandLine) -> Result:
        if command.program not in _DOCKER:
            return run_command(process, command)
        from prodgate.deployments.containers.docker_command import docker

        return docker(process, command, self._images)

    @cached_property
    def _images(self) -> "Images":
        from prodgate.deployments.containers.images import Images

        return Images(self.repository, self)
