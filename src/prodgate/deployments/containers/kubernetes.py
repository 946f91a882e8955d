"""Finds the runs of Kubernetes workloads."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property

from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.images import Images, image_name
from prodgate.deployments.containers.kubernetes_data import (
    DataObjects,
    filled_text,
    listed_objects,
    objects_in,
)
from prodgate.deployments.containers.kubernetes_values import ContainerValues
from prodgate.deployments.containers.kustomize import Kustomizations, Patches
from prodgate.deployments.containers.rendered import RenderedSource
from prodgate.deployments.facts import Cause, Obstacle, Unrendered
from prodgate.deployments.process import Job, Variable
from prodgate.deployments.text import COMPUTED, Text
from prodgate.deployments.yaml_forms import check_keys
from prodgate.documents import Format, parse_text
from prodgate.model import PYTHON_PROGRAM, Fault, Node, Run, Unknown, is_development_name

# Where each kind of workload has the specification of its pod.
_POD_PATHS = {
    "Pod": (),
    "Job": ("spec", "template"),
    "Deployment": ("spec", "template"),
    "DaemonSet": ("spec", "template"),
    "ReplicaSet": ("spec", "template"),
    "StatefulSet": ("spec", "template"),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
}
_NAME = r"[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?"
# Capitals in a row, or two underscores, mark a placeholder.
_WRITTEN_OUT = r"(?!.*(?:[A-Z]{2}|__))[A-Za-z0-9][\w.-]*"
_LONGEST_CRON_NAME = 52
_SECRET_INJECTORS = r"vault|secret|doppler|infisical|1password"
_FILLER = rb"envsubst|postBuild|replace-?tokens|\bsed "
_SCRIPTS = r"(?i)(?:\.(?:ya?ml|sh|mk|md|tf)|(?:make|just|jenkins)file)$"
_PLACEHOLDER = r"\$\{\w+[^}]{0,200}\}"
_SERVICE_VARIABLES = ("*_SERVICE_HOST", "*_SERVICE_PORT*", "*_PORT_*_TCP*", "KUBERNETES_PORT")
_POD_KEYS = (
    "activeDeadlineSeconds affinity automountServiceAccountToken containers dnsConfig dnsPolicy "
    "enableServiceLinks hostAliases hostIPC hostNetwork hostPID hostUsers hostname "
    "imagePullSecrets initContainers nodeName nodeSelector os overhead preemptionPolicy priority "
    "priorityClassName readinessGates resourceClaims resources restartPolicy runtimeClassName "
    "schedulerName schedulingGates securityContext serviceAccount serviceAccountName "
    "setHostnameAsFQDN shareProcessNamespace subdomain terminationGracePeriodSeconds tolerations "
    "topologySpreadConstraints volumes"
)
_CONTAINER_KEYS = (
    "args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports "
    "readinessProbe resizePolicy resources restartPolicy securityContext startupProbe stdin "
    "stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices volumeMounts "
    "workingDir"
)


def rendered_runs(images: Images, texts: Sequence[str]) -> list[Run]:
    """The runs of manifests that Helm or Kustomize has rendered."""
    objects = []
    for text in texts:
        document = parse_text(RenderedSource(images.repository, text), Format.YAML_STREAM)
        objects += listed_objects(document.roots)
    manifests = Manifests(images, objects)
    return [run for node in objects for run in manifests.object_runs(node.origin.path, node)]


class Manifests:
    """The Kubernetes objects of a repository, or else those that were `rendered` from it."""

    def __init__(self, images: Images, rendered: Sequence[Node] = ()) -> None:
        self.rendered = rendered
        self.images = images
        self.repository = images.repository
        self.kustomizations = Kustomizations(images.repository)
        self.data = DataObjects(images.repository, self.kustomizations, rendered)

    def runs(self) -> Iterator[Run]:
        repository = self.repository
        for path in repository.deployment_files["kubernetes"]:
            if path in repository.supplied or path in self.kustomizations.patch_files:
                continue
            if repository.manifests and repository.snapshot.peek(path) in repository.manifests:
                continue
            for workload in objects_in(repository, path):
                yield from self.object_runs(path, workload)

    def object_runs(self, path: str, workload: Node) -> list[Run]:
        kind = workload.at("kind")
        name = workload.at("metadata", "name").text or workload.at("metadata", "generateName").text
        namespace = workload.at("metadata", "namespace").text
        names = (path, name, self.kustomizations.namespace_of(path) or namespace)
        production = not any(map(is_development_name, names))
        if kind.text not in _POD_PATHS:
            text = str(workload.at("spec").to_python())
            if "'image'" in text and self.repository.names_pipeline(text):
                obstacle = Obstacle.UNKNOWN_FORM
                self.repository.cannot_follow(kind.origin, obstacle, production=production)
            return []
        job = Job(f"{path}:{name}", production=production, scheduled=kind.text == "CronJob")
        runs = list(self._workload_runs(path, workload, job))
        # A Deployment that starts Python is most often a server.
        if any(run.program != PYTHON_PROGRAM or kind.text.endswith("Job") for run in runs):
            self._note_gaps(path, workload, job)
        return runs

    def _note_gaps(self, path: str, workload: Node, job: Job) -> None:
        """Notes what changes a job before it is applied. Kubernetes leaves `${NAME}` as it is."""
        for node in workload.scalars():
            is_variable = node.origin.key[-3::2] == ("env", "value")
            if is_variable and re.search(_PLACEHOLDER, node.text) and not self._has_filler:
                obstacle = Obstacle.UNFILLED
                self.repository.cannot_follow(node.origin, obstacle, production=job.production)
        if patches := self._patches_of(path):
            for folder, origin in patches.overlays.items():
                command = shlex.join(["kustomize", "build", folder or "."])
                self.repository.cannot_follow(origin, Unrendered("overlay", command))

    def _workload_runs(self, path: str, workload: Node, job: Job) -> Iterator[Run]:
        kind = workload.at("kind").text
        namespace = workload.at("metadata", "namespace").text
        pod = workload.at(*_POD_PATHS[kind])
        spec = pod.at("spec")
        for node in [*spec.at("initContainers").items, *spec.at("containers").items]:
            # Without an image, it is a patch of another object.
            if node.get("image") is None:
                continue
            container = self.container(path, job, pod, node, namespace)
            container.facts += check_keys(container, spec, _POD_KEYS)
            container.facts += check_keys(container, node, _CONTAINER_KEYS)
            container.facts += self._name_faults(workload.at("metadata", "name"), kind)
            container.facts += self._name_faults(node.at("name"))
            reference = filled_text(node.at("image"))
            build = None
            if not container.has_command and image_name(reference.value) not in self.images.builds:
                build = self.images.likely_build(reference, path, is_job=kind.endswith("Job"))
            if build:
                yield from self.images.start_built(container, build)
            else:
                yield from self.images.start_named(container, reference, path)

    def _name_faults(self, name: Node, kind: str = "") -> list[Fault]:
        length = len(name.text.replace("release-name", ""))
        is_too_long = kind == "CronJob" and length > _LONGEST_CRON_NAME
        if re.fullmatch(_NAME, name.text) and not is_too_long:
            return []
        if not re.fullmatch(_WRITTEN_OUT, name.text) or (not self.rendered and self._has_filler):
            return []
        return [Fault(Cause.INVALID_NAME, name.origin, [name.text])]

    def container(self, path: str, job: Job, pod: Node, node: Node, namespace: str) -> Container:
        named_at = node.get("command") or node.get("args") or node.at("image")
        container = Container(job, named_at.origin)
        container.platform_variables = _SERVICE_VARIABLES
        for holder in (pod.at("spec"), node):
            user = holder.at("securityContext", "runAsUser")
            container.user = Text.of_node(user).value or container.user
        patches = self._patches_of(path)
        values = ContainerValues(container, self.data, path, namespace, patches)
        values.add_variables(node)
        if node.get("command"):
            container.entrypoint = [values.expanded(item) for item in node.at("command").items]
        container.command = [values.expanded(item) for item in node.at("args").items]
        if node.get("workingDir"):
            container.directory = filled_text(node.at("workingDir"))
        volumes = {each.at("name").text: each for each in pod.at("spec", "volumes").items}
        for mount in node.at("volumeMounts").items:
            values.mount(mount, volumes.get(mount.at("name").text, Node({})))
        if pod.get("spec", "serviceAccountName"):
            # The cluster may have bound that account to an identity in its cloud.
            container.identities = ("aws", "azure", "gcp")
        for key, annotation in pod.at("metadata", "annotations").table.items():
            if re.search(_SECRET_INJECTORS, key):
                why = "this annotation may inject secrets"
                container.doubt(annotation.origin, why, Unknown.VARIABLES)
        if hook := node.get("lifecycle", "postStart"):
            container.doubt(hook.origin, "this hook may write settings", Unknown.VARIABLES)
        if patches:
            _allow_for_patches(container, node, patches)
        return container

    def _patches_of(self, path: str) -> Patches | None:
        if self.rendered:
            return None
        return self.kustomizations.patches_of(path)

    @cached_property
    def _has_filler(self) -> bool:
        """Whether a job or a script of the repository may fill placeholders in."""
        snapshot = self.repository.snapshot
        paths = [path for path in snapshot.files_below("") if re.search(_SCRIPTS, path)]
        return any(re.search(_FILLER, data) for data in snapshot.read_all(paths))


def _allow_for_patches(container: Container, node: Node, patches: Patches) -> None:
    why = "Kustomize may change the job here"
    container.doubt(patches.origin, why, Unknown.VARIABLES)
    for name in container.variables.keys() & patches.words:
        container.variables[name] = container.variables[name]._replace(text=COMPUTED)
    if node.get("envFrom"):
        for name, origin in patches.generated.items():
            container.variables.setdefault(name, Variable(COMPUTED, origin))
    if patches.words & {"args", "command", "workingDir", "volumeMounts"}:
        container.doubt(patches.origin, why, Unknown.COMMAND, Unknown.FILES)
        if container.has_command:
            container.command = [*(container.command or ()), COMPUTED]
