"""The `helm` command in a job, which says with which files of values a chart is deployed."""

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.others import run_other
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.process import Process
from prodgate.model import is_development_name, is_production_name, words

# A release with one of these words is a rehearsal, although its job counts as production.
_REHEARSALS = frozenset({"e2e", "preview", "qa", "stage", "staging", "stg", "uat"})


def helm(process: Process, command: CommandLine) -> Result:
    options = Options(command.arguments, "-f|--values -n|--namespace", anywhere=True)
    is_rehearsal = not _REHEARSALS.isdisjoint(words(f"{process.job.name} {command.line}"))
    if options.subcommand in ("upgrade", "install") and process.job.production and not is_rehearsal:
        _note_release(process, options)
    return run_other(process, command)


def _note_release(process: Process, options: Options) -> None:
    repository = process.machine.repository
    named = [path for value in options.values("--values") for path in value.split(r"[^,]+")]
    if any(is_development_name(path.value) for path in named):
        return
    for path in named:
        if path.value != "-" and process.certainly_lacks(path):
            repository.cannot_follow(path.origin, Obstacle.MISSING_VALUES, essential=True)
    found = [process.find_file(path.value) for path in named]
    values = [path for path in found if path]
    # A word out of sight may name more files.
    if len(values) < len(named) or not (values or all(one.is_known for one in options.rest)):
        return
    for word in options.rest[1:]:
        if chart := process.find_file(f"{word.value}/Chart.yaml"):
            if not any(map(is_production_name, repository.deployed_values.get(chart, ()))):
                repository.deployed_values[chart] = values
            return
