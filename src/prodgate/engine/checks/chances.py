"""Tells which rules could have fired. Only a suppression of one of those can be called unused."""

from collections.abc import Iterable, Sequence

from prodgate.documents import Document
from prodgate.engine.config.settings import LintSettings
from prodgate.engine.production.situation import asked_profiles
from prodgate.engine.projects.loading import LoadedProject
from prodgate.engine.projects.plan import ProjectTask
from prodgate.model import CheckScope, Computed, Profile, Unreadable
from prodgate.workspace import ancestors


def rules_with_chance(
    task: ProjectTask,
    project: LoadedProject,
    profiles: Sequence[Profile],
    documents: Iterable[Document],
    settings: LintSettings,
) -> set[str]:
    """The ids of the rules that were on, and were given all that they check in one project."""
    # A file that will not parse, or a job that was not followed, may hide any finding.
    if task.repository.deployments.unreadable or not all(map(_was_seen_whole, profiles)):
        return set()
    if not all(document.parsed for document in documents):
        return set()

    is_whole_project = not task.root.targets and task.script_run is None
    has_production = any(profile.production for profile in profiles)
    is_narrowed = asked_profiles(task, project) or project.config.texts("profiles")
    has_every_profile = len(project.profiles.defined) <= 1 or not is_narrowed
    ids = set()
    for rule, _ in settings.rules.values():
        if (
            (rule.check and rule.check.scope is CheckScope.PROJECT)
            or (rule.production_only and is_whole_project and has_production)
            or (not rule.production_only and is_whole_project and has_every_profile)
        ):
            ids.add(rule.id)
    return ids


def _was_seen_whole(profile: Profile) -> bool:
    if not profile.loaded or profile.facts(Unreadable):
        return False
    return not any(fact.essential for fact in profile.facts(Computed))


class Chances:
    """The rules that could have fired in a file, in every project that may read it."""

    def __init__(self, by_project: Iterable[tuple[ProjectTask, set[str]]]) -> None:
        self._by_folder: dict[str, set[str]] = {}
        for task, rule_ids in by_project:
            for folder in [task.root.folder, *task.repository.searched]:
                self._by_folder[folder] = rule_ids & self._by_folder.get(folder, rule_ids)

    def at(self, path: str) -> set[str]:
        for folder in ancestors(path):
            if folder in self._by_folder:
                return self._by_folder[folder]
        return set()
