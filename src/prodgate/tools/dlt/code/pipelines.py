"""The pipelines that a project's Python creates, and the destinations that it gives them."""

import ast
import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr
from prodgate.model import Node, Origin, Unseen
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.branches import alternatives_among, is_conditional
from prodgate.tools.dlt.code.flow import Flow, decorator_of
from prodgate.tools.dlt.code.signatures import Parameter, marker_of, signature

_POSITIONAL = (
    "pipeline_name",
    "pipelines_dir",
    "pipeline_salt",
    "destination",
    "staging",
    "dataset_name",
)
_RUN_ARGUMENTS = ("destination", "staging", "dataset_name", "refresh", "credentials")
_LOADS = ("run", "load")
_CONNECTS = (*_LOADS, "sync_destination", "sql_client", "dataset", "destination_client")
_SWITCHES = ("dev_mode", "full_refresh")
_NEEDED_BY_DESTINATIONS = ("credentials", "bucket_url", "staging_data_source")


class Target(NamedTuple):
    """A destination as it was asked for. With no `kind`, its name must lead to one.

    A custom destination has `parameters`. A name that code works out may depend on `variables`.
    """

    name: Node
    kind: Node | None = None
    given: Mapping[str, Node] = {}
    parameters: list[Parameter] | None = None
    variables: tuple[str, ...] = ()
    unset: Mapping[str, str | None] = {}


class Pipeline(NamedTuple):
    """`name` is None where code computes it, and only a default if it is `unnamed`.

    One that is `open` may get its destination out of sight. An `alternative` is one of several that code chooses among.
    """

    name: str | None
    origin: Origin
    given: Mapping[str, Node] = {}
    destination: Target | None = None
    staging: Target | None = None
    runs: bool = False
    open: bool = True
    call: Expr | None = None
    unnamed: bool = False
    alternative: bool = False
    unset: Mapping[str, str | None] = {}


def python_pipelines(flow: Flow, evaluate: Evaluator) -> list[Pipeline]:
    calls = flow.calls_to("dlt.pipeline")
    alternatives = alternatives_among(calls)
    found = [
        _created(call, flow, evaluate)._replace(alternative=call in alternatives) for call in calls
    ]
    found += (
        _pipeline(call, Arguments(call), evaluate)._replace(runs=True)
        for call in flow.calls_to("dlt.run")
    )
    # A pipeline remembers its destination, and a call without a name gives the active one.
    with_destination = {pipeline.name for pipeline in found if pipeline.destination}
    return [
        p._replace(open=True) if p.name in with_destination or (p.unnamed and found[1:]) else p
        for p in found
    ]


def _created(call: Expr, flow: Flow, evaluate: Evaluator) -> Pipeline:
    arguments = Arguments(call, _POSITIONAL)
    connections, escapes = _connections(call, flow)
    loads = [Arguments(other) for other in connections if other.node.func.attr in _LOADS]
    for later in loads:
        arguments.update({key: later[key] for key in _RUN_ARGUMENTS if key in later})
    is_open = arguments.open or escapes or not loads or any(later.open for later in loads)
    return _pipeline(call, arguments, evaluate)._replace(
        runs=bool(connections) or escapes, open=is_open
    )


def _pipeline(call: Expr, arguments: Arguments, evaluate: Evaluator) -> Pipeline:
    given, unset = _passed(arguments, evaluate)
    for key in given.keys() & {*_SWITCHES, "refresh"}:
        if is_conditional(arguments[key]):
            given[key] = given[key]._replace(value=Unseen.COMPUTED)
        elif key in _SWITCHES and not given[key].unseen:
            given[key] = given[key]._replace(value=bool(given[key].value))
    origin = call.function.origin("pipeline")
    destination, staging = (
        _target(arguments.get(key), key, evaluate) for key in ("destination", "staging")
    )
    if arguments.open and not destination:
        destination = Target(Node(Unseen.COMPUTED, origin))
    if destination and "credentials" in given:
        destination = destination._replace(
            given={**destination.given, "credentials": given["credentials"]}
        )
    unnamed = "pipeline_name" not in given and not arguments.open
    script = posixpath.basename(call.scope.module.path).removesuffix(".py")
    name = f"dlt_{script}" if unnamed else given.get("pipeline_name", Node(None)).text or None
    return Pipeline(
        name,
        origin,
        given,
        destination,
        staging,
        open=False,
        call=call,
        unnamed=unnamed,
        unset=unset,
    )


def _passed(
    arguments: Arguments, evaluate: Evaluator
) -> tuple[dict[str, Node], dict[str, str | None]]:
    """The arguments that have a value; and for each that is None, the variable that it is read from, if any.

    Passing None, or `dlt.secrets.value`, is passing nothing.
    """
    nodes = {
        key: evaluate(value, key) for key, value in arguments.items() if not marker_of(value.node)
    }
    unset = {key: node.origin.variable for key, node in nodes.items() if node.value is None}
    return {key: node for key, node in nodes.items() if key not in unset}, unset


def _connections(call: Expr, flow: Flow) -> tuple[list[Expr], bool]:
    """The calls that make a pipeline connect, and whether it is also handed to code that may."""
    uses = flow.variable_uses(call)
    calls, escapes = [], False
    for use in [call] if uses is None else uses:
        match use.parent:
            case ast.Attribute(attr=method) as attribute:
                outer = use.part(use.part(attribute).parent)
                if method in _CONNECTS and flow.runs(use.scope):
                    is_called = isinstance(outer.node, ast.Call) and outer.node.func is attribute
                    calls += [outer] if is_called else []
                    escapes |= not is_called
            case ast.Expr() | ast.FormattedValue() | ast.Call(func=ast.Name(id="print")):
                pass
            case _:
                escapes = True
    return calls, escapes


def _target(expr: Expr | None, key: str, evaluate: Evaluator) -> Target | None:
    if expr is None:
        return None
    code, value = evaluate.code, evaluate(expr, key)
    call = code.call_behind(expr)
    callee = call.function if call else expr
    library = code.name_of(callee).split(".")
    if library[:2] == ["dlt", "destinations"] and library[-1] in fields.destinations():
        kind = value._replace(value=library[-1])
        made = _made(
            Target(kind, kind), call, fields.destinations()[kind.text]["x-positional"], evaluate
        )
        return made._replace(name=made.given.get("destination_name", kind))
    if call and library == ["dlt", "destination"]:
        made = _made(Target(value), call, ["destination_name"], evaluate)
        name = made.given.get("destination_name", value)._replace(origin=value.origin)
        return made._replace(
            name=name,
            kind=made.given.get("destination_type") or made.given.get("destination_callable"),
        )
    if custom := _custom(callee, call, value.origin, evaluate):
        return custom
    return (
        None
        if value.value is None
        else Target(value, variables=evaluate.variables_behind(expr) if value.unseen else ())
    )


def _made(target: Target, call: Expr | None, positional: list[str], evaluate: Evaluator) -> Target:
    """A destination with the arguments of its factory. `**settings` may pass anything that it needs."""
    if call is None:
        return target
    arguments = Arguments(call, positional)
    rest = dict.fromkeys(
        _NEEDED_BY_DESTINATIONS if arguments.open else (), Node(Unseen.COMPUTED, call.origin())
    )
    given, unset = _passed(arguments, evaluate)
    connection = (
        evaluate.code.call_behind(arguments["credentials"]) if "credentials" in given else None
    )
    if connection and evaluate.code.callee(connection) == "duckdb.connect":
        database = Arguments(connection, ("database",)).get("database")
        given["credentials"] = given["credentials"]._replace(
            value=evaluate(database).value if database else ":memory:"
        )
    return target._replace(given=rest | given, unset=unset)


def _custom(callee: Expr, call: Expr | None, origin: Origin, evaluate: Evaluator) -> Target | None:
    if (function := evaluate.code.function_behind(callee)) is None:
        return None
    if (found := decorator_of(function, evaluate.code, ["dlt.destination"])) is None:
        return None
    options = (
        _passed(Arguments(found[1]), evaluate)[0] if isinstance(found[1].node, ast.Call) else {}
    )
    name = Node(options["name"].value if "name" in options else function.node.name, origin)
    is_open = "spec" in options or (call is not None and Arguments(call).open)
    parameters = [
        p._replace(required=p.required and not is_open)
        for p in signature(function, evaluate.code)[2:]
    ]
    return Target(name, None, _passed(Arguments(call), evaluate)[0] if call else {}, parameters)
