"""The targets of a project's dbt profile, which are prodgate's profiles."""

from prodgate.deployments.facts import GeneratedProfile
from prodgate.model import Computed, Run
from prodgate.tools.dbt.facts import Gap, NoProductionTarget
from prodgate.tools.dbt.target_choice import TargetChoice
from prodgate.tools.dbt.target_names import named_for_production
from prodgate.tools.protocol import ProfileList


def list_targets(choice: TargetChoice) -> ProfileList:
    origin = choice.invocation.project.written.at("profile").origin
    if choice.faults:
        return ProfileList(origin)
    if not choice.targets:
        unknown = unknown_target(choice)
        if unknown is None:
            return ProfileList(origin)
        return ProfileList(origin, production=(), no_production=unknown)
    names = list(choice.targets)
    default = choice.target_of_run.text
    if default not in names:
        default = next(iter(choice.production or names))
    return ProfileList(
        choice.profile.at("outputs").origin,
        defined=names,
        checked=names,
        default=default,
        production=choice.production,
        no_production=_no_production(choice),
        noun="target",
    )


def generated_profile(run: Run | None) -> GeneratedProfile | None:
    """The profile that an orchestrator writes for a run, in place of a profiles.yml."""
    facts = run.facts if run else ()
    return next((fact for fact in facts if isinstance(fact, GeneratedProfile)), None)


def unknown_target(choice: TargetChoice) -> Computed | None:
    """Why no target is in sight. None for a package that a checked project installs."""
    invocation = choice.invocation
    project = invocation.project
    if invocation.is_package and project.is_checked_through_installer:
        return None
    if generated_profile(invocation.run):
        return None
    origin = project.written.at("profile").origin
    unknown = Gap.PROFILES_FILE
    if invocation.is_package or "profile" not in project.written.table:
        origin = project.written.at("name").origin
        unknown = Gap.PACKAGE
    return Computed("production", origin, essential=invocation.live, detail=unknown)


def _no_production(choice: TargetChoice) -> Computed:
    others = []
    for name, profile in choice.profiles.items():
        if profile is not choice.profile and named_for_production(profile.at("outputs").table):
            others.append(name)
    return Computed(
        "production",
        choice.profile.at("outputs").origin,
        essential=choice.invocation.live,
        detail=NoProductionTarget(list(choice.targets), others),
    )
