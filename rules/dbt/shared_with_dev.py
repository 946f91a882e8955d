"""Targets for production and for development that write to the same schema."""

from collections.abc import Iterator

from prodgate.model import Problem, Project, Related, project_check
from prodgate.tools.dbt.facts import Destination


@project_check("shared-with-dev")
def same_destination(project: Project) -> Iterator[Problem]:
    in_production = {}
    for profile in project.profiles:
        for destination in profile.facts(Destination):
            if profile.production:
                in_production[destination.address] = (profile.name, destination.origin)
    if not in_production:
        return
    for development in project.development():
        for destination in development.facts(Destination):
            name, origin = in_production.get(destination.address, (development.name, None))
            if origin is not None and name != development.name:
                yield Problem(
                    f"target `{name}` writes to the same place as `{development.name}`",
                    origin,
                    f"give `{development.name}` its own database or schema",
                    subject=development.name,
                    related=[Related(destination.origin, "development writes here too")],
                )
