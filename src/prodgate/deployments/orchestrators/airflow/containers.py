"""The operators that start a container. It gets none of the worker's variables."""

from collections.abc import Callable

from prodgate.analysis.python.interpreter.values import (
    INHERITED,
    Table,
    Value,
    entries_of,
    items_of,
)
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.containers.container import Container
from prodgate.deployments.orchestrators.chart_values import new_container
from prodgate.deployments.orchestrators.objects import Record, constructor
from prodgate.deployments.orchestrators.task_process import TaskProcess
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Unknown

# The arguments that may give a container more variables or files.
_HIDING_ARGUMENTS = (
    *("pod_template_file", "pod_template_dict", "full_pod_spec", "init_containers"),
    *("env_from", "configmaps", "volume_mounts", "mounts", "volumes"),
)


def find_model(dotted: str) -> Value | None:
    """A class of Kubernetes' client, such as `V1EnvVar`."""
    name = dotted.rpartition(".")[2]
    if name.startswith("V1"):
        return constructor(name, "name value")
    return None


def _run_pod(platforms: Platforms, operator: Record, task: TaskProcess) -> None:
    _leave_worker(task, operator.get("env_vars"))
    for secret in _objects(task, operator.get("secrets")):
        name = secret.get("deploy_target").text
        if secret.get("deploy_type").text != "env":
            task.doubt("this pod mounts a secret", Unknown.VARIABLES, Unknown.FILES)
        elif name:
            task.set_variable(name.upper(), Text.declared())
        else:
            task.doubt("the keys of this Secret are out of sight", Unknown.VARIABLES)
    if any("vault" in str(key) for key in entries_of(operator.get("annotations"))):
        task.doubt("an annotation of this pod may inject secrets", Unknown.VARIABLES)
    _add_pod_variables(task, operator.get("env_vars"))
    container = new_container(platforms, task.origin, ())
    container.job = task.process.job
    container.entrypoint = task.words(operator.get("cmds")) or None
    container.command = task.words(operator.get("arguments"))
    container.identities = ("aws", "azure", "gcp")  # The cluster may bind its account to one.
    _start(platforms, operator, task, container)


def _add_pod_variables(task: TaskProcess, value: Value) -> None:
    if type(value.data) is not Table or not value.data.is_list:
        task.add_variables(value)
        return
    for variable in _objects(task, value):
        name = variable.get("name").text
        if not name:
            task.doubt("the variables of this pod are computed", Unknown.VARIABLES)
        elif variable.has("value"):
            task.add_variable(name, variable.get("value"))
        else:
            task.set_variable(name, Text.declared())


def _objects(task: TaskProcess, value: Value) -> list[Record]:
    if value.data is None:
        return []
    items, is_open = items_of(value)
    found = [record for item in items if (record := task.record(item))]
    if is_open or len(found) < len(items):
        task.doubt("the variables of this pod are computed", Unknown.VARIABLES)
    return found


def _run_docker(platforms: Platforms, operator: Record, task: TaskProcess) -> None:
    from_file = {}
    if operator.has("env_file"):
        path = task.text(operator.get("env_file"))
        from_file = load_env_file(task.process, path, Format.DOCKER_ENV)
    _leave_worker(task, operator.get("environment"))
    if operator.has("env_file") and not from_file:
        task.doubt("the env file of this task is out of sight", Unknown.VARIABLES)
    task.add_variables(operator.get("environment"))
    task.add_variables(operator.get("private_environment"))
    task.process.variables |= from_file
    container = Container(task.process.job, task.origin)
    container.entrypoint = task.command_words(operator.get("entrypoint")) or None
    container.command = task.command_words(operator.get("command"))
    if operator.has("working_dir"):
        container.directory = task.text(operator.get("working_dir"))
    _start(platforms, operator, task, container)


def _leave_worker(task: TaskProcess, variables: Value) -> None:
    """From here on, the task's process collects only what its container is given."""
    task.has_templates = True
    process = task.process
    if INHERITED in entries_of(variables):
        process.doubts |= filter(None, [process.machine.doubts.about(Unknown.VARIABLES)])
    else:
        process.variables = {}
        process.doubts = process.doubts.without(Unknown.VARIABLES, Unknown.FILES)


def _start(platforms: Platforms, operator: Record, task: TaskProcess, container: Container) -> None:
    for name in filter(operator.has, _HIDING_ARGUMENTS):
        task.doubt(f"its `{name}` may hold settings", Unknown.VARIABLES, Unknown.FILES)
    image = task.text(operator.get("image"))
    container.variables |= task.process.variables
    container.doubts |= task.process.doubts
    task.command = Text.join([*(container.entrypoint or ()), *(container.command or ())], " ")
    images, near = platforms.images, task.origin.path
    build = None
    if not container.has_command:
        build = images.likely_build(image, near, is_job=False)
    if build:
        runs = images.start_built(container, build)
    else:
        runs = images.start_named(container, image, near)
    task.process.machine.runs += [run._replace(origin=task.origin) for run in runs]


OPERATORS: dict[str, Callable[[Platforms, Record, TaskProcess], None]] = {
    "DockerOperator": _run_docker,
    "KubernetesPodOperator": _run_pod,
    "EksPodOperator": _run_pod,
    "GKEStartPodOperator": _run_pod,
}
