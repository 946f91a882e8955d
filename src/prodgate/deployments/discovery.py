"""Lists the deployment files of a repository. This is all that runs if there are none."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from prodgate.workspace import Snapshot, is_template

WORKFLOWS_FOLDER = ".github/workflows"

_YAML = (".yml", ".yaml")
_SKIPPED_FOLDERS = frozenset({".devcontainer", "dbt_packages", "dbt_modules", "test", "tests"})
_SERVICES = r"(?m)^services:\s+[\w.-]+:\s(?s:.*?)^ +(?:build|image):"
_WORKLOAD = r"(?m)^[ -]*kind: *[\"']?(?:Job|CronJob|Deployment|StatefulSet|Pod)\b"
_KUBERNETES_DATA = r"(?m)^[ -]*kind: *[\"']?(?:ConfigMap|Secret)\b"
# An action of a Go template, outside quotes.
_HELM = r"\{\{-? *(?:\.[A-Z]|\$\.|include |template |if |range |with |toYaml )"


class DeploymentFiles(NamedTuple):
    """Paths by kind, each list in order."""

    workflows: list[str]
    gitlab: list[str]
    compose: list[str]
    workloads: list[str]
    kubernetes_data: list[str]  # the files that hold a ConfigMap or a Secret
    dockerfiles: list[str]


def find_files(snapshot: Snapshot, searched: Collection[str]) -> DeploymentFiles:
    """Workflows count at the repository's root, and in each folder that the user `searched`."""
    found = DeploymentFiles([], [], [], [], [], [])
    roots = {"", *searched}
    for root in sorted(roots):
        folder = posixpath.join(root, WORKFLOWS_FOLDER)
        for name in sorted(snapshot.names(folder)):
            if name.endswith(_YAML):
                found.workflows.append(f"{folder}/{name}")
        if ".gitlab-ci.yml" in snapshot.names(root):
            found.gitlab.append(posixpath.join(root, ".gitlab-ci.yml"))

    def is_skipped(folder: str) -> bool:
        if posixpath.basename(folder) not in _SKIPPED_FOLDERS:
            return folder.endswith(WORKFLOWS_FOLDER)
        return not any(f"{root}/".startswith(f"{folder}/") for root in roots)

    for folder in snapshot.walk("", is_skipped):
        names = [name for name in snapshot.names(folder) if _may_deploy(name)]
        for name in sorted(names):
            _classify(snapshot, posixpath.join(folder, name), found)
    return found


def _may_deploy(name: str) -> bool:
    return name.endswith(_YAML) or "ockerfile" in name or "Containerfile" in name


def _classify(snapshot: Snapshot, path: str, found: DeploymentFiles) -> None:
    name = posixpath.basename(path).lower()
    if is_template(name):
        return
    if not name.endswith(_YAML):
        if not name.endswith((".dockerignore", ".j2", ".md", ".py")):
            found.dockerfiles.append(path)
        return
    text = snapshot.peek(path) or ""
    if "services:" in text and ("compose" in name or re.search(_SERVICES, text)):
        found.compose.append(path)
    elif "apiVersion" in text and not re.search(_HELM, text):
        if re.search(_WORKLOAD, text):
            found.workloads.append(path)
        if re.search(_KUBERNETES_DATA, text):
            found.kubernetes_data.append(path)
