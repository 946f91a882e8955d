"""What a project's Python reads by key: `dlt.secrets[...]`, `dlt.config[...]` and their `get`."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr
from prodgate.model import Computed
from prodgate.tools.dlt.code.branches import is_certain
from prodgate.tools.dlt.code.flow import Flow
from prodgate.tools.dlt.providers.coercion import guessed
from prodgate.tools.dlt.providers.lookup import Keys, Search
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver
from prodgate.tools.shared import connection_in


class _Read(NamedTuple):
    expr: Expr
    key: Expr
    secret: bool
    runs: bool
    required: bool = False


def read_by_key(resolver: Resolver, flow: Flow, evaluate: Evaluator) -> None:
    for read in _reads(flow):
        if key := evaluate(read.key).text:
            _resolve(resolver, read, tuple(key.split(".")))
        elif read.required:
            fix = "write the key as plain text or a constant"
            resolver.facts.append(
                Computed("this value, as code computes its key", read.expr.origin(), fix)
            )


def _resolve(resolver: Resolver, read: _Read, path: Keys) -> None:
    """An accessor tries exactly one path: no shorter section, no pipeline prefix."""
    lookup, origin = resolver.lookup, read.expr.origin(*path)
    search = Search((path[:-1],), origin)
    lookup.asked.append((search, path[-1:]))
    node = lookup.take(
        [hit for hit in lookup.hits(path[-1], search) if hit.holds_secrets or not read.secret]
    )
    if node and read.runs:
        resolver.use(path, node, required=read.secret and read.required)
        resolver.facts += connection_in(f"`{'.'.join(path)}`", node)
        if not read.secret:
            shown = guessed(node) if isinstance(read.expr.node, ast.Subscript) else node
            resolver.receive_more(path[:-1], {path[-1]: shown}, origin)
    if read.required:
        resolver.wants.append(
            RequiredValue.one(f"`{'.'.join(path)}`", origin, search, path[-1], node, read.secret)
        )


def _reads(flow: Flow) -> Iterator[_Read]:
    for accessor, secret in (("dlt.secrets", True), ("dlt.config", False)):
        for expr in flow.subscripts_of(accessor):
            if isinstance(expr.node.ctx, ast.Load):
                runs = flow.runs(expr.scope)
                yield _Read(
                    expr, expr.part(expr.node.slice), secret, runs, runs and is_certain(expr)
                )
        for call in flow.calls_to(f"{accessor}.get", running=False):
            if key := Arguments(call, ("field",)).get("field"):
                yield _Read(call, key, secret, flow.runs(call.scope))
