"""Profiles written in Python: `Profile(...)`, the template functions, and `with_updates`."""

import ast
from collections.abc import Iterator

from prodgate.documents.python import Arguments, Evaluator, Expr, Function
from prodgate.model import Node, Spelling, Unseen, is_development_name, is_production_name
from prodgate.tools.etlantic import releases, settings
from prodgate.tools.etlantic.scripts import Scripts, called_name, returned_by
from prodgate.tools.etlantic.written import TEMPLATES, Syntax, Written

RECORDS = {"SecretRef": ("provider", "name", "key", "version", "purpose")}
_FACTORIES = {"production_profile": "production", "development_profile": "development", "test_profile": "test"}
_MAKERS = ("Profile", "with_updates", *_FACTORIES)
_MOVED = ("load_profile", "write_profile", *_FACTORIES)
_MOST_UPDATES = 20


class PythonProfiles:
    """Profiles by name; several may share one. One that is only the base of a `with_updates` is left out."""

    def __init__(self, scripts: Scripts, evaluate: Evaluator) -> None:
        self.scripts, self.code, self.evaluate = scripts, evaluate.code, evaluate
        self.by_name: dict[str, list[Written]] = {}
        self._deliberate: set[str] = set()
        self._has_production = False
        calls = scripts.calls_to(_MAKERS)
        bases = {base.node for _, call in calls if (base := self._updated(call))}
        for function, call in calls:
            if call.node not in bases and (root := self._profile(call, _MOST_UPDATES)):
                self._add(root, call, closed=function != "Profile")

    def to_check(self) -> list[str]:
        """Where one is for production, those that a function builds in passing (a demo, a benchmark) are not."""
        return [name for name in self.by_name if name in self._deliberate or not self._has_production]

    def _add(self, root: Node, call: Expr, closed: bool) -> None:
        is_production = any(is_production_name(root.at(k).text) for k in ("name", "security_mode", "security_domain"))
        name = root.at("name").text or ("production" if is_production else "")
        if not name:
            return
        in_function = isinstance(call.scope.node, Function)
        beside = self._pipelines_used_in(call) if in_function else []
        written = Written(root, root.origin, syntax=Syntax.PYTHON, closed=closed, beside=beside)
        self.by_name.setdefault(name, []).append(written)
        self._has_production |= is_production
        if is_production or is_development_name(name) or "plugin_allowlist" in root.table or not in_function:
            self._deliberate.add(name)

    def _pipelines_used_in(self, call: Expr) -> list[Expr]:
        """A function that returns its profile may hand it to any pipeline."""
        nodes, classes = list(ast.walk(call.scope.node)), self.scripts.classes
        returned = (
            self.code.follow(call.part(node.value)) for node in nodes if type(node) is ast.Return and node.value
        )
        if call in returned:
            return []
        named = (classes.named_by(call.part(node)) for node in nodes if isinstance(node, ast.Name | ast.Attribute))
        return [found for found in dict.fromkeys(filter(None, named)) if classes.is_pipeline(found)]

    def _profile(self, call: Expr, updates_left: int) -> Node | None:
        function, origin = called_name(call, self.code), call.part(call.node.func).origin()
        base: Node | None = None
        if function == "Profile":
            base = Node({}, origin)
        elif function in _FACTORIES:
            base = Node.of(TEMPLATES[_FACTORIES[function]], origin)
        elif updates_left and (inner := self._updated(call)):
            base = self._profile(inner, updates_left - 1)
        return base and Node({**base.table, **dict(self._fields(call, base))}, origin)

    def _fields(self, call: Expr, base: Node) -> Iterator[tuple[str, Node]]:
        for spread in (keyword.value for keyword in call.node.keywords if keyword.arg is None):
            fields = self.evaluate(call.part(spread))
            unset = (key for key in ("name", *settings.defaults()) if key not in base.table)
            yield from fields.table.items()
            yield from ((key, Node(Unseen.COMPUTED, fields.origin.child(key))) for key in unset if fields.unseen)
        for key, value in Arguments(call, ("name",)).items():
            yield key, self.evaluate(value, key).over(base.get(key))

    def _updated(self, call: Expr) -> Expr | None:
        """The call that made the profile which a `with_updates` changes."""
        if called_name(call, self.code) != "with_updates":
            return None
        base = self.code.call_behind(_as_last_assigned(call.part(call.node.func.value)))
        results = returned_by(base, self.code) if base else []
        return self.code.call_behind(results[0]) if len(results) == 1 else base


def _as_last_assigned(expr: Expr) -> Expr:
    """In `profile = profile.with_updates(...)`, the name stands for what it was given before."""
    values = expr.scope.bindings.get(getattr(expr.node, "id", ""), ())
    earlier = [value for value in values if isinstance(value, Expr) and value.node.end_lineno < expr.node.lineno]
    return earlier[-1] if earlier else expr


def moved_functions(scripts: Scripts, version: releases.Version) -> Iterator[Spelling]:
    if release := version.has(releases.PROFILE_FUNCTIONS_MOVED):
        for name, call in scripts.calls_to(_MOVED):
            if (dotted := scripts.site.code.callee(call)) == f"etlantic.{name}":
                origin, fix = call.part(call.node.func).origin(name), f"write `from etlantic.profile import {name}`"
                yield Spelling(dotted, origin, release, "refused", fix, refused=True)
