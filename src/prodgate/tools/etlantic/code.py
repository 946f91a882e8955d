"""What a project's Python adds: profiles, and the names that it registers."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.documents.python import Arguments, Evaluator, Expr, Module
from prodgate.model import Node, Unseen
from prodgate.tools.etlantic.pipelines import library_name
from prodgate.tools.etlantic.settings import TEMPLATES, defaults

RECORDS = {"SecretRef": ("provider", "name", "key", "version", "purpose")}
_FACTORIES = {"production_profile": "production", "development_profile": "development", "test_profile": "test"}
# What each call registers, and the parameter that holds its name.
_REGISTRARS = {
    "BindingDescriptor": ("asset", "binding"),
    "ValidationPolicy": ("policy", "name"),
    "register_secret_provider": ("secret provider", "name"),
    "register_storage": ("provider", "name"),
    "register_source_connector": ("provider", "name"),
    "register_sink_connector": ("provider", "name"),
    "register_storage_connector": ("provider", "name"),
}
_MOST_UPDATES = 20


class Registered(NamedTuple):
    """Names by kind. A kind is `open` if code computes one of its names."""

    names: dict[str, set[str]]
    open: set[str]

    def has(self, kind: str, name: str) -> bool:
        return kind in self.open or name in self.names.get(kind, ())


def registered(modules: list[Module], evaluate: Evaluator) -> Registered:
    found = Registered({}, set())
    for call in (call for module in modules for call in module.calls):
        function = library_name(evaluate.code.callee(call)) or getattr(call.node.func, "attr", "")
        if function in _REGISTRARS:
            kind, parameter = _REGISTRARS[function]
            name = evaluate(Arguments(call, (parameter,)).get(parameter, call)).text
            found.names.setdefault(kind, set()).add(name)
            found.open.update([] if name else [kind])
    return found


def python_profiles(modules: list[Module], evaluate: Evaluator) -> dict[str, Node]:
    """Profiles by name. One that is only the base of a `with_updates` is left out."""
    calls = [call for module in modules for call in module.calls]
    bases = {base.node for call in calls if (base := _updated(call, evaluate))}
    profiles = {}
    for call in calls:
        if call.node not in bases and (profile := _profile(call, evaluate, _MOST_UPDATES)):
            is_production = profile.at("security_mode").value == "production"
            if name := profile.at("name").text or ("production" if is_production else ""):
                profiles[name] = profile
    return profiles


def _updated(call: Expr, evaluate: Evaluator) -> Expr | None:
    function = call.node.func
    if isinstance(function, ast.Attribute) and function.attr == "with_updates":
        return evaluate.code.call_behind(call.part(function.value))
    return None


def _profile(call: Expr, evaluate: Evaluator, updates_left: int) -> Node | None:
    function, origin = library_name(evaluate.code.callee(call)), call.part(call.node.func).origin()
    base: Node | None = None
    if function == "Profile":
        base = Node({}, origin)
    elif function in _FACTORIES:
        base = Node.of(TEMPLATES[_FACTORIES[function]], origin)
    elif updates_left and (inner := _updated(call, evaluate)):
        base = _profile(inner, evaluate, updates_left - 1)
    return base and Node({**base.table, **dict(_fields(call, base, evaluate))}, origin)


def _fields(call: Expr, base: Node, evaluate: Evaluator) -> Iterator[tuple[str, Node]]:
    arguments = Arguments(call, ("name",))
    if arguments.open:
        yield from ((key, Node(Unseen.COMPUTED, call.origin(key))) for key in defaults())
    for key, value in arguments.items():
        yield key, evaluate(value, key).over(base.get(key))
