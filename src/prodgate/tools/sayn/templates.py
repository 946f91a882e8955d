"""What a Jinja template refers to, read with Jinja's own parser and never rendered."""

import operator
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import jinja2
from jinja2 import nodes

from prodgate.model import Node, Unseen

_ENVIRONMENT = jinja2.Environment()
_JINJA_NAMES = frozenset({*_ENVIRONMENT.globals, "loop", "caller", "varargs", "kwargs", "self", "super"})
_GUARDS = frozenset({"default", "d", "defined", "undefined"})
_COMPARISONS = {"eq": operator.eq, "ne": operator.ne}
_UNKNOWN = Unseen.COMPUTED


class Mention(NamedTuple):
    """A name that a template uses: a `variable`, a `credential`, a `tag`, or a `file` that it includes."""

    kind: str
    name: str
    line: int


class Template(NamedTuple):
    """`broken_at` is the line of a syntax error; `assigned` holds the names that it defines itself."""

    mentions: list[Mention]
    assigned: set[str]
    broken_at: int | None = None


@lru_cache(maxsize=256)
def _parse(text: str) -> nodes.Template | int:
    try:
        return _ENVIRONMENT.parse(text)
    except jinja2.TemplateSyntaxError as error:
        return error.lineno
    except (RecursionError, ValueError):
        return 1


def read(text: str, parameters: Mapping[str, Node]) -> Template:
    tree = _parse(text)
    if isinstance(tree, int):
        return Template([], set(), tree)
    reached = _reached(tree, parameters)
    assigned = {name for node in reached for name in _assigned(node)}
    mentions = [mention for node in reached for mention in _mentions(node)]
    return Template([m for m in mentions if m.kind != "variable" or m.name not in _JINJA_NAMES], assigned)


def substituted(text: str, parameters: Mapping[str, Node]) -> str | None:
    """The text that a template of plain names stands for; None if it takes rendering to know."""
    tree = _parse(text)
    if isinstance(tree, int) or not all(isinstance(part, nodes.Output) for part in tree.body):
        return None
    values = [_constant(part, parameters) for output in tree.body for part in output.iter_child_nodes()]
    return None if _UNKNOWN in values else "".join(map(str, values))


def _reached(tree: nodes.Node, parameters: Mapping[str, Node]) -> list[nodes.Node]:
    """Every node, but for those in branches that these parameters never take."""
    found = [tree]
    for node in found:
        if not isinstance(node, nodes.If | nodes.CondExpr):
            found += node.iter_child_nodes()
            continue
        taken = _constant(node.test, parameters)
        branch = ("body", "expr1") if not taken else ("elif_", "else_", "expr2") if taken is not _UNKNOWN else ()
        found += node.iter_child_nodes(exclude=branch)
    return found


def _constant(node: nodes.Node, parameters: Mapping[str, Node], depth: int = 0) -> Any:
    match node:
        case nodes.Const():
            return node.value
        case nodes.TemplateData():
            return node.data
        case nodes.Name() if node.name in parameters:
            return parameters[node.name].plain() if not parameters[node.name].unseen else _UNKNOWN
        case nodes.Getattr(node=nodes.Name(name="task")) if "task" in parameters:
            return parameters["task"].at(node.attr).value or _UNKNOWN
        case nodes.Not() if depth < 10:
            value = _constant(node.node, parameters, depth + 1)
            return value if value is _UNKNOWN else not value
        case nodes.Compare(ops=[other]) if other.op in _COMPARISONS and depth < 10:
            sides = [_constant(side, parameters, depth + 1) for side in (node.expr, other.expr)]
            return _UNKNOWN if _UNKNOWN in sides else _COMPARISONS[other.op](*sides)
    return _UNKNOWN


def _assigned(node: nodes.Node) -> Iterator[str]:
    """The names that a node defines, or guards against being undefined."""
    match node:
        case nodes.Name(ctx="store" | "param") | nodes.Macro():
            yield node.name
        case nodes.Import():
            yield node.target
        case nodes.FromImport():
            yield from (name if isinstance(name, str) else name[1] for name in node.names)
        case nodes.Filter(node=nodes.Name(name=name)) | nodes.Test(node=nodes.Name(name=name)) if node.name in _GUARDS:
            yield name


def _mentions(node: nodes.Node) -> Iterator[Mention]:
    match node:
        case nodes.Name(ctx="load"):
            yield Mention("variable", node.name, node.lineno)
        case nodes.Include(ignore_missing=False) | nodes.Import() | nodes.FromImport() | nodes.Extends():
            if isinstance(node.template, nodes.Const):
                yield Mention("file", str(node.template.value), node.lineno)
        case nodes.Call(node=nodes.Name(name="src" | "out"), args=[nodes.Const(value=str(table)), *_]):
            if connection := re.match(r"(\w+):", table):
                yield Mention("credential", connection[1], node.lineno)
        case nodes.Call(node=nodes.Name(name="config")):
            for keyword in node.kwargs:
                kind = {"db": "credential", "tags": "tag"}.get(keyword.key)
                is_plain = isinstance(keyword.value, nodes.Const | nodes.List)
                for value in keyword.find_all(nodes.Const) if kind and is_plain else ():
                    yield Mention(str(kind), str(value.value), value.lineno)
