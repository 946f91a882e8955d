"""Profiles written in Python: `Profile(...)`, the template functions, and `with_updates`."""

import ast
from collections.abc import Iterator

from prodgate.analysis.python import Arguments, Evaluator, Expr, Function
from prodgate.model import Node, Origin, Spelling, Unseen, is_development_name, is_production_name
from prodgate.tools.etlantic import releases, settings
from prodgate.tools.etlantic.scripts import Scripts, called_name, returned_by
from prodgate.tools.etlantic.written import TEMPLATES, RawProfile, Syntax

RECORDS = {"SecretRef": ("provider", "name", "key", "version", "purpose")}
_FACTORIES = {
    "production_profile": "production",
    "development_profile": "development",
    "test_profile": "test",
}
_MAKERS = ("Profile", "with_updates", *_FACTORIES)
_MOVED = ("load_profile", "write_profile", *_FACTORIES)
_MOST_UPDATES = 20


class PythonProfiles:
    """Profiles by name; several may share one. One that is only the base of a `with_updates` is left out.

    Names are read without variables, so that a project has the same profiles wherever it is checked.
    """

    def __init__(self, scripts: Scripts) -> None:
        self.scripts, self.code = scripts, scripts.project_files.code
        self.calls: dict[str, list[Expr]] = {}
        self._deliberate: set[str] = set()
        self._has_production = False
        evaluate = Evaluator(self.code, lambda _, used_at: Node(Unseen.COMPUTED, used_at))
        calls = [call for _, call in scripts.calls_to(_MAKERS)]
        bases = {base.node for call in calls if (base := self._updated(call))}
        for call in calls:
            if call.node not in bases and (root := self._profile(call, evaluate)):
                self._add(root, call)

    def to_check(self) -> list[str]:
        """Where one is for production, those that a function builds in passing (a demo, a benchmark) are not."""
        return [name for name in self.calls if name in self._deliberate or not self._has_production]

    def find(self, name: str, evaluate: Evaluator) -> Iterator[RawProfile]:
        for call in self.calls.get(name, ()):
            root, closed = self._profile(call, evaluate), called_name(call, self.code) != "Profile"
            beside = self._pipelines_used_in(call) if isinstance(call.scope.node, Function) else []
            yield RawProfile(
                root, _origin(call), syntax=Syntax.PYTHON, closed=closed, beside=beside
            )

    def _add(self, root: Node, call: Expr) -> None:
        is_production = any(
            is_production_name(root.at(k).text)
            for k in ("name", "security_mode", "security_domain")
        )
        name = root.at("name").text or (
            "production" if is_production or root.at("security_mode").unseen else ""
        )
        if not name:
            return
        self.calls.setdefault(name, []).append(call)
        self._has_production |= is_production
        in_passing = isinstance(call.scope.node, Function) and "plugin_allowlist" not in root.table
        if is_production or is_development_name(name) or not in_passing:
            self._deliberate.add(name)

    def _pipelines_used_in(self, call: Expr) -> list[Expr]:
        """A function that returns its profile may hand it to any pipeline."""
        nodes, classes = list(ast.walk(call.scope.node)), self.scripts.classes
        returned = (
            self.code.follow(call.part(node.value))
            for node in nodes
            if type(node) is ast.Return and node.value
        )
        if call in returned:
            return []
        named = (
            classes.named_by(call.part(node))
            for node in nodes
            if isinstance(node, ast.Name | ast.Attribute)
        )
        return [found for found in dict.fromkeys(filter(None, named)) if classes.is_pipeline(found)]

    def _profile(
        self, call: Expr, evaluate: Evaluator, updates_left: int = _MOST_UPDATES
    ) -> Node | None:
        function, origin = called_name(call, self.code), _origin(call)
        base: Node | None = None
        if function == "Profile":
            base = Node({}, origin)
        elif function in _FACTORIES:
            base = Node.from_data(TEMPLATES[_FACTORIES[function]], origin)
        elif updates_left and (inner := self._updated(call)):
            base = self._profile(inner, evaluate, updates_left - 1)
        return base and Node({**base.table, **dict(_fields(call, base, evaluate))}, origin)

    def _updated(self, call: Expr) -> Expr | None:
        """The call that made the profile which a `with_updates` changes."""
        if called_name(call, self.code) != "with_updates":
            return None
        base = self.code.call_behind(_as_last_assigned(call.part(call.node.func.value)))
        results = returned_by(base, self.code) if base else []
        return self.code.call_behind(results[0]) if len(results) == 1 else base


def _origin(call: Expr) -> Origin:
    return call.function.origin()


def _fields(call: Expr, base: Node, evaluate: Evaluator) -> Iterator[tuple[str, Node]]:
    """A `**` that cannot be read may set any field that the base leaves open."""
    for spread in (
        evaluate(call.part(keyword.value)) for keyword in call.node.keywords if keyword.arg is None
    ):
        unset = (
            [key for key in ("name", *settings.defaults()) if key not in base.table]
            if spread.unseen
            else []
        )
        yield from spread.table.items()
        yield from ((key, Node(Unseen.COMPUTED, spread.origin.child(key))) for key in unset)
    for key, value in Arguments(call, ("name",)).items():
        yield key, evaluate(value, key).overriding(base.get(key))


def _as_last_assigned(expr: Expr) -> Expr:
    """In `profile = profile.with_updates(...)`, the name stands for what it was given before."""
    values = expr.scope.bindings.get(getattr(expr.node, "id", ""), ())
    earlier = [
        value
        for value in values
        if isinstance(value, Expr) and value.node.end_lineno < expr.node.lineno
    ]
    return earlier[-1] if earlier else expr


def moved_functions(scripts: Scripts, version: releases.Version) -> Iterator[Spelling]:
    if release := version.has(releases.PROFILE_FUNCTIONS_MOVED):
        for name, call in scripts.calls_to(_MOVED):
            if (dotted := scripts.project_files.code.callee(call)) == f"etlantic.{name}":
                origin, fix = (
                    call.function.origin(name),
                    f"write `from etlantic.profile import {name}`",
                )
                yield Spelling(dotted, origin, release, "refused", fix, refused=True)
