"""A team's own Helm charts. They are never rendered here, so each is a gap until it is supplied."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from prodgate.deployments.containers.images import is_public_image
from prodgate.deployments.discovery import YAML_ENDINGS
from prodgate.deployments.facts import Unrendered
from prodgate.deployments.repository import RepositoryScan
from prodgate.documents import Format
from prodgate.model import is_development_name, is_production_name
from prodgate.workspace import Snapshot, is_template

_JOB = r"(?m)^kind: *[\"']?(?:Cron)?(?:Job|Workflow)\b"
_IMAGE = r"(?m)^[ -]*(?:image|repository): *[\"']?([\w./:-]+)"


def note_charts(repository: RepositoryScan, paths: Sequence[str]) -> None:
    """`paths` are those of each Chart.yaml."""
    snapshot = repository.snapshot
    folders = {posixpath.dirname(path) for path in paths}
    elsewhere = list(_values_outside(snapshot, folders))
    for path in paths:
        folder = posixpath.dirname(path)
        templates = list(snapshot.files_below(posixpath.join(folder, "templates")))
        values = _values_files(repository, folder)
        if not _may_start_pipeline(repository, templates, values):
            continue
        # A file elsewhere is for this chart if its templates read all of that file's keys.
        text = "".join(snapshot.peek(one) or "" for one in templates)
        read = set(re.findall(r"\.Values\.(\w+)", text))
        values += [one for one, keys in elsewhere if keys and keys <= read]
        values = [one for one in values if not is_development_name(one.removeprefix(folder))]
        for one in values:
            repository.read(one, Format.YAML)
            repository.searched.append(repository.files[one])
        chart = repository.read_yaml(path)
        if chart is None or not repository.supplied.isdisjoint([path, *templates]):
            continue
        command = ["helm", "template", folder or "."]
        named = [one for one in values if is_production_name(one.removeprefix(folder))]
        for one in repository.deployed_values.get(path, named[:1]):
            command += ["-f", one]
        detail = Unrendered("chart", shlex.join(command))
        production = not is_development_name(folder)
        repository.cannot_follow(chart.at("name").origin, detail, production=production)


def _values_files(repository: RepositoryScan, folder: str) -> list[str]:
    """The YAML of a chart outside its templates, and outside the charts that it depends on."""
    skipped = [posixpath.join(folder, name) for name in ("templates", "charts", "crds")]
    found = []
    for path in repository.snapshot.files_below(folder, skipped.__contains__):
        is_values = "values" in path.removeprefix(folder) or is_production_name(path)
        if is_values and path.endswith(YAML_ENDINGS) and not is_template(path):
            found.append(path)
    return found


def _values_outside(snapshot: Snapshot, charts: set[str]) -> Iterator[tuple[str, set[str]]]:
    """The files of values that lie in no chart, each with its keys."""
    if "" in charts:
        return
    for path in snapshot.files_below("", charts.__contains__):
        if re.search(r"values[^/]*\.ya?ml$", path) and not is_template(path):
            yield path, set(re.findall(r"(?m)^(\w+):", snapshot.peek(path) or ""))


def _may_start_pipeline(
    repository: RepositoryScan, templates: Sequence[str], values: Sequence[str]
) -> bool:
    """It names a pipeline's command, or has a job whose image may be the team's own."""
    texts = [repository.snapshot.peek(path) or "" for path in templates if "/tests/" not in path]
    has_job = any(re.search(_JOB, text) for text in texts)
    text = "\n".join([*texts, *(repository.snapshot.peek(path) or "" for path in values)])
    if repository.names_pipeline(re.sub(r"#.*", "", text)):
        return True
    images = re.findall(_IMAGE, text)
    return has_job and not (images and all(map(is_public_image, images)))
