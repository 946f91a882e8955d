"""An open project: which of its profiles are meant, and each one resolved."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from prodgate.engine.config import refuse
from prodgate.engine.session import Job
from prodgate.model import (
    Computed,
    Fact,
    Facts,
    Node,
    Profile,
    Reference,
    is_development_name,
    is_production_name,
    same_profile,
    some_of,
)
from prodgate.tools.protocol import ProfileRequest, Resolution
from prodgate.workspace import ProjectFiles, RunFiles, View

# What a project with one configuration is checked as, unless another name is given.
_SINGLE = "production"


class OpenProject:
    def __init__(self, job: Job) -> None:
        self.job, self.tool, self.workspace = job, job.place.tool, job.workspace
        self.snapshot, root = job.workspace.snapshot, job.place.root
        self.config = job.workspace.config_of(root)
        self.project_files = ProjectFiles(
            self.snapshot, root, job.workspace.finder.files_of(job.place), job.place.named
        )
        self.reader = self.tool.open_project(self.project_files)
        self.profile_list = self.reader.profile_list(
            job.workspace.variables.environment(self.config, None)
        )
        self._profiles: dict[str, Profile] = {}

    @cached_property
    def shown_root(self) -> str:
        return self.snapshot.shown(self.project_files.root)

    @property
    def _asked(self) -> list[str]:
        """A profile's file means that profile, unless the user named another as well."""
        return list(self.job.profiles) or list(filter(None, [self.profile_list.named]))

    @property
    def checks_every_profile(self) -> bool:
        return len(self.profile_list.defined) <= 1 or not (
            self._asked or self.config.texts("profiles")
        )

    @cached_property
    def checked(self) -> list[Profile]:
        chosen = self._asked or self.config.texts("profiles")
        names = dict.fromkeys(map(self._meant, chosen or self.profile_list.checked or [_SINGLE]))
        profiles = [self.resolve(name) for name in names]
        if chosen or any(profile.production for profile in profiles):
            return profiles
        profiles += (
            self.resolve(name) for name in self._declared_production() if name not in names
        )
        if not any(profile.production for profile in profiles):
            fix = "add a production profile, or set `production = true` under `[profile.NAME]` in prodgate.toml"
            fact = Computed(
                f"production, as the only profiles are {some_of(names)}",
                self.profile_list.origin,
                fix,
            )
            profiles[0] = profiles[0].with_facts([fact])
        return profiles

    def add_unknowns(self, facts: Sequence[Computed]) -> None:
        """What could not be checked of the project as a whole is said under its first profile."""
        if facts:
            self.checked[0] = self.checked[0].with_facts(facts)

    def _declared_production(self) -> list[str]:
        """A project's own configuration still expects a production profile whose file was deleted."""
        tables = (
            self.config.root.at("profile").table
            if self.config.folder == self.project_files.root
            else {}
        )
        return [
            name
            for name in tables
            if is_production_name(name) and not (name == "prod" and _SINGLE in tables)
        ]

    def to_show(self) -> list[Profile]:
        return [
            self.resolve(name) for name in self._asked or [self.profile_list.default or _SINGLE]
        ]

    def development(self) -> list[Profile]:
        """The profiles that developers write with: `access` only reads."""
        default = self.profile_list.default
        implicit = [default] if default and default not in self.profile_list.templates else []
        names = dict.fromkeys([*self.profile_list.defined, *implicit])
        candidates = (
            self.resolve(name) for name in names if is_development_name(name) and name != "access"
        )
        return [profile for profile in candidates if not profile.production]

    def _meant(self, name: str) -> str:
        for names in (self.profile_list.defined, self.profile_list.built_in):
            if name in names or name == self.profile_list.named:
                return name
            if alias := next((other for other in names if same_profile(other, name)), None):
                return alias
        return name

    def resolve(self, name: str) -> Profile:
        name = self._meant(name)
        if name not in self._profiles:
            self._profiles[name] = self._resolve(name)
        return self._profiles[name]

    def _resolve(self, name: str) -> Profile:
        table = self.config.profile(name, self.profile_list.defined)
        environment = self.workspace.variables.environment(
            self.config, name, self.profile_list.defined
        )
        found = self._unknown(name) or self.reader.resolve(
            ProfileRequest(
                name,
                environment,
                RunFiles(self.snapshot),
                table,
                targets=self.job.place.targets or list(self._targets(table)),
                asked_for=bool(self._asked),
                live=self.snapshot.view is View.LIVE,
            )
        )
        production = is_production_name(name) or found.production or not is_development_name(name)
        production = bool(stated.value) if (stated := table.get("production")) else production
        facts = Facts(
            [*found.facts, *(self._policy(found.values) if production and found.values else ())]
        )
        verifiable = environment.complete or found.secrets_in_sight
        values = found.values or Node({}, found.origin)
        return Profile(
            self.tool.name,
            name,
            production,
            found.origin,
            values,
            facts,
            verifiable,
            bool(found.values),
        )

    def _unknown(self, name: str) -> Resolution | None:
        profile_list = self.profile_list
        known = [*profile_list.defined, *profile_list.built_in]
        if not known or name in known or name == profile_list.named:
            return None
        fix = f"pass --profile with {some_of(profile_list.defined or known, 'or')}, or add the profile"
        return Resolution(
            profile_list.origin, [Reference("profile", name, profile_list.origin, known, fix)]
        )

    def _targets(self, table: Node) -> Iterator[str]:
        """A configuration may serve several projects; each takes the targets that lie in it."""
        for entry in table.at("targets").items if self.tool.takes_targets else ():
            module, colon, name = entry.text.partition(":")
            found = (
                self.workspace.module_file(module, start)
                for start in (self.project_files.root, self.config.folder)
            )
            path = next(filter(None, found), None) if colon else self.config.path(module)
            if not (
                path and posixpath.basename(path) in self.snapshot.names(posixpath.dirname(path))
            ):
                refuse(
                    entry.origin,
                    "this target names no file",
                    "write `package.module:Class` or `file.py:Class`",
                )
            if path in self.project_files.files:
                yield f"{path}{colon}{name}"

    def _policy(self, values: Node) -> Sequence[Fact]:
        if not self.config.texts("schemas"):
            return ()
        from prodgate.engine.policy import violations

        return list(violations(values, self.config, self.workspace))
