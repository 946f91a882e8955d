"""Follows a template as Jinja would run it, without rendering it: Jinja only parses.

A branch that the parameters rule out is skipped. Any other is followed, and so is a macro once it is called.
"""

import re
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import nodes

from prodgate.model import Computed, Origin, Reference, Unreadable
from prodgate.tools.sayn.expressions import (
    TEXT_METHODS,
    UNKNOWN,
    Missing,
    combined,
    concatenated,
    is_known,
    method_result,
    part_of,
)
from prodgate.tools.sayn.rendering import Call, Rendering

_WORD_START, _WORD_CHARACTER = re.compile(r"(?<!\w)\S"), re.compile(r"\w")
_ENVIRONMENT = jinja2.Environment()
_JINJA_NAMES = dict.fromkeys([*_ENVIRONMENT.globals, "self"], UNKNOWN)
_GIVEN_TO_A_BODY: dict[type, list[str]] = {
    nodes.For: ["loop"],
    nodes.Macro: ["caller", "varargs", "kwargs"],
    nodes.Block: ["super"],
}
_MUTATORS = frozenset({"append", "extend", "insert", "update", "setdefault", "pop"})

_Scope = ChainMap[str, Any]


def follow(rendering: Rendering, text: str, origin: Origin, is_file: bool) -> str | None:
    """The text that the template stands for, if that is known."""
    try:
        result = _Template(rendering, origin, is_file, {}).run(text, _globals(rendering))
    except RecursionError:
        rendering.facts.append(
            Unreadable("a template in it is nested too deeply", origin, "simplify the template")
        )
        return None
    return result if isinstance(result, str) else None


def _globals(rendering: Rendering) -> _Scope:
    return ChainMap({}, rendering.names, _JINJA_NAMES)


@lru_cache(maxsize=256)
def _parse(text: str) -> nodes.Template:
    return _ENVIRONMENT.parse(text)


@dataclass
class _Macro:
    node: nodes.Macro
    template: "_Template"
    scope: _Scope
    followed: bool = False


def _is_word_at(text: str, word: str, start: int) -> bool:
    return text.startswith(word, start) and not _WORD_CHARACTER.match(text, start + len(word))


class _Template:
    """One file or property. `opened` holds what each file defined, so that none is followed twice."""

    def __init__(
        self, rendering: Rendering, origin: Origin, is_file: bool, opened: dict[str, Any]
    ) -> None:
        self.rendering, self.origin, self.is_file, self.opened = rendering, origin, is_file, opened

    def run(self, text: str, scope: _Scope) -> Any:
        try:
            tree = _parse(text)
        except (jinja2.TemplateSyntaxError, ValueError) as error:
            place = self._place(getattr(error, "lineno", 1), "{")
            fix = "close each `{{`, `{%` and `{#`, and check what lies between"
            self.rendering.facts.append(
                Unreadable("a template in it is not valid Jinja", place, fix)
            )
            return UNKNOWN
        return self._block(_in_running_order(tree.body), scope)

    def _place(self, line: int, word: str) -> Origin:
        source = self.origin.source
        if not (self.is_file and source):
            return self.origin
        start, end = source.line_span(min(line, len(source.line_starts) - 1))
        opening = max(source.text.find("{", start, end), start)
        starts = (one.start() for one in _WORD_START.finditer(source.text, opening, end))
        found = next((at for at in starts if _is_word_at(source.text, word, at)), None)
        return Origin(
            source, (word,), *((opening, end) if found is None else (found, found + len(word)))
        )

    # Statements

    def _block(self, statements: Iterable[nodes.Node], scope: _Scope) -> Any:
        return concatenated(*[self._statement(statement, scope) for statement in statements])

    def _statement(self, node: nodes.Node, scope: _Scope) -> Any:
        match node:
            case nodes.Output():
                return concatenated(*[self._printed(part, scope) for part in node.nodes])
            case nodes.If():
                return self._if([node, *node.elif_], node.else_, scope)
            case nodes.Assign():
                value = self._lazily(node.node, scope)
                scope.update(
                    {node.target.name: value}
                    if isinstance(node.target, nodes.Name)
                    else _bound(node.target)
                )
            case nodes.Macro():
                scope[node.name] = _Macro(node, self, scope)
            case nodes.Include() | nodes.Extends() | nodes.Import() | nodes.FromImport():
                self._other_file(node, scope)
            case nodes.For():
                items = self._value(node.iter, scope)
                self._body(node, [node.test, *node.body] if items else [], scope, node.target)
                self._body(node, [] if items and is_known(items) else node.else_, scope)
            case _:
                self._compound(node, scope)
        return UNKNOWN

    def _if(self, branches: list[nodes.If], otherwise: list[nodes.Node], scope: _Scope) -> Any:
        possible = []
        for branch in branches:
            test = self._value(branch.test, scope)
            if not is_known(test):
                possible.append(branch.body)
            elif test:
                otherwise = branch.body
                break
        if not possible:
            return self._block(otherwise, scope)
        inner = [scope.new_child() for _ in range(len(possible) + 1)]
        for body, own in zip([*possible, otherwise], inner, strict=True):
            self._block(body, own)
        scope.update({name: UNKNOWN for own in inner for name in own.maps[0]})
        return UNKNOWN

    def _compound(self, node: nodes.Node, scope: _Scope) -> None:
        """`with`, `call`, `filter`, `block` and the like: a body, with some values and names around it."""
        for part in node.iter_child_nodes(only=("values", "call", "defaults")):
            self._value(part, scope)
        self._body(
            node,
            node.iter_child_nodes(only=("body",)),
            scope,
            *node.iter_child_nodes(only=("targets", "args")),
        )
        scope.update(_bound(*node.iter_child_nodes(only=("target",))))

    def _body(
        self,
        owner: nodes.Node,
        body: Iterable[nodes.Node | None],
        scope: _Scope,
        *targets: nodes.Node,
    ) -> None:
        inner = scope.new_child(
            _bound(*targets) | dict.fromkeys(_GIVEN_TO_A_BODY.get(type(owner), ()), UNKNOWN)
        )
        for part in filter(None, body):
            (self._value if isinstance(part, nodes.Expr) else self._statement)(part, inner)

    def _other_file(
        self, node: nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport, scope: _Scope
    ) -> None:
        sees = (
            scope.new_child() if getattr(node, "with_context", True) else _globals(self.rendering)
        )
        defined = self._run_file(node, self._value(node.template, scope), sees)
        if isinstance(node, nodes.Extends):
            scope.update(sees.maps[0])
        if isinstance(node, nodes.Import):
            scope[node.target] = defined
        for entry in node.names if isinstance(node, nodes.FromImport) else ():
            name, alias = (entry, entry) if isinstance(entry, str) else entry
            missing = Missing(
                name, node.lineno, defined, "define it in the file that it is imported from"
            )
            scope[alias] = defined.get(name, missing) if is_known(defined) else UNKNOWN

    def _run_file(self, node: nodes.Node, name: Any, scope: _Scope) -> Any:
        """The names that another file defines."""
        rendering = self.rendering
        if not isinstance(name, str):
            place = self._place(node.lineno, "{%")
            rendering.facts.append(
                Computed("the file that this includes", place, "name one file, in quotes")
            )
            return UNKNOWN
        path = name.lstrip("/")
        if path not in self.opened and (
            rendering.project_files.has(path) or not getattr(node, "ignore_missing", False)
        ):
            self.opened[path] = UNKNOWN
            if (origin := rendering.open(path, self._place(node.lineno, name))) and origin.source:
                earlier_facts = len(rendering.facts)
                _Template(rendering, origin, True, self.opened).run(origin.source.text, scope)
                self.opened[path] = (
                    scope.maps[0] if len(rendering.facts) == earlier_facts else UNKNOWN
                )
        return self.opened.get(path, UNKNOWN)

    # Expressions

    def _printed(self, node: nodes.Node, scope: _Scope) -> Any:
        value = self._value(node, scope)
        if value is None and isinstance(node, nodes.Name):
            self.rendering.nulls.add(node.name)
        return value

    def _value(self, node: nodes.Node, scope: _Scope) -> Any:
        return self._needed(self._lazily(node, scope))

    def _needed(self, value: Any) -> Any:
        if isinstance(value, Missing):
            name, line, defined, fix = value
            place = self._place(line, name.rpartition(".")[2])
            self.rendering.facts.append(Reference("variable", name, place, defined, fix))
        return UNKNOWN if isinstance(value, Missing | _Macro) else value

    def _lazily(self, node: nodes.Node, scope: _Scope) -> Any:
        """The value of an expression, which may be `Missing`."""
        match node:
            case nodes.Name():
                self.rendering.read.add(node.name)
                return scope[node.name] if node.name in scope else _missing(node, scope)
            case nodes.Getattr() | nodes.Getitem():
                key = node.attr if isinstance(node, nodes.Getattr) else self._value(node.arg, scope)
                return part_of(self._value(node.node, scope), key, node)
            case nodes.Filter(name="default" | "d") | nodes.Test(name="defined" | "undefined"):
                return self._guard(node, scope)
            case nodes.And() | nodes.Or():
                return self._either(node, scope)
            case nodes.CondExpr():
                return self._choice(node, scope)
            case nodes.Call():
                return self._call(node, scope)
            case nodes.Filter() if node.name not in _ENVIRONMENT.filters:
                self._needed(
                    Missing(
                        node.name,
                        node.lineno,
                        _ENVIRONMENT.filters,
                        "use one of Jinja's own filters",
                    )
                )
        return combined(node, [self._value(child, scope) for child in node.iter_child_nodes()])

    def _guard(self, node: nodes.Filter | nodes.Test, scope: _Scope) -> Any:
        value = self._lazily(node.node, scope) if node.node else UNKNOWN
        is_missing = isinstance(value, Missing)
        if isinstance(node, nodes.Test):
            is_settled = is_known(value) or isinstance(node.node, nodes.Name)
            return is_missing == (node.name == "undefined") if is_settled else UNKNOWN
        fallbacks = [self._lazily(argument, scope) for argument in node.args]
        if len(fallbacks) > 1 or node.kwargs:
            return UNKNOWN
        return next(iter(fallbacks), "") if is_missing else value

    def _either(self, node: nodes.And | nodes.Or, scope: _Scope) -> Any:
        """A side that is true settles an `or`, and one that is false settles an `and`."""
        settles, left = isinstance(node, nodes.Or), self._value(node.left, scope)
        if is_known(left):
            return left if bool(left) == settles else self._lazily(node.right, scope)
        right = self._value(node.right, scope)
        return False if not settles and not right else UNKNOWN

    def _choice(self, node: nodes.CondExpr, scope: _Scope) -> Any:
        test = self._value(node.test, scope)
        if is_known(test):
            chosen = node.expr1 if test else node.expr2
            return self._lazily(chosen, scope) if chosen else ""
        for side in filter(None, (node.expr1, node.expr2)):
            self._value(side, scope)
        return UNKNOWN

    def _call(self, node: nodes.Call, scope: _Scope) -> Any:
        arguments = [
            self._value(argument, scope) for argument in node.iter_child_nodes(exclude=("node",))
        ]
        match node.node:
            case nodes.Getattr(node=nodes.Name(name=name), attr=method) if (
                method in _MUTATORS and name in scope
            ):
                next(names for names in scope.maps if name in names)[name] = UNKNOWN
            case nodes.Getattr(node=owner, attr=method) if method in TEXT_METHODS:
                return method_result(self._value(owner, scope), method, arguments)
            case nodes.Name(name="src" | "out") if node.args:
                self._note("table", arguments[0], node.args[0])
            case nodes.Name(name="config"):
                for keyword, value in zip(node.kwargs, arguments[len(node.args) :], strict=False):
                    self._note(keyword.key, value, keyword.value)
        callee = self._lazily(node.node, scope)
        if isinstance(callee, _Macro) and not callee.followed:
            callee.followed, macro = True, callee.node
            callee.template._body(macro, [*macro.defaults, *macro.body], callee.scope, *macro.args)
        self._needed(callee)
        return UNKNOWN

    def _note(self, name: str, value: object, node: nodes.Node) -> None:
        self.rendering.calls.append(
            Call(name, value, self._place(node.lineno, value if isinstance(value, str) else name))
        )


def _missing(node: nodes.Name, scope: _Scope) -> Missing:
    if node.name.lower() in scope:
        fix = "give it another name: SAYN lower-cases the parameters of project.yaml"
    else:
        fix = "add it under `parameters` in project.yaml"
    return Missing(node.name, node.lineno, list(scope), fix)


def _in_running_order(statements: list[nodes.Node]) -> list[nodes.Node]:
    """A template that extends another runs its own statements, then the other's, and its blocks last."""
    if not any(isinstance(statement, nodes.Extends) for statement in statements):
        return statements
    return sorted(
        statements,
        key=lambda node: (isinstance(node, nodes.Block), isinstance(node, nodes.Extends)),
    )


def _bound(*targets: nodes.Node) -> dict[str, Any]:
    """The names that assignment targets bind, to values that are not known."""
    names = (name for target in targets for name in [target, *target.find_all(nodes.Name)])
    return {name.name: UNKNOWN for name in names if isinstance(name, nodes.Name)}
