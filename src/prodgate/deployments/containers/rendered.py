"""The output of `helm template` or `kustomize build`, located in the files that it comes from."""

import posixpath
import re
from bisect import bisect_right
from functools import cached_property

from prodgate.deployments.containers.kubernetes_data import objects_in
from prodgate.deployments.repository import RepositoryScan
from prodgate.documents import Format, parse_text
from prodgate.model import Node, Origin, Source

_SEPARATOR = r"(?m)^(?=---)"
_SOURCE_COMMENT = r"(?m)^# Source: (\S+)"


class RenderedSource(Source):
    """Text that no file holds. Each of its lines stands for the likeliest line of a template."""

    is_generated = True

    def __init__(self, repository: RepositoryScan, text: str) -> None:
        super().__init__("", text)
        self._repository = repository
        self._starts: list[int] = []
        self._paths: list[str] = []
        self._lines: dict[int, Origin] = {}
        start = 0
        for section in re.split(_SEPARATOR, text):
            self._starts.append(start)
            self._paths.append(self._template_of(section))
            start += len(section)
        # An object without a template, as one that a generator makes, stands with the others.
        fallback = next(filter(None, self._paths), "") or self._nearest_file()
        repository.supplied.update(self._paths)
        self._paths = [path or fallback for path in self._paths]

    def in_file(self, origin: Origin) -> Origin:
        line = self.line_of(origin.span[0])
        if line not in self._lines:
            self._lines[line] = self._line_in_template(line)
        return self._lines[line]._replace(key=origin.key, variable=origin.variable)

    def _line_in_template(self, line: int) -> Origin:
        start, end = self.line_span(line)
        path = self._paths[bisect_right(self._starts, start) - 1]
        source = self._repository.read(path, Format.TEXT).source
        written = self.text[start:end].strip(" -")
        key = written.partition(":")[0]
        for text in (written, f"{key}:", "containers:", "kind:", ""):
            if match := re.search(rf"(?m)^[ -]*({re.escape(text)}.*)", source.text):
                return Origin(source, (), *match.span(1))
        return Origin(source)

    def _template_of(self, section: str) -> str:
        """Empty if no file of the repository is known to give this object."""
        snapshot = self._repository.snapshot
        if comment := re.search(_SOURCE_COMMENT, section):
            # A dependency's path is `CHART/charts/DEPENDENCY/templates/FILE`.
            parts = comment[1].split("/")
            for index, name in enumerate(parts):
                for folder in self._charts.get(name, ()):
                    path = posixpath.join(folder, *parts[index + 1 :])
                    if snapshot.has(path):
                        return path
            return next(
                (f"{one}/Chart.yaml".lstrip("/") for one in self._charts.get(parts[0], ())), ""
            )
        root = parse_text(Source("", section), Format.YAML_STREAM).root or Node({})
        name = root.at("metadata", "name").text
        # Kustomize may add a prefix and a suffix to a name.
        matches = [each for each in self._objects.get(root.at("kind").text, ()) if each[0] in name]
        return max(matches, key=lambda each: (len(each[0]), each[1]), default=("", 0, ""))[2]

    @cached_property
    def _charts(self) -> dict[str, list[str]]:
        """The folders of the charts, by name."""
        charts: dict[str, list[str]] = {}
        for path in self._repository.deployment_files["helm"]:
            if chart := self._repository.read_yaml(path):
                charts.setdefault(chart.at("name").text, []).append(posixpath.dirname(path))
        return charts

    @cached_property
    def _objects(self) -> dict[str, list[tuple[str, int, str]]]:
        """By kind: each name, its count of values, of which a patch has fewer, and its file."""
        objects: dict[str, list[tuple[str, int, str]]] = {}
        files, snapshot = self._repository.deployment_files, self._repository.snapshot
        for path in [*files["kubernetes"], *files["kubernetes data"]]:
            for node in objects_in(self._repository, path):
                name = node.at("metadata", "name").text
                if name and snapshot.peek(path) != self.text:
                    entry = (name, len(node.scalars()), path)
                    objects.setdefault(node.at("kind").text, []).append(entry)
        return objects

    def _nearest_file(self) -> str:
        """For a chart from elsewhere: a file of values, or else what builds the image."""
        snapshot = self._repository.snapshot
        paths = list(filter(snapshot.is_exposed, snapshot.files_below("")))
        for pattern in (r"values.*\.ya?ml$", r"kustomization", r"ockerfile", r"\.(?:ya?ml|toml)$"):
            for path in paths:
                if re.search(pattern, path):
                    return path
        return next(iter(paths), "")
