"""Profiles written in Python: `Profile(...)`, the template functions, and `with_updates`."""

import ast
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr, Function
from prodgate.model import Fault, Node, Run, Unseen, is_development_name, is_production_name
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.catalog import TEMPLATE_FUNCTIONS, TEMPLATES
from prodgate.tools.etlantic.facts import EtlanticFault, ProfileSyntax
from prodgate.tools.etlantic.loading import default_fields
from prodgate.tools.etlantic.raw_profile import RawProfile
from prodgate.tools.etlantic.scripts import ScriptIndex, called_name, return_values, returned_by

# The classes that only hold their arguments, with their positional parameters.
RECORDS = {"SecretRef": ("provider", "name", "key", "version", "purpose")}
PROFILE_MAKERS = ("Profile", "with_updates", *TEMPLATE_FUNCTIONS)
_MOVED_FUNCTIONS = ("load_profile", "write_profile", *TEMPLATE_FUNCTIONS)
_MAX_UPDATES = 20


class ProfileCall(NamedTuple):
    """A call that makes a profile."""

    call: Expr
    name: str
    is_production: bool
    is_incidental: bool  # a function builds it, and nothing says what it is for


class PythonProfiles:
    """The profiles in a project's code. Several may share one name."""

    def __init__(self, scripts: ScriptIndex) -> None:
        self._scripts = scripts

    @cached_property
    def names(self) -> list[str]:
        return list(self._by_name)

    def names_to_check(self) -> list[str]:
        """Every name, but no incidental one (a demo, a benchmark) if another is for production."""
        if not any(found.is_production for found in self._calls):
            return self.names
        deliberate = {found.name for found in self._calls if not found.is_incidental}
        return [name for name in self.names if name in deliberate]

    def is_demo(self, name: str, run: Run) -> bool:
        """Whether a run's profile says nothing of production, and is not started as production."""
        if any(found.is_production for found in self._calls if found.name == name):
            return False
        return not run.production or name not in self.names_to_check()

    def name_of(self, call: Expr) -> str | None:
        """The name of the profile that a call makes."""
        for found in self._calls:
            if found.call.node is call.node:
                return found.name
        return None

    def find(self, name: str, evaluate: Evaluator) -> Iterator[RawProfile]:
        for call in self._by_name.get(name, ()):
            yield RawProfile(
                self._fields(call, evaluate),
                call.function.origin(),
                syntax=ProfileSyntax.PYTHON,
                refuses_unknown_keys=self._called_name(call) != "Profile",
                pipelines=self._pipelines_beside(call),
                for_other_projects=self._is_in_uncalled_factory(call),
            )

    @cached_property
    def _by_name(self) -> dict[str, list[Expr]]:
        by_name: dict[str, list[Expr]] = {}
        for found in self._calls:
            by_name.setdefault(found.name, []).append(found.call)
        return by_name

    @cached_property
    def _calls(self) -> list[ProfileCall]:
        """The calls that make a profile, except those that are only the base of an update."""
        calls = [call for _, call in self._scripts.calls_to(PROFILE_MAKERS)]
        if not calls:
            return []
        bases = {base.node for base in map(self._updated_call, calls) if base}
        # Names are read without variables, so that a project has the same profiles everywhere.
        code = self._scripts.files.code
        evaluate = Evaluator(code, lambda _, used_at: Node(Unseen.COMPUTED, used_at))
        found = []
        for call in calls:
            if call.node in bases:
                continue
            fields = self._fields(call, evaluate)
            if fields:
                found.append(_describe(call, fields))
        return found

    def _called_name(self, call: Expr) -> str:
        return called_name(call, self._scripts.files.code)

    def _fields(self, call: Expr, evaluate: Evaluator, depth: int = 0) -> Node | None:
        function = self._called_name(call)
        origin = call.function.origin()
        updated = self._updated_call(call)
        base: Node | None = None
        if function == "Profile":
            base = Node({}, origin)
        elif function in TEMPLATE_FUNCTIONS:
            base = Node.from_data(TEMPLATES[TEMPLATE_FUNCTIONS[function]], origin)
        elif updated and depth < _MAX_UPDATES:
            base = self._fields(updated, evaluate, depth + 1)
        if base is None:
            return None
        return Node({**base.table, **_arguments(call, base, evaluate)}, origin)

    def _updated_call(self, call: Expr) -> Expr | None:
        """The call that made the profile which a `with_updates` changes."""
        if self._called_name(call) != "with_updates":
            return None
        receiver = _as_last_assigned(call.part(call.node.func.value))
        base = self._scripts.files.code.call_behind(receiver)
        if base is None:
            return None
        return self._through_function(base)

    def _through_function(self, call: Expr) -> Expr | None:
        """The call that one of the project's functions returns, or else the call itself."""
        code = self._scripts.files.code
        results = returned_by(call, code)
        if len(results) == 1:
            return code.call_behind(results[0])
        return call

    def _pipelines_beside(self, call: Expr) -> list[Expr]:
        """The pipelines that the function around a call names, unless it returns the profile."""
        function = call.scope.node
        if not isinstance(function, Function):
            return []
        classes = self._scripts.classes
        for value in return_values(function):
            if classes.code.follow(call.part(value)) == call:
                return []
        pipelines = []
        for node in ast.walk(function):
            if isinstance(node, ast.Name | ast.Attribute):
                found = classes.class_behind(call.part(node))
                if found and classes.is_pipeline(found):
                    pipelines.append(found)
        return pipelines

    def _is_in_uncalled_factory(self, call: Expr) -> bool:
        function = call.scope.node
        if not isinstance(function, Function) or not any(return_values(function)):
            return False
        parameters = function.args
        takes_arguments = parameters.args or parameters.kwonlyargs or parameters.kwarg
        return bool(takes_arguments) and not self._scripts.is_called(function.name)


def _describe(call: Expr, fields: Node) -> ProfileCall:
    labels = [fields.at(key).text for key in ("name", "security_mode", "security_domain")]
    is_production = any(map(is_production_name, labels))
    name = fields.at("name").text
    if not name and (is_production or fields.at("security_mode").unseen):
        name = "production"
    if not name:
        return ProfileCall(call, "unnamed", is_production=False, is_incidental=True)
    has_purpose = is_production or is_development_name(name) or "plugin_allowlist" in fields.table
    is_incidental = isinstance(call.scope.node, Function) and not has_purpose
    return ProfileCall(call, name, is_production, is_incidental)


def _arguments(call: Expr, base: Node, evaluate: Evaluator) -> dict[str, Node]:
    fields: dict[str, Node] = {}
    for keyword in call.node.keywords:
        if keyword.arg is not None:
            continue
        spread = evaluate(call.part(keyword.value))
        fields.update(spread.table)
        if spread.unseen:
            # A `**` that cannot be read may set any field that the base leaves open.
            for key in ("name", *default_fields()):
                if key not in base.table:
                    fields[key] = Node(Unseen.COMPUTED, spread.origin.child(key))
    for key, value in Arguments(call, ("name",)).items():
        fields[key] = evaluate(value, key).overriding(base.get(key))
    return fields


def _as_last_assigned(expr: Expr) -> Expr:
    """In `profile = profile.with_updates(...)`, the name stands for its earlier value."""
    if not isinstance(expr.node, ast.Name):
        return expr
    for value in reversed(expr.scope.bindings.get(expr.node.id, [])):
        if isinstance(value, Expr) and value.node.end_lineno < expr.node.lineno:
            return value
    return expr


def moved_functions(scripts: ScriptIndex, version: releases.EtlanticVersion) -> Iterator[Fault]:
    """The calls of profile functions by a name that this version no longer has."""
    release = version.within(releases.PROFILE_FUNCTIONS_MOVED)
    if release is None:
        return
    for name, call in scripts.calls_to(_MOVED_FUNCTIONS):
        if scripts.files.code.callee(call) == f"etlantic.{name}":
            yield Fault(EtlanticFault.MOVED_FUNCTION, call.function.origin(name), [name], release)
