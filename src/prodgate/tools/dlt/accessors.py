"""What a project's Python reads from dlt's providers by key, and what it supplies to them."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.documents.python import Arguments, Evaluator, Expr
from prodgate.model import Node, Unseen
from prodgate.tools.dlt.flow import Flow, is_conditional, may_fail
from prodgate.tools.dlt.lookup import Search, variable_name
from prodgate.tools.dlt.resolver import Resolver, Want

_ACCESSORS = ("dlt.secrets", "dlt.config")
_WRITABLE = (*_ACCESSORS, "os.environ")


class Supplied(NamedTuple):
    """Values that code sets at run time, as variables. If `open`, it also sets some under computed names."""

    variables: dict[str, Node]
    open: bool
    loads_dotenv: bool
    has_vault: bool


def supplied(flow: Flow, evaluate: Evaluator) -> Supplied:
    variables, is_open = {}, False
    for holder, key, value in _writes(flow):
        name = evaluate(key).text if key else ""
        is_open |= not name
        if name and value:
            name = name if holder == "os.environ" else variable_name(tuple(name.split(".")))
            node = evaluate(value, name)
            certain = node.text and not is_conditional(value) and name not in variables
            origin = value.origin(name)._replace(variable=name)
            variables[name] = Node(node.value if certain else Unseen.COMPUTED, origin)
    called = {flow.code.callee(call).rpartition(".")[2] for module in flow.modules for call in module.calls}
    has_vault = "register_provider" in called or any("airflow" in module.imports for module in flow.modules)
    return Supplied(variables, is_open, "load_dotenv" in called, has_vault)


def _writes(flow: Flow) -> Iterator[tuple[str, Expr | None, Expr | None]]:
    for module in flow.modules:
        for target in module.subscripts:
            holder = flow.code.name_of(target.part(target.node.value))
            if holder in _WRITABLE and isinstance(target.parent, ast.Assign) and isinstance(target.node.ctx, ast.Store):
                yield holder, target.part(target.node.slice), target.part(target.parent.value)
        for call in module.calls:
            holder, _, method = flow.code.callee(call).rpartition(".")
            if holder in _WRITABLE and method in ("setdefault", "update", "values"):
                yield from ((holder, key, value) for key, value in _written_by(call, method))


def _written_by(call: Expr, method: str) -> Iterator[tuple[Expr | None, Expr | None]]:
    arguments = Arguments(call, ("key", "value"))
    if method == "setdefault":
        yield arguments.get("key"), arguments.get("value")
    elif "key" in arguments and isinstance(table := arguments["key"].node, ast.Dict):
        yield from (
            (call.part(key) if key else None, call.part(value))
            for key, value in zip(table.keys, table.values, strict=True)
        )
    else:
        yield None, None


def read_by_key(resolver: Resolver, flow: Flow, evaluate: Evaluator) -> None:
    """`dlt.secrets[...]` and its kin try exactly one path: no shorter section, no pipeline prefix."""
    for accessor, expr, key, required in _reads(flow):
        path = tuple(evaluate(key).text.split("."))
        if not path[-1]:
            continue
        origin = expr.origin(*path)
        search, is_secret = Search((path[:-1],), origin), accessor == "dlt.secrets"
        resolver.lookup.asked.append((search, path[-1:]))
        hits = [hit for hit in resolver.lookup.hits(path[-1], search) if hit.holds_secrets or not is_secret]
        node = resolver.lookup.take(hits)
        if node and flow.runs(expr.scope):
            resolver.use(path, node, vital=is_secret and required)
        if required and flow.runs(expr.scope):
            found = [node] if node else []
            resolver.wants.append(
                Want(f"`{'.'.join(path)}`", origin, search, () if node else path[-1:], found, is_secret)
            )


def _reads(flow: Flow) -> Iterator[tuple[str, Expr, Expr, bool]]:
    for module in flow.modules:
        for expr in module.subscripts:
            accessor = flow.code.name_of(expr.part(expr.node.value))
            if accessor in _ACCESSORS and isinstance(expr.node.ctx, ast.Load):
                yield accessor, expr, expr.part(expr.node.slice), not (is_conditional(expr) or may_fail(expr))
        for call in module.calls:
            accessor, _, method = flow.code.callee(call).rpartition(".")
            if accessor in _ACCESSORS and method == "get" and (key := Arguments(call, ("field",)).get("field")):
                yield accessor, call, key, False
