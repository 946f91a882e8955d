"""Variables that the project's own Python reads, and that production does not set."""

from collections.abc import Iterator

from prodgate.analysis.python.facts import (
    RequiredVariable,
    UnsetSecret,
    UnsetVariable,
)
from prodgate.model import Need, Problem, Profile, Related, State, check

from .._needs import missing, misspelt, passed_as_none, rename_variable


@check("missing-value", words=[RequiredVariable])
def required_variable(profile: Profile) -> Iterator[Problem]:
    """A secrets file cannot supply a variable, so only the variables in sight count."""
    for need, detail in profile.with_detail(Need, RequiredVariable):
        if need.state is not State.MISSING or not detail.in_sight:
            continue
        message = f"nothing sets variable `{need.name}`, which the code cannot do without"
        if detail.settings_class:
            message = (
                f"nothing sets variable `{need.name}`, which `{detail.settings_class}` requires"
            )
        if detail.near_miss:
            yield misspelt(profile, need, message, detail.near_miss)
        elif profile.run and profile.run.complete:
            yield missing(profile, need, message, f"set `{need.name}` for this command")
        else:
            help = f"set `{need.name}` where the pipeline runs, and list it in `provides`"
            yield missing(profile, need, message, help)


@check("missing-value")
def optional_variable(profile: Profile) -> Iterator[Problem]:
    for name, origin, near_miss in profile.facts(UnsetVariable):
        yield Problem(
            f"the code reads `{name}`, which is not set, and nothing reads `{near_miss.variable}`",
            near_miss,
            f"rename it to `{name}`",
            minor=True,
            subject=name,
            fix=rename_variable(near_miss, name),
            related=[Related(origin, "it is read here")],
            unused=True,
        )


@check("missing-value")
def secret_passed_as_none(profile: Profile) -> Iterator[Problem]:
    for name, origin in profile.facts(UnsetSecret):
        yield passed_as_none(profile, f"variable `{name}`", name, origin)
