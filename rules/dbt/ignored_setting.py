"""Settings, files and variables that dbt does not read."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, RenameKey, check, closest, did_you_mean
from prodgate.tools.dbt.facts import (
    IgnoredVariable,
    MisnamedProfilesFile,
    OutsideProject,
    UnusedConfigPath,
)


@check("ignored-setting")
def unused_config_path(profile: Profile) -> Iterator[Problem]:
    for path in profile.facts(UnusedConfigPath):
        if path.project_name is None:
            meant = closest(path.name, path.known)
            message = f"`{path.name}` matches no model, so the configuration under it has no effect"
            help = did_you_mean(path.name, path.known, "delete it, or write `+` before a config")
        else:
            meant = path.project_name
            message = f"`{path.name}` is not the project's name, so no model gets its configuration"
            help = f"write `{meant}` here, or put `{meant}:` above it if it is a folder"
        fix = None
        if meant is not None:
            fix = Fix(f"rename it to `{meant}`", [RenameKey(path.origin, meant)])
        is_error = path.project_name is not None and profile.production
        yield Problem(message, path.origin, help, minor=not is_error, fix=fix)


@check("ignored-setting")
def ignored_variable(profile: Profile) -> Iterator[Problem]:
    for variable in profile.facts(IgnoredVariable):
        yield Problem(
            f"`{variable.name}` has no effect before dbt {variable.since}",
            variable.origin,
            "upgrade dbt, or pass the option on the command line",
            minor=True,
        )


@check("ignored-setting")
def misnamed_profiles_file(profile: Profile) -> Iterator[Problem]:
    for file in profile.facts(MisnamedProfilesFile):
        message = "dbt does not read profiles.yaml"
        yield Problem(message, file.origin, "rename it to profiles.yml", minor=True)


@check("ignored-setting")
def outside_project(profile: Profile) -> Iterator[Problem]:
    for run in profile.facts(OutsideProject):
        message = "dbt starts in a folder where it finds no dbt_project.yml"
        help = f"start it in `{run.root or '.'}`, or name that folder with `--project-dir`"
        yield Problem(message, run.origin, help)
