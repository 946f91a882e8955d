"""The operators that start a container. It gets none of the worker's variables."""

from collections.abc import Callable

from prodgate.analysis.python.interpreter.values import Table, Value, items_of
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.containers.container import Container
from prodgate.deployments.interpolation import split_words
from prodgate.deployments.orchestrators.arguments import Arguments
from prodgate.deployments.orchestrators.objects import Made, constructor
from prodgate.deployments.orchestrators.workers import new_container
from prodgate.deployments.platforms import Platforms
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Node, Unknown

# The arguments that may give a container more variables or files.
_HIDING_ARGUMENTS = (
    "pod_template_file",
    "pod_template_dict",
    "full_pod_spec",
    "volume_mounts",
    "init_containers",
    "mounts",
    "volumes",
)


def find_model(dotted: str) -> Value | None:
    """A class of Kubernetes' client, such as `V1EnvVar`."""
    name = dotted.rpartition(".")[2]
    if name.startswith("V1"):
        return constructor(name, "name value")
    return None


def _run_pod(platforms: Platforms, operator: Made, task: Arguments) -> None:
    _leave_worker(task)
    sources = [_source(task, item) for item in _objects(task, operator.get("env_from"))]
    for name in task.words(operator.get("configmaps")):
        sources.append(_reference("configMapRef", name))
    for secret in _objects(task, operator.get("secrets")):
        target = secret.get("deploy_target")
        if secret.get("deploy_type").text != "env":
            task.doubt("this pod mounts a secret", Unknown.VARIABLES, Unknown.FILES)
        elif target.text:
            task.set_variable(target.text.upper(), Text.declared())
        else:
            sources.append(_reference("secretRef", task.text(secret.get("secret"))))
    _add_pod_variables(task, operator.get("env_vars"))
    container = new_container(platforms, task.process.job, task.origin, envFrom=sources)
    container.entrypoint = task.words(operator.get("cmds")) or None
    container.command = task.words(operator.get("arguments"))
    container.identities = ("aws", "azure", "gcp")  # The cluster may bind its account to one.
    _start(platforms, operator, task, container)


def _add_pod_variables(task: Arguments, value: Value) -> None:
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


def _objects(task: Arguments, value: Value) -> list[Made]:
    if value.data is None:
        return []
    items, is_open = items_of(value)
    found = [made for item in items if (made := task.made(item))]
    if is_open or len(found) < len(items):
        task.doubt("the variables of this pod are computed", Unknown.VARIABLES)
    return found


def _source(task: Arguments, source: Made) -> Node:
    for argument, key in (("config_map_ref", "configMapRef"), ("secret_ref", "secretRef")):
        reference = task.made(source.get(argument))
        if reference and not source.has("prefix"):
            return _reference(key, task.text(reference.get("name")))
    return Node({}, task.origin)


def _reference(key: str, name: Text) -> Node:
    return Node.from_data({key: {"name": name.value}}, name.origin)


def _run_docker(platforms: Platforms, operator: Made, task: Arguments) -> None:
    from_file = {}
    if operator.has("env_file"):
        from_file = load_env_file(
            task.process, task.text(operator.get("env_file")), Format.DOCKER_ENV
        )
    _leave_worker(task)
    if operator.has("env_file") and not from_file:
        task.doubt("the env file of this task is out of sight", Unknown.VARIABLES)
    task.add_variables(operator.get("environment"))
    task.add_variables(operator.get("private_environment"))
    task.process.variables |= from_file
    container = Container(task.process.job, task.origin)
    container.entrypoint = _words(task, operator.get("entrypoint")) or None
    container.command = _words(task, operator.get("command"))
    if operator.has("working_dir"):
        container.directory = task.text(operator.get("working_dir"))
    _start(platforms, operator, task, container)


def _words(task: Arguments, value: Value) -> list[Text]:
    if value.data is None or any(type(option.data) is Table for option in value.options):
        return task.words(value)
    return split_words(task.text(value))


def _leave_worker(task: Arguments) -> None:
    """From here on, the task's process collects only what its container is given."""
    task.has_templates = True
    task.process.variables = {}
    task.process.doubts = task.process.doubts.without(Unknown.VARIABLES, Unknown.FILES)


def _start(platforms: Platforms, operator: Made, task: Arguments, container: Container) -> None:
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


OPERATORS: dict[str, Callable[[Platforms, Made, Arguments], None]] = {
    "DockerOperator": _run_docker,
    "KubernetesPodOperator": _run_pod,
    "EksPodOperator": _run_pod,
    "GKEStartPodOperator": _run_pod,
}
