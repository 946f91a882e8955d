"""Tells which values of one call of a function may get to a tool."""

import ast
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from prodgate.analysis.python.dataflow import Dataflow, main_value
from prodgate.analysis.python.interpreter.relevance import Relevance
from prodgate.analysis.python.interpreter.shapes import Shape
from prodgate.analysis.python.interpreter.values import Reach, Value
from prodgate.analysis.python.module import Scope


class Purpose(NamedTuple):
    """What a call is followed for, besides the tools that it reaches."""

    is_certain: bool  # then it also matters which variables and modules it certainly needs
    is_wanted: bool  # whether its result, or a change to its arguments, may get to a tool
    takes_result: bool  # whether it is wanted, and its result is not dropped


class _Slice(NamedTuple):
    """The statements of a function that matter."""

    sinks: set[ast.stmt]  # those that may give values to a tool
    sources: set[ast.stmt]  # those that decide these values, or whether a sink is reached


class Demand:
    """Holds the calls and loops whose values matter. It is worked out when it is first asked."""

    def __init__(
        self, relevance: Relevance, body: Scope, given: Mapping[Hashable, Value], purpose: Purpose
    ) -> None:
        self._relevance = relevance
        self._body = body
        self._given = given
        self._purpose = purpose

    def __contains__(self, node: Any) -> bool:
        if type(self._body.node) is ast.Lambda:
            return self._purpose.takes_result or node is not self._body.node.body
        statement, parents = node, self._body.module.parents
        while statement is not None and not isinstance(statement, ast.stmt):
            statement = parents.get(statement)
        sinks, sources = self._slice
        return statement in sources or (statement in sinks and node is not main_value(statement))

    @cached_property
    def _slice(self) -> _Slice:
        tools, changeable = set(), set()
        for name, value in self._given.items():
            if not (value.is_scalar or value.is_unknown):
                if self._purpose.is_wanted:
                    changeable.add(str(name))
                if Shape([value]).reach is Reach.TOOL:
                    tools.add(str(name))
        # The sum grows whenever more is learnt of the function.
        known = sum(self._relevance.statements.get(self._body, {}).values())
        names = (frozenset(tools), frozenset(changeable))
        key = (self._relevance, self._body, self._purpose, known, names)
        return self._relevance.code.cached(key, lambda: self._find(tools, changeable))

    def _find(self, tools: set[str], changeable: set[str]) -> _Slice:
        """`tools` are the variables that may hold a tool's object."""
        body, purpose = self._body, self._purpose
        reaches = self._relevance.statements.get(body, {})
        sinks = set()
        for statement, reach in reaches.items():
            if reach is Reach.TOOL or (reach is Reach.INPUTS and purpose.is_certain):
                sinks.add(statement)
        if not (sinks or tools or changeable or purpose.takes_result):
            return _Slice(sinks, set())
        flow = self._relevance.code.cached(body, lambda: Dataflow(body))
        for statement in sinks:
            if reaches[statement] is Reach.TOOL and type(statement) is not ast.Expr:
                tools.update(flow.writes.get(statement, ()))
        sinks.update(one for one, reads in flow.reads.items() if not tools.isdisjoint(reads))
        results = set()
        if purpose.takes_result:
            results = set(flow.results)
        last_line = max((sink.lineno for sink in sinks), default=0)
        exits = [one for one in flow.exits if purpose.is_certain and one.lineno < last_line]
        return _Slice(sinks, results | flow.sources([*sinks, *results, *exits], changeable))
