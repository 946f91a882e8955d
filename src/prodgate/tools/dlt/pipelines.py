"""The pipelines that a project's Python creates, and the destinations that it gives them."""

import ast
import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prodgate.documents.python import Arguments, Evaluator, Expr, Function
from prodgate.model import Node, Origin, Unseen
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.flow import Flow, decorator_of, is_conditional

_POSITIONAL = ("pipeline_name", "pipelines_dir", "pipeline_salt", "destination", "staging", "dataset_name")
_RUN_ARGUMENTS = ("destination", "staging", "dataset_name", "refresh", "credentials")
_CONNECTS = frozenset({"run", "load", "extract", "sync_destination", "sql_client", "dataset", "destination_client"})
_FIRST_ARGUMENT = {"filesystem": "bucket_url", "athena": "query_result_bucket", "lance": "catalog_type"}
_HAZARDS = ("dev_mode", "full_refresh", "refresh")


class Target(NamedTuple):
    """A destination as it was asked for. With no `kind`, its name must lead to one."""

    name: Node
    kind: Node | None = None
    given: Mapping[str, Node] = {}
    function: Expr | None = None  # of a custom destination


class Pipeline(NamedTuple):
    """`name` is None where code computes it. One that is `open` may get its destination out of sight."""

    name: str | None
    origin: Origin
    given: Mapping[str, Node]
    destination: Target | None
    staging: Target | None
    runs: bool
    open: bool
    call: Expr | None = None


def python_pipelines(flow: Flow, evaluate: Evaluator) -> Iterator[Pipeline]:
    for call in (call for module in flow.modules for call in module.calls):
        if flow.code.callee(call) == "dlt.pipeline" and flow.runs(call.scope):
            yield _pipeline(call, flow, evaluate)


def _pipeline(call: Expr, flow: Flow, evaluate: Evaluator) -> Pipeline:
    arguments = Arguments(call, _POSITIONAL)
    is_open = arguments.open
    runs, escapes = _runs(call, flow)
    for run in runs:
        later = Arguments(run)
        arguments.update({key: later[key] for key in _RUN_ARGUMENTS if key in later})
        is_open |= later.open
    given = _given(arguments, evaluate)
    for key in given.keys() & _HAZARDS:
        if is_conditional(arguments[key]):
            given[key] = given[key]._replace(value=Unseen.COMPUTED)
    origin = call.part(call.node.func).origin("pipeline")
    destination, staging = (_target(arguments.get(key), key, evaluate) for key in ("destination", "staging"))
    if arguments.open and not destination:
        destination = Target(Node(Unseen.COMPUTED, origin))
    if destination and "credentials" in given:
        destination = destination._replace(given={**destination.given, "credentials": given["credentials"]})
    name = _name(call, given.get("pipeline_name"), arguments.open)
    return Pipeline(name, origin, given, destination, staging, bool(runs) or escapes, is_open or escapes, call)


def _given(arguments: Arguments, evaluate: Evaluator) -> dict[str, Node]:
    """The arguments that have a value: passing None is passing nothing."""
    nodes = {key: evaluate(value, key) for key, value in arguments.items()}
    return {key: node for key, node in nodes.items() if node.value is not None}


def _name(call: Expr, given: Node | None, is_open: bool) -> str | None:
    if given or is_open:
        return (given and given.text) or None
    return f"dlt_{posixpath.basename(call.scope.module.source.path).removesuffix('.py')}"


def _runs(call: Expr, flow: Flow) -> tuple[list[Expr], bool]:
    """The calls that run a pipeline, and whether it is also handed to code that may."""
    uses = flow.variable_uses(call)
    runs, escapes = [], False
    for use in [call] if uses is None else uses:
        parent = use.parent
        if isinstance(parent, ast.Attribute):
            outer = use.part(parent).parent
            if parent.attr in _CONNECTS and isinstance(outer, ast.Call) and flow.runs(use.scope):
                runs.append(use.part(outer))
        elif not isinstance(parent, ast.Expr | ast.FormattedValue):
            escapes |= not (isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "print")
    return runs, escapes


def _target(expr: Expr | None, key: str, evaluate: Evaluator) -> Target | None:
    if expr is None:
        return None
    code, value = evaluate.code, evaluate(expr, key)
    call = code.call_behind(expr)
    callee = call.part(call.node.func) if call else expr
    library = code.name_of(callee).split(".")
    if library[:2] == ["dlt", "destinations"] and library[-1] in fields.destinations():
        kind = value._replace(value=library[-1])
        given = _given(Arguments(call, (_FIRST_ARGUMENT.get(library[-1], "credentials"),)), evaluate) if call else {}
        return _with_rest(Target(given.get("destination_name", kind), kind, given), call)
    if call and library == ["dlt", "destination"]:
        given = _given(Arguments(call, ("destination_name", "destination_type")), evaluate)
        name = given.get("destination_name", value)
        return _with_rest(Target(name._replace(origin=value.origin), given.get("destination_type"), given), call)
    if custom := _custom(callee, call, value.origin, evaluate):
        return custom
    return None if value.value is None else Target(value)


def _with_rest(target: Target, call: Expr | None) -> Target:
    """`**settings` may pass anything that a destination needs."""
    if call and Arguments(call).open:
        rest = dict.fromkeys(("credentials", "bucket_url", "staging_data_source"), Node(Unseen.COMPUTED, call.origin()))
        return target._replace(given=rest | dict(target.given))
    return target


def _custom(callee: Expr, call: Expr | None, origin: Origin, evaluate: Evaluator) -> Target | None:
    function = evaluate.code.follow(callee)
    if not (isinstance(function, Expr) and isinstance(function.node, Function)):
        return None
    if (found := decorator_of(function, evaluate.code, ["dlt.destination"])) is None:
        return None
    options = _given(Arguments(found[1]), evaluate) if isinstance(found[1].node, ast.Call) else {}
    name = Node(options["name"].value if "name" in options else function.node.name, origin)
    return Target(name, None, _given(Arguments(call), evaluate) if call else {}, function)
