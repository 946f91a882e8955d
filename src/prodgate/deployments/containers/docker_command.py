"""The `docker` command."""

from prodgate.deployments.machine import Command, Process, Result


def docker(process: Process, command: Command) -> Result:
    process.machine.add_unseen_step(command.origin)
    return Result()
