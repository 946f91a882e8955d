"""Resolves one profile of a SAYN project: project.yaml, then the profile, then the variables."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from prodgate.documents import Format
from prodgate.files import ConfigFile, Environment, Site, is_template
from prodgate.model import (
    Cause,
    Fact,
    Mismatch,
    Need,
    Node,
    Origin,
    Reference,
    Role,
    Setting,
    State,
    UnknownKey,
    Unread,
    Unseen,
)
from prodgate.tools import sayn
from prodgate.tools.protocol import Catalogue, Resolution
from prodgate.tools.sayn import files, variables
from prodgate.tools.sayn.credentials import credential_facts
from prodgate.tools.sayn.references import References
from prodgate.tools.sayn.tasks import Tasks
from prodgate.tools.sayn.variables import Variables
from prodgate.tools.shared import names_a_key

_ABSENT = files.Loaded(Node(None), [], [])


def _yaml_file(path: str) -> ConfigFile:
    return ConfigFile(path, Format.YAML, confidential="settings" in posixpath.basename(path) and "tasks/" not in path)


class SaynReader:
    def __init__(self, site: Site) -> None:
        self.site = site
        project, settings = (self._path_of(name) for name in (sayn.PROJECT_FILE, sayn.SETTINGS_FILE))
        self.has_project = project is not None
        self.project = files.load_project(site.read(_yaml_file(project))) if project else _ABSENT
        self.settings = files.load_settings(site.read(ConfigFile(settings, Format.YAML, True))) if settings else _ABSENT
        self.task_files = {
            posixpath.basename(path).removesuffix(".yaml"): files.load_tasks(site.read(_yaml_file(path)))
            for path in site.files_in("tasks")
            if path.endswith(".yaml") and project
        }
        self.profiles = self.settings.root.at("profiles").table
        self.default = self.settings.root.at("default_profile").text or next(iter(self.profiles), None)
        self.origin = (self.project if project else self.settings).root.origin
        self.required = {item.text: item for item in self.project.root.at("required_credentials").items}

    def _path_of(self, name: str) -> str | None:
        named = self.site.named
        if (
            named
            and sayn.recognises(named, text := self.site.text(named), False)
            and names_a_key(text, sayn.KEYS[name])
        ):
            return named
        return self.site.path(name) if self.site.has(name) else None

    def config_files(self) -> Iterable[ConfigFile]:
        in_root = (
            path for path in self.site.files_in(".") if re.search(r"(?:project|settings)[^/]*\.ya?ml[^/]*$", path)
        )
        return map(_yaml_file, [*in_root, *(path for path in self.site.files_in("tasks") if ".y" in path)])

    def catalogue(self, environment: Environment) -> Catalogue:
        if not self.profiles:
            return Catalogue(self.origin)
        names = list(self.profiles)
        default = self.default if self.default in names else names[0]
        return Catalogue(self.settings.root.at("profiles").origin, names, (), names, default)

    def resolve(self, name: str, environment: Environment, targets: Sequence[str]) -> Resolution:
        loaded = [self.project, self.settings, *self.task_files.values()]
        profile = self.profiles.get(name) or Node({"parameters": Node({})}, self.origin)
        found = variables.decode(environment, self.project.root if self.has_project else profile)
        applies = not self.profiles or name == self.default
        applied = found if applies else Variables({}, {}, {}, [], [])
        faults = [fault for file in loaded for fault in file.faults] or found.faults
        if faults := faults or list(self._refusals(profile, applied)):
            return Resolution(profile.origin, faults)
        values = self._values(profile, applied)
        facts = [*found.remarks, *(repeat for file in loaded for repeat in file.repeats), *self._unread_files()]
        facts += [*(() if applies else _dropped(found)), *self._uses(values, profile, applies, environment)]
        return Resolution(profile.origin, facts, values, secrets_in_sight=bool(self.profiles or found.all()))

    def _refusals(self, profile: Node, applied: Variables) -> Iterator[Fact]:
        if applied.parameters and profile.at("parameters").value is None:
            fix = "add `parameters: {}` to the profile: without it, any `SAYN_PARAMETER_` variable crashes SAYN"
            yield Mismatch(profile.origin.child("parameters"), "set", fix, absent=True)
        sections = (
            ("parameters", applied.parameters, self.project.root.at("parameters").table, "SAYN_PARAMETER_"),
            ("credentials", applied.credentials, self.required, "SAYN_CREDENTIAL_"),
        )
        for key, from_variables, known, prefix in sections if self.has_project else ():
            fix = f"declare it under `{key.replace('cred', 'required_cred')}` in project.yaml"
            for name, node in [*profile.at(key).table.items(), *from_variables.items()]:
                if name not in known:
                    options = [prefix + other for other in known] if node.origin.variable else known
                    yield UnknownKey(node.origin.variable or name, node.origin.of_name, options, True, otherwise=fix)

    def _values(self, profile: Node, applied: Variables) -> Node:
        project, defined = self.project.root, self.settings.root.at("credentials").table
        chosen = {name: defined[node.text] for name, node in profile.at("credentials").table.items()}
        parameters = _layered(project.at("parameters").table, profile.at("parameters").table, applied.parameters)
        default_db = (
            project.get("default_db") if project.at("default_db").text else next(iter(self.required.values()), None)
        )
        table = {
            "parameters": Node(parameters, (profile.get("parameters") or project.at("parameters")).origin),
            "credentials": Node(_layered(chosen, applied.credentials), profile.at("credentials").origin),
            **({"default_db": default_db} if default_db else {}),
        }
        for key in [*files.NAMING, "from_prod", "default_run"]:
            own = applied.single.get(key) or profile.at(key)
            base = project.at(key)._replace(value=project.at(key).text.strip())
            if own.value or base.value:
                table[key] = own.over(profile.get(key)).over(base if base.value else None) if own.value else base
        table["default_run"] = _selection(table.get("default_run", Node("")))
        return Node(table, profile.origin)

    def _uses(self, values: Node, profile: Node, applies: bool, environment: Environment) -> Iterator[Fact]:
        parameters, credentials = values.at("parameters").table, values.at("credentials").table
        databases = [name for name in self.required if values.at("credentials", name, "type").value != "api"]
        tasks = Tasks(self.site, self.project.root, {name: f.root for name, f in self.task_files.items()}, parameters)
        references = References(self.site, parameters, databases, default_db := values.at("default_db").text)
        for task in tasks.all:
            references.add_task(task)
        references.add_python(self.required)
        yield from (*tasks.facts, *references.facts)
        if self.has_project:
            yield from _selectors(values.at("default_run"), tasks, references.tags)
        for name, node in parameters.items():
            # Python tasks may read any parameter, and a profile would not set one that nothing reads.
            if name in references.parameters or self.site.scripts or node.overrode:
                yield from (Setting(path, leaf) for path, leaf in node.leaves(("parameters", name)))
        for name, entry in self.required.items():
            is_used = name in references.read or name in references.written
            yield _supply(name, entry.origin, credentials.get(name), applies, environment)._replace(stops=is_used)
        namespace = _namespace(values)
        for name, credential in credentials.items():
            writes = name in references.written or name == default_db or not tasks.all
            yield from (() if credential.unseen else credential_facts(name, credential, environment, writes, namespace))

    def _unread_files(self) -> Iterator[Unread]:
        for path in [self.site.path("settings.yml"), *self.site.files_in("tasks")]:
            if path.endswith(".yml") and self.site.repository.has(path) and not is_template(path):
                name = posixpath.basename(path)
                yield Unread(
                    name, self.site.origin_of(path), "SAYN reads no .yml file", f"rename it to {name[:-3]}yaml"
                )


def _layered(*layers: Mapping[str, Node]) -> dict[str, Node]:
    """Each entry is replaced whole."""
    merged: dict[str, Node] = {}
    for layer in layers:
        merged |= {name: node.over(merged.get(name)) for name, node in layer.items()}
    return merged


def _dropped(found: Variables) -> Iterator[Unread]:
    reason = "SAYN applies variables only to the default profile, and only without -p"
    fix = "make this profile the `default_profile` and run without -p, or write the value into the profile"
    for node in found.all():
        yield Unread(f"`{node.origin.variable}`", node.origin.of_name, reason, fix, Cause.OUTRANKED)


def _supply(name: str, origin: Origin, credential: Node | None, applies: bool, environment: Environment) -> Need:
    what, variable = f"credential `{name}`", f"SAYN_CREDENTIAL_{name}"
    if credential:
        used = tuple(filter(None, [credential.origin.variable]))
        return Need(what, origin, used, State.DECLARED if credential.value is Unseen.DECLARED else State.SET)
    in_profile = f"add `{name}: <a name under credentials>` to the profile's `credentials` in settings.yaml"
    if not applies:
        return Need(what, origin, (), State.MISSING, in_profile, Role.BINDING)
    state = State.DECLARED if environment.covers(variable) or environment.covers(variable.upper()) else State.MISSING
    return Need(what, origin, (variable,), state, f"set `{variable}`, or {in_profile}", Role.BINDING)


def _selection(default_run: Node) -> Node:
    if default_run.unseen:
        return default_run
    flags = re.findall(r"(-t|--tasks|-x|--exclude|-u|--upstream-prod)((?: [a-z][\w:]*)*)", default_run.text)
    chosen = {
        key: sorted({name for flag, names in flags if flag in spellings for name in names.split()})
        for key, spellings in (("include", ("-t", "--tasks")), ("exclude", ("-x", "--exclude")))
    }
    upstream = any(flag in ("-u", "--upstream-prod") for flag, _ in flags)
    return Node.of(chosen | {"upstream_prod": upstream}, default_run.origin)


def _selectors(selection: Node, tasks: Tasks, tags: set[str]) -> Iterator[Fact]:
    include, exclude = ([item.text for item in selection.at(key).items] for key in ("include", "exclude"))
    if set(include) & set(exclude):
        yield Mismatch(selection.origin, "free of selectors that are both included and excluded", "delete one")
    known = {
        *(task.name for task in tasks.all),
        *(f"group:{task.group}" for task in tasks.all),
        *(f"tag:{t}" for t in tags),
    }
    for selector in [*include, *exclude] if tasks.complete else ():
        yield Reference(
            "task selector", selector, selection.origin, known, "name a task, `group:` or `tag:` that exists"
        )


def _namespace(values: Node) -> tuple[object, ...] | None:
    """What could keep two profiles' tables apart in one database."""
    parts = [values.at(key) for key in ("parameters", *files.NAMING)]
    return None if any(leaf.unseen for part in parts for _, leaf in part.leaves()) else tuple(p.plain() for p in parts)
