"""The targets of a project's dbt profile, which are prodgate's profiles."""

from prodgate.deployments.facts import GeneratedProfile
from prodgate.model import Computed, Run
from prodgate.tools.dbt.facts import NoProductionTarget, Unknown
from prodgate.tools.dbt.selection import Selection
from prodgate.tools.dbt.target_names import named_for_production
from prodgate.tools.protocol import ProfileList


def list_targets(selection: Selection) -> ProfileList:
    origin = selection.invocation.project.written.at("profile").origin
    if selection.faults:
        return ProfileList(origin)
    if not selection.targets:
        unknown = unknown_target(selection)
        if unknown is None:
            return ProfileList(origin)
        return ProfileList(origin, production=(), no_production=unknown)
    names = list(selection.targets)
    default = selection.target_of_run.text
    if default not in names:
        default = next(iter(selection.production or names))
    return ProfileList(
        selection.profile.at("outputs").origin,
        defined=names,
        checked=names,
        default=default,
        production=selection.production,
        no_production=_no_production(selection),
        noun="target",
    )


def generated_profile(run: Run | None) -> GeneratedProfile | None:
    """The profile that an orchestrator writes for a run, in place of a profiles.yml."""
    facts = run.facts if run else ()
    return next((fact for fact in facts if isinstance(fact, GeneratedProfile)), None)


def unknown_target(selection: Selection) -> Computed | None:
    """Why no target is in sight. None for a package that a checked project installs."""
    invocation = selection.invocation
    project = invocation.project
    if invocation.is_package and project.is_checked_through_installer:
        return None
    if generated_profile(invocation.run):
        return None
    origin = project.written.at("profile").origin
    unknown = Unknown.PROFILES_FILE
    if invocation.is_package or "profile" not in project.written.table:
        origin = project.written.at("name").origin
        unknown = Unknown.PACKAGE
    return Computed("production", origin, essential=invocation.live, detail=unknown)


def _no_production(selection: Selection) -> Computed:
    others = []
    for name, profile in selection.profiles.items():
        if profile is not selection.profile and named_for_production(profile.at("outputs").table):
            others.append(name)
    return Computed(
        "production",
        selection.profile.at("outputs").origin,
        essential=selection.invocation.live,
        detail=NoProductionTarget(list(selection.targets), others),
    )
