"""Applies suppressions to each project's problems, and remembers which of them matched nothing."""

from collections.abc import Sequence

from prodgate.analysis.python import PYTHON
from prodgate.engine import suppressions
from prodgate.engine.project import OpenProject
from prodgate.engine.raising import Active, Raised
from prodgate.engine.rulebook import Rulebook
from prodgate.engine.suppressions import Marker
from prodgate.model import Suppression
from prodgate.workspace import ConfigFile

_ByLine = dict[tuple[str, int], list[Marker]]


class Suppressor:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.suppressed: set[tuple[object, ...]] = set()
        self._used: set[object] = set()
        self._expected: dict[object, tuple[Marker, OpenProject]] = {}

    def in_comments(self, project: OpenProject) -> _ByLine:
        project_files, by_line = project.project_files, _ByLine()
        for path in project_files.scripts:
            if path not in project_files.documents and suppressions.MARK in project_files.text(
                path
            ):
                project_files.read(ConfigFile(path, PYTHON))
        for path, document in {
            **project.workspace.variables.documents,
            **project_files.documents,
        }.items():
            for line, marker in suppressions.in_comments(document, self.rulebook):
                if project.snapshot.has(path):
                    by_line.setdefault((path, line), []).append(marker)
        return by_line

    def apply(
        self,
        raised: list[Raised],
        project: OpenProject,
        configured: Sequence[Marker],
        rules: Sequence[Active],
    ) -> list[Raised]:
        """The problems that no comment and no `[[ignore]]` entry suppresses."""
        by_line = self.in_comments(project)
        if not (by_line or configured):
            return raised
        in_scope = [marker for marker in configured if _is_in_scope(marker, project)]
        for marker in [*(marker for markers in by_line.values() for marker in markers), *in_scope]:
            if _had_its_chance(marker, project, rules):
                self._expected.setdefault(marker.identity, (marker, project))
        return [one for one in raised if not self._suppresses(one, by_line, configured)]

    def outcomes(self) -> dict[OpenProject, list[Suppression]]:
        """Each suppression that could have matched, once every project has been checked."""
        by_project: dict[OpenProject, list[Suppression]] = {}
        for marker, project in self._expected.values():
            used = marker.identity in self._used
            outcome = Suppression(
                marker.name, marker.origin, marker.reason, self.rulebook.by_name, used
            )
            by_project.setdefault(project, []).append(outcome)
        return by_project

    def _suppresses(self, one: Raised, by_line: _ByLine, configured: Sequence[Marker]) -> bool:
        at = one.problem.at
        candidates = [
            *by_line.get((one.source.path, one.source.line_of(at.span[0])), ()),
            *configured,
        ]
        matching = [
            marker
            for marker in candidates
            if marker.rule is one.rule and marker.reason and marker.covers(at)
        ]
        if matching:
            self._used.update(marker.identity for marker in matching)
            self.suppressed.add(one.identity)
        return bool(matching)


def _is_in_scope(marker: Marker, project: OpenProject) -> bool:
    folders = (
        f"{folder}/".lstrip("/")
        for folder in [project.project_files.root, *project.workspace.searched]
    )
    return project.config.in_repository and f"{marker.file}/".startswith(tuple(folders))


def _had_its_chance(marker: Marker, project: OpenProject, rules: Sequence[Active]) -> bool:
    """A suppression is not stale just because its rule was off, or its profile was not checked."""
    rule, profiles = marker.rule, project.checked
    if rule is None or not marker.reason:
        return True
    if not any(rule is active.rule for active in rules) or not all(
        profile.loaded for profile in profiles
    ):
        return False
    if rule.whole_project:
        return True
    if project.job.place.targets:
        return False
    return (
        any(profile.production for profile in profiles)
        if rule.production_only
        else project.checks_every_profile
    )
