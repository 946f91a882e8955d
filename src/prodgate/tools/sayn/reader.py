"""Resolves one profile of a SAYN project, and gathers the facts about it."""

from collections.abc import Iterable, Iterator, Sequence

from prodgate.model import Fact, Node
from prodgate.tools.protocol import ProfileList, ProfileRequest, Reader, Resolution
from prodgate.tools.sayn import credentials, layers, python_tasks
from prodgate.tools.sayn.layout import Layout
from prodgate.tools.sayn.references import References
from prodgate.tools.sayn.selection import Selection
from prodgate.tools.sayn.tasks import Task
from prodgate.tools.sayn.variables import Variables
from prodgate.workspace import ConfigFile, Environment, ProjectFiles

_NO_VARIABLES = Environment({})


class SaynReader(Reader):
    def __init__(self, project_files: ProjectFiles) -> None:
        self.layout = layout = Layout(project_files)
        self.profiles = layout.settings.at("profiles").table
        default = layout.settings.at("default_profile").text
        self.default = default if default in self.profiles else next(iter(self.profiles), None)

    def config_files(self) -> Iterable[ConfigFile]:
        return self.layout.config_files()

    def profile_list(self, environment: Environment) -> ProfileList:
        if not self.profiles:
            return ProfileList(self.layout.marker.origin)
        names = list(self.profiles)
        return ProfileList(
            self.layout.settings.at("profiles").origin, names, checked=names, default=self.default
        )

    def resolve(self, request: ProfileRequest) -> Resolution:
        """The default profile is resolved as `sayn run` would, and any other as `sayn run -p NAME` would."""
        name, environment = request.name, request.environment
        layout, is_default = self.layout, self.default in (name, None)
        profile = self.profiles.get(name) or Node({"parameters": Node({})}, layout.marker.origin)
        variables = Variables(environment, layout)
        applied = variables if is_default else Variables(_NO_VARIABLES, layout)
        faults = [fault for file in layout.loaded for fault in file.faults] or variables.faults
        if faults := faults or list(layers.refusals(layout, profile, applied)):
            return Resolution(profile.origin, faults)
        values = layers.merge(layout, profile, applied)
        facts = [
            *(repeat for file in layout.loaded for repeat in file.repeats),
            *layout.unread(),
            *variables.unknown,
            *(() if is_default else variables.dropped()),
            *layers.naming_facts(values),
            *self._uses(values, environment, is_default),
        ]
        return Resolution(
            profile.origin, facts, values, secrets_in_sight=bool(self.profiles or variables.all())
        )

    def _uses(self, values: Node, environment: Environment, is_default: bool) -> Iterator[Fact]:
        """What the tasks make of the resolved values."""
        layout, selection = self.layout, Selection(values.at("default_run"))
        references = References(layout, values)
        tasks = references.tasks.runnable()
        yield from (*references.facts, *references.parameters_in_use())
        yield from (
            python_tasks.references(layout.project_files, layout.required)
            if layout.has_project
            else ()
        )
        yield from selection.facts(
            tasks if references.tasks.complete and layout.has_project else None
        )
        used = {
            name for task in tasks if selection.takes(task) for name in task.reads | task.writes
        }
        for name, entry in layout.required.items():
            supplied = values.get("credentials", name)
            need = credentials.supply(
                name, entry.origin, supplied, environment if is_default else None
            )
            yield need._replace(stops=name in used)
        yield from _credential_facts(values, tasks, environment)


def _credential_facts(
    values: Node, tasks: Sequence[Task], environment: Environment
) -> Iterator[Fact]:
    written = {values.at("default_db").text, *(name for task in tasks for name in task.writes)}
    for name, credential in values.at("credentials").table.items():
        if not credential.unseen:
            writes = name in written or not tasks
            yield from credentials.field_facts(name, credential, environment)
            yield from credentials.connection(
                name, credential, writes, layers.namespace(values, name)
            )
