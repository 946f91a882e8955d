"""Finds an ETLantic project's profiles and pipelines, and resolves one profile against them."""

import ast
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate import shapes
from prodgate.documents import Format
from prodgate.documents.python import Evaluator, Expr, Module
from prodgate.files import ConfigFile, Environment, Site, is_template, packages
from prodgate.model import (
    CannotCheck,
    Cause,
    Fact,
    Mismatch,
    Need,
    Node,
    Origin,
    Reference,
    Setting,
    State,
    Unread,
    Unreadable,
    did_you_mean,
    quoted,
)
from prodgate.tools import etlantic
from prodgate.tools.etlantic import code, pipelines, plugins, releases, settings
from prodgate.tools.etlantic.assets import Bindings
from prodgate.tools.etlantic.pipelines import Asset
from prodgate.tools.protocol import Catalogue, Resolution

_POLICIES = ("default", "strict", "permissive")


class Written(NamedTuple):
    """A profile as written; `root` is None if it cannot be read."""

    root: Node | None
    origin: Origin
    facts: Sequence[Fact] = ()
    in_python: bool = False
    template: bool = False


def _profile_file(path: str) -> ConfigFile:
    is_yaml = not {"yaml", "yml"}.isdisjoint(posixpath.basename(path).split("."))
    return ConfigFile(path, Format.YAML if is_yaml else Format.JSON, strict=not is_yaml)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _class_names(module: Module) -> Iterable[str]:
    return (d.node.name for d in module.definitions if isinstance(d.node, ast.ClassDef) and d.node.bases)


class EtlanticReader:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.project_file = ConfigFile(site.path(etlantic.PROJECT_FILE), Format.TOML, strict=True)
        self.project = site.read(self.project_file) if site.has(etlantic.PROJECT_FILE) else None
        self.project_root = (self.project and self.project.root) or Node(None)
        self.entries = self.project_root.at("profiles").table
        self.modules = site.modules_using("etlantic", _class_names)
        self.classes = [c for module in self.modules for c in pipelines.pipeline_classes(module, site.code)]
        self.installed = packages(site.repository, site.root, "etlantic")
        self.in_folder = [path for path in site.files_in("profiles") if path.endswith(etlantic.PROFILE_SUFFIXES)]
        self.named = site.named if site.named and self._is_profile_file(site.named) else None

    def _is_profile_file(self, path: str) -> bool:
        return path != self.project_file.path and not path.endswith(".py") and path not in self.definitions

    @cached_property
    def definitions(self) -> list[str]:
        candidates = (path for path in self.site.files if path.endswith(".json") and path not in self.in_folder)
        return [path for path in candidates if etlantic.DEFINITION_MARK in (self.site.repository.peek(path) or "")]

    @cached_property
    def files(self) -> dict[str, str]:
        """Profile files by name. JSON comes last, so that it wins over YAML as it does in ETLantic."""
        paths = sorted(self.in_folder, key=lambda path: path.endswith(".json"))
        return {_stem(path): path for path in paths if not is_template(path) and self._may_be_profile(path)}

    def _may_be_profile(self, path: str) -> bool:
        root = self.site.read(_profile_file(path)).root
        keys = set(root.table) - {"name"} if root else set()
        return not keys or not keys.isdisjoint(settings.profile_schema()["properties"])

    def config_files(self) -> Iterable[ConfigFile]:
        referenced = filter(None, map(self._entry_file, self.entries.values()))
        paths = {*self.site.files_in("profiles"), *referenced, *self.definitions, *filter(None, [self.named])}
        profiles = [_profile_file(path) for path in sorted(paths) if ".json" in path or ".y" in path]
        return [*([self.project_file] if self.project else []), *profiles]

    def catalogue(self, environment: Environment) -> Catalogue:
        if self.project and not self.project.root:
            return Catalogue(self.project.origin)
        listed = {self._entry_file(entry) for entry in self.entries.values()}
        in_files = [*self.entries, *(n for n, path in self.files.items() if path not in listed)]
        in_python = list(code.python_profiles(self.modules, self._evaluator(environment)))
        return Catalogue(
            self.project_root.at("profiles").origin if self.entries else self.marker,
            defined=[*self.entries, *self.files, *in_python],
            built_in=list(settings.TEMPLATES),
            checked=in_files or in_python or ["production"],
            default=self.project_root.at("default_profile").text or "development",
            named=self._name_of(self.named) if self.named else None,
        )

    def _name_of(self, path: str) -> str:
        root = self.site.read(_profile_file(path)).root
        return (path not in self.files.values() and root and root.at("name").text) or _stem(path)

    @cached_property
    def marker(self) -> Origin:
        if self.project:
            return self.project.origin
        if self.classes and not self.in_folder:
            return _class_origin(self.classes[0])
        return self.site.origin_of(next(iter([*self.in_folder, *self.site.scripts, *self.site.files])))

    def _evaluator(self, environment: Environment) -> Evaluator:
        return Evaluator(self.site.code, environment.for_code, code.RECORDS)

    def resolve(self, name: str, environment: Environment, targets: Sequence[str]) -> Resolution:
        evaluate = self._evaluator(environment)
        classes, uses, facts = self._pipelines(targets, evaluate)
        if stopped := list(self._project_faults()):
            return Resolution(self.marker, stopped)
        written = self._written(name, evaluate, _class_origin(classes[0]) if classes else self.marker)
        facts += [*written.facts, *self._project_remarks(), *self.site.unread_scripts("etlantic")]
        if written.root is None or any(isinstance(fact, Unreadable) for fact in written.facts):
            return Resolution(written.origin, written.facts)
        version = self._version(written.root, uses)
        profile, faults = settings.load(written.root, version, written.in_python)
        in_use = [Setting(path, node) for path, node in profile.leaves() if path and "metadata" not in path]
        production = profile.at("security_mode").value == "production"
        if any(map(settings.stops_loading, faults)):
            faulty = {fault.origin for fault in faults if isinstance(fault, Mismatch)}
            at_fault = [setting for setting in in_use if setting.node.origin in faulty]
            return Resolution(written.origin, [*written.facts, *faults, *at_fault], None, production)
        registered = code.registered(self.modules, evaluate)
        bindings = Bindings(profile, uses, registered, version)
        facts += [*faults, *in_use, *bindings.facts(environment, self._place(name, written))]
        facts += [*plugins.engine_faults(profile), *_policy_faults(profile, registered)]
        if not profile.at("plugin_allowlist").unseen:
            allowlist = plugins.allowlist(profile, bindings.providers(), self.installed, version)
            facts.append(allowlist._replace(template_fix=self._template_fix(name, written, allowlist.suggestion)))
        in_sight = any(isinstance(fact, Need) and fact.state is State.SET for fact in facts)
        return Resolution(written.origin, facts, profile, production, in_sight)

    def _version(self, written: Node, uses: Sequence[Asset]) -> releases.Version:
        old = "bindings" in written.table or any(use.spelling in ("Source", "Sink", "binding=") for use in uses)
        return releases.assume(self.installed.versions.get("etlantic"), plugins.own_pins(written), old)

    def _pipelines(self, targets: Sequence[str], evaluate: Evaluator) -> tuple[list[Expr], list[Asset], list[Fact]]:
        if self.site.named in self.definitions:
            targets = [*targets, str(self.site.named)]
        classes = [self._target_class(t) for t in targets if ":" in t] if targets else self.classes
        uses, facts = list(pipelines.class_assets(classes, evaluate)), list[Fact]()
        for module in () if targets else self.modules:
            uses += pipelines.function_assets(module, evaluate)
        for path in [t for t in targets if ":" not in t] if targets else self.definitions:
            definition = self.site.read(ConfigFile(path, Format.JSON))
            facts += definition.faults
            uses += pipelines.definition_assets(definition.root or Node(None))
        return classes, uses, facts

    def _target_class(self, target: str) -> Expr:
        path, _, name = target.rpartition(":")
        module = self.site.module(path)
        if module is None:
            raise CannotCheck(f"{path} cannot be parsed by this version of Python")
        found = self.site.code.lookup(name, module.scope)
        if not (isinstance(found, Expr) and isinstance(found.node, ast.ClassDef)):
            known = [definition.node.name for definition in self.classes]
            hint = did_you_mean(name, known) or f"the project's pipelines: {quoted(known) or 'none'}"
            raise CannotCheck(f"{path} has no class `{name}`; {hint}")
        return found

    def _written(self, name: str, evaluate: Evaluator, anchor: Origin) -> Written:
        if self.named and name == self._name_of(self.named):
            return self._from_file(self.named)
        if name in self.entries:
            return self._from_entry(self.entries[name], anchor)
        if name in self.files:
            return self._from_file(self.files[name])
        if profile := code.python_profiles(self.modules, evaluate).get(name):
            return Written(profile, profile.origin, in_python=True)
        return _template(name, anchor)

    def _from_file(self, path: str) -> Written:
        file = _profile_file(path)
        document = self.site.read(file)
        facts: list[Fact] = list(document.faults)
        if file.form is Format.YAML:
            reason, fix = "ETLantic's command line reads only JSON", f"save it as {_stem(path)}.json"
            facts.append(Unread("this YAML profile", document.origin, reason, fix, Cause.PROBABLE))
        return Written(document.root, (document.root or document).origin, facts)

    def _entry_file(self, entry: Node) -> str | None:
        text = entry.text.strip()
        candidates = [*([text] if text.endswith(".json") else []), f"profiles/{text}.json"]
        return next((self.site.path(path) for path in candidates if text and self.site.has(path)), None)

    def _from_entry(self, entry: Node, anchor: Origin) -> Written:
        if path := self._entry_file(entry):
            return self._from_file(path)
        if not entry.text:
            return Written(entry, entry.origin)
        if entry.text.strip() in settings.TEMPLATES:
            return _template(entry.text.strip(), anchor)
        fix = "create that file inside the repository, or delete this entry: one broken entry stops every profile"
        known = [*self.files, *(f"profiles/{name}.json" for name in self.files)]
        return Written(None, entry.origin, [Reference("profile", entry.text, entry.origin, known, fix)])

    def _project_faults(self) -> Iterator[Fact]:
        """ETLantic loads every entry of its project file first, so a broken one stops them all."""
        yield from self.project.faults if self.project else ()
        for entry in self.entries.values():
            written = self._from_entry(entry, self.marker)
            if written.root is None:
                yield from written.facts
            else:
                _, faults = settings.load(written.root, self._version(written.root, ()), in_python=False)
                yield from faults if any(map(settings.stops_loading, faults)) else ()

    def _project_remarks(self) -> Iterator[Fact]:
        if self.project:
            yield from shapes.check(self.project_root, shapes.schema("etlantic-project"))
        if (default := self.project_root.at("default_profile")).text:
            known = [*self.entries, *self.files, *settings.TEMPLATES]
            yield Reference("profile", default.text, default.origin, known, f"create profiles/{default.text}.json")

    def _place(self, name: str, written: Written) -> str:
        source = written.origin.source
        return source.path if source and not written.template else self.site.path(f"profiles/{name}.json")

    def _template_fix(self, name: str, written: Written, allowlist: str) -> str:
        if not written.template:
            return ""
        start = f'{{"name": "{name}", "security_mode": "production", "validation_policy": "strict", '
        fix = f'create {self._place(name, written)} with `{start}"plugin_allowlist": {allowlist}}}`'
        own = quoted(dict.fromkeys([*self.entries, *self.files]), "or")
        return f"`{name}` is ETLantic's empty template: {fix}" + (f", or pass --profile {own}" if own else "")


def _template(name: str, anchor: Origin) -> Written:
    origin = anchor._replace(key=())
    fields = {key: Node(value, Origin(key=(key,))) for key, value in settings.TEMPLATES[name].items()}
    return Written(Node(fields, origin), origin, template=True)


def _class_origin(definition: Expr) -> Origin:
    origin = definition.origin()
    return origin._replace(end=origin.start + len(f"class {definition.node.name}"))


def _policy_faults(profile: Node, registered: code.Registered) -> Iterator[Mismatch]:
    policy = profile.at("validation_policy")
    if policy.text and policy.text not in _POLICIES and not registered.has("policy", policy.text):
        fix = did_you_mean(policy.text, _POLICIES) or "use `strict`, or call `register_validation_policy`"
        yield Mismatch(policy.origin, f"{quoted(_POLICIES, 'or')}, or a policy that the project registers", fix)
