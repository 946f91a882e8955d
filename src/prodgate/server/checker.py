"""Checks one folder of the editor's workspace, and keeps the latest findings."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from prodgate import api
from prodgate.model import CannotCheck, Checked, CheckedRun, Finding, Report, Resolved
from prodgate.workspace import Snapshot

_MOST_PROJECTS_ON_EACH_EDIT = 4
_MOST_RUNS_IN_HOVER = 5


class ServerOptions(NamedTuple):
    """The options of `prodgate server`. They mean what they mean for `validate`."""

    profiles: Sequence[str] = ()
    env_files: Sequence[str] = ()
    config: str | None = None
    rule_folders: Sequence[str] = ()


class FolderChecker:
    """The findings that `prodgate validate` gives in a folder. Every path here is absolute."""

    def __init__(self, folder: str, options: ServerOptions) -> None:
        self.folder = folder
        self.findings: list[Finding] = []
        self._options = options
        self._root = folder
        self._has_failed = False
        self._profiles: Sequence[Checked] = ()
        self._runs: Sequence[CheckedRun] = ()

    @property
    def has_projects(self) -> bool:
        return bool(self._profiles)

    def check_all(self, unsaved: Mapping[str, str]) -> None:
        """Raises `CannotCheck`, and then has no findings."""
        self.findings = []
        self._has_failed = True
        with chdir(self.folder):
            self._root = Snapshot.root_for(self.folder)
        report = self._validate(self.folder, unsaved)
        self._has_failed = False
        self.findings = report.new_findings
        self._profiles, self._runs = report.checked, report.runs

    def check_files(self, paths: Iterable[str], unsaved: Mapping[str, str]) -> None:
        """Checks only the projects that own some files. Most files have none."""
        self.findings, self._profiles, self._runs = [], [], []
        for path in paths:
            try:
                report = self._validate(path, unsaved)
            except CannotCheck as error:
                if error.location is not None:
                    raise
                continue
            self.findings += [item for item in report.new_findings if item not in self.findings]
            self._profiles = [*self._profiles, *report.checked]
            self._runs = [*self._runs, *report.runs]

    def check_after_edit(self, path: str, unsaved: Mapping[str, str]) -> None:
        """In a large repository, checks only the project that holds the file, to stay quick."""
        project = self._project_of(path)
        is_small = len({item.project for item in self._profiles}) <= _MOST_PROJECTS_ON_EACH_EDIT
        if is_small or self._has_failed or not project or Path(self.folder).is_relative_to(project):
            self.check_all(unsaved)
            return
        try:
            report = self._validate(project, unsaved)
        except CannotCheck:
            self.check_all(unsaved)
            return
        checked = {project, *(self.absolute(item.project) for item in report.checked)}
        others = [item for item in self.findings if self.absolute(item.project) not in checked]
        self.findings = [*others, *report.new_findings]

    def resolved_with(
        self, path: str, unsaved: Mapping[str, str]
    ) -> Iterator[tuple[str, Resolved]]:
        """The profiles and runs that a file may give values to, each with a label."""
        project = self._project_of(path)
        runs = [run for run in self._runs if self.absolute(run.file) == path]
        of_project = [run for run in self._runs if self.absolute(run.project) == project]
        runs += of_project[:_MOST_RUNS_IN_HOVER]
        for item in self._profiles:
            if self.absolute(item.project) != project:
                continue
            for resolved in self._resolve(item.project, unsaved, profiles=[item.profile]):
                if resolved.tool == item.tool:
                    yield f"profile {resolved.profile}", resolved
        for folder, name in dict.fromkeys((run.project, run.name) for run in runs):
            for resolved in self._resolve(folder, unsaved, run=name):
                yield f"run {name}", resolved

    def relative(self, path: str) -> str:
        """A path as origins give it."""
        return os.path.relpath(path, self._root).replace(os.sep, "/")

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._root, path))

    def _validate(self, target: str, unsaved: Mapping[str, str]) -> Report:
        with chdir(self.folder):
            return api.validate(target, unsaved=unsaved, **self._options._asdict())

    def _resolve(
        self,
        project: str,
        unsaved: Mapping[str, str],
        *,
        profiles: Sequence[str] = (),
        run: str | None = None,
    ) -> list[Resolved]:
        try:
            with chdir(self.folder):
                found = api.resolve(
                    self.absolute(project),
                    profiles=profiles,
                    run=run,
                    env_files=self._options.env_files,
                    config=self._options.config,
                    unsaved=unsaved,
                )
        except CannotCheck:
            return []
        return [resolved for resolved in found if resolved.project == project]

    def _project_of(self, path: str) -> str | None:
        projects = {self.absolute(item.project) for item in self._profiles}
        for folder in map(str, Path(path).parents):
            if folder in projects:
                return folder
        return None
