"""The configurations that `init` writes: they declare the variables that nothing else supplies."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from prodgate.engine.config.files import FILE_NAME, Config
from prodgate.engine.projects.loading import LoadedProject, options_of
from prodgate.model import Need, Profile, Scope, State, toml_key
from prodgate.scaffold.files import Addition, NewFile, template
from prodgate.secrets import mask_text

# A project's files may ask for any text at all, and a `*` in it would vouch for other variables.
_VARIABLE_NAME = r"[\w.:/-]+"


class SurveyedProject(NamedTuple):
    """A project, with the profiles and runs that `validate` would check."""

    project: LoadedProject
    profiles: Sequence[Profile]


def config_files(surveyed: Sequence[SurveyedProject]) -> Iterator[NewFile]:
    """Each configuration that is in use, and one new one for all the projects that have none."""
    by_config: dict[Config, list[SurveyedProject]] = {}
    for one in surveyed:
        by_config.setdefault(one.project.config, []).append(one)

    for config, served in by_config.items():
        text = template("preamble.toml")
        additions = []
        for profile, names in _undeclared(served).items():
            text += f"\n{_header(config, profile)}\n{_provides(names)}"
            if names:
                additions.append(_addition(config, profile, names))
        if config.document is not None:
            yield NewFile(config.document.source.path, text, additions)
        else:
            folder = posixpath.commonpath([one.project.root.folder for one in served])
            yield NewFile(posixpath.join(folder, FILE_NAME), text, additions)


def _undeclared(surveyed: Sequence[SurveyedProject]) -> dict[str, set[str]]:
    """The variables that production lacks, by the profile whose table would declare them."""
    by_table: dict[str, set[str]] = {}
    for project, profiles in surveyed:
        for profile in profiles:
            if profile.production:
                table_name = profile.name
                if key := options_of(project.config, project.profiles, profile.name).origin.key:
                    table_name = str(key[-1])
                by_table.setdefault(table_name, set()).update(_missing_variables(profile))
    if not _needs_both_names(surveyed) and {"prod", "production"} <= by_table.keys():
        by_table["production"] |= by_table.pop("prod")
    return by_table


def _needs_both_names(surveyed: Sequence[SurveyedProject]) -> bool:
    """One table serves both `prod` and `production`, unless something tells the two apart."""
    for project, _ in surveyed:
        if {"prod", "production"} <= set(project.profiles.defined):
            return True
        if project.config.root.get("profile", "prod"):
            return True
    return False


def _missing_variables(profile: Profile) -> Iterator[str]:
    # No declaration can fill a complete run: what it lacks is really missing.
    if profile.run is not None and profile.run.complete:
        return
    if profile.scope in (Scope.SETTINGS, Scope.UNSELECTED):
        return  # A declaration would say that something else starts it.
    for need in profile.facts(Need):
        if need.state is State.MISSING:
            for name in need.variables:
                if re.fullmatch(_VARIABLE_NAME, name) and mask_text(name) == name:
                    yield name


def _header(config: Config, profile: str) -> str:
    keys = [*config.root.origin.key, "profile", profile]
    return "[" + ".".join(toml_key(str(key)) for key in keys) + "]"


def _provides(names: Iterable[str]) -> str:
    lines = "".join(f"    {json.dumps(name, ensure_ascii=False)},\n" for name in sorted(names))
    if not lines:
        return "provides = []\n"
    return f"provides = [\n{lines}]\n"


def _addition(config: Config, profile: str, names: set[str]) -> Addition:
    header = _header(config, profile)
    table = config.root.get("profile", profile)
    if table is None:
        return Addition("At its end, add", f"{header}\n{_provides(names)}")
    declared = {name.text for name in table.at("provides").items}
    return Addition(f"Under {header}, set", mask_text(_provides(declared | names)))
