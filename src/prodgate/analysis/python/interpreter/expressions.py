"""Evaluates expressions."""

import ast
import builtins
from collections.abc import Callable, Sequence
from typing import Any

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.interpreter import formatting, operators
from prodgate.analysis.python.interpreter.context import CallFrame, Outcome
from prodgate.analysis.python.interpreter.functions import ProjectFunction, read_variable
from prodgate.analysis.python.interpreter.paths import RepositoryPath, join_paths
from prodgate.analysis.python.interpreter.runtime import LibraryName, Runtime
from prodgate.analysis.python.interpreter.tables import TableMethods
from prodgate.analysis.python.interpreter.values import (
    ABSENT,
    MOST_ITEMS,
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Sentinel,
    Table,
    Value,
    concatenate,
    derived,
    entries_of,
    for_each_combination,
    items_of,
    new_dict,
    new_list,
    one_of,
    returning,
    spread_items,
    truth,
)
from prodgate.analysis.python.module import Expr, parameters
from prodgate.model import Unseen

# Deeper code is followed later, which keeps the interpreter within Python's own stack.
DEEPEST = 100
_MOST_CLAUSES = 4

_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


class ExpressionInterpreter(Runtime):
    """Evaluates expressions, and assigns to the targets of statements."""

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._evaluators: dict[type, Callable[[Any], Value]] = {
            ast.Attribute: self._attribute,
            ast.Await: lambda node: self.evaluate(node.value),
            ast.BinOp: self._binary,
            ast.BoolOp: self._boolean,
            ast.Call: self._call,
            ast.Compare: self._compare,
            ast.Constant: _constant,
            ast.Dict: self._dict,
            ast.DictComp: self._comprehension,
            ast.FormattedValue: self._formatted,
            ast.GeneratorExp: self._comprehension,
            ast.IfExp: self._conditional,
            ast.JoinedStr: self._f_string,
            ast.Lambda: self.define_function,
            ast.List: self._list,
            ast.ListComp: self._comprehension,
            ast.Name: self._name,
            ast.NamedExpr: self._named,
            ast.Set: self._list,
            ast.SetComp: self._comprehension,
            ast.Subscript: self._subscript,
            ast.Tuple: self._list,
            ast.UnaryOp: self._unary,
            ast.Yield: self._yield,
            ast.YieldFrom: self._yield,
        }

    def expr(self, node: ast.AST) -> Expr:
        return self.context.frame.scope.places[node]

    def evaluate(self, node: ast.expr | None, *, needs_place: bool = True) -> Value:
        if node is None:
            return NONE
        evaluator = self._evaluators.get(type(node))
        value = UNKNOWN
        if self.depth > DEEPEST:
            self.defer(lambda: self.escape(self.evaluate(node)))
        elif evaluator:
            self.steps += 1
            self.depth += 1
            value = evaluator(node)
            self.depth -= 1
        if needs_place:
            return value.used_at(self.context.frame.scope.places[node])
        return value

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.set_name(target.id, value)
        elif isinstance(target, ast.Attribute):
            for option in self.evaluate(target.value).options:
                owner = option.data
                if not (
                    isinstance(owner, PythonObject) and owner.set_attribute(target.attr, value)
                ):
                    self.escape(value)
        elif isinstance(target, ast.Subscript):
            self._assign_item(self.evaluate(target.value), self.evaluate(target.slice), value)
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target, value)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, UNKNOWN)

    def set_name(self, name: str, value: Value) -> None:
        frame = self.context.frame
        self.store(frame.outer_names.get(name, frame).variables, name, value)

    def read_name(self, name: str) -> Value:
        frame: CallFrame | None = self.context.frame
        while frame:
            if name in frame.variables:
                return read_variable(frame, name)
            frame = frame.parent
        frame = self.context.frame
        if name == "super":
            return returning(frame.parent_object)
        if name in vars(builtins):
            return self.library_name(f"builtins.{name}")
        packages = frame.module_frame.star_imports
        candidates = [self.library_name(f"{package}.{name}") for package in packages]
        for candidate in candidates:
            if type(candidate.data) is not LibraryName:
                return candidate
        return next(iter(candidates), UNKNOWN)

    def arguments(
        self, expr: Expr, positional: Sequence[ast.expr], keywords: Sequence[ast.keyword]
    ) -> PythonCall:
        values = []
        is_open = False
        for node in positional:
            if isinstance(node, ast.Starred):
                spread = self.evaluate(node.value)
                is_open = is_open or not (type(spread.data) is Table and spread.data.is_exact)
                items, _ = items_of(spread)
            else:
                items = [self.evaluate(node)]
            if is_open:
                self.escape(*items)
            else:
                values += items
        named = {}
        for keyword in keywords:
            value = self.evaluate(keyword.value)
            if keyword.arg:
                named[keyword.arg] = value
                continue
            for key, item in entries_of(value).items():
                if isinstance(key, str):
                    named[key] = item
                else:
                    is_open = True
        return PythonCall(expr, values, named, is_open)

    def define_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Value:
        defaults = {}
        for parameter, default in parameters(node.args):
            if default:
                defaults[parameter.arg] = self.evaluate(default)
        return Value(ProjectFunction(self, self.expr(node), defaults))

    def operate(self, kind: type, left: Value, right: Value) -> Value:
        def of_options(*operands: Value) -> Value:
            for operand in operands:
                if isinstance(operand.data, PythonObject):
                    result = operand.data.operate(kind, operands)
                    if result:
                        return result
            first, second = operands
            if kind is ast.Add:
                return operators.add(first, second)
            is_path = isinstance(first.data, RepositoryPath | str)
            if kind is ast.Div and (second.text or second.pieces or is_path):
                return join_paths(first, second)
            if kind is ast.Mod and (text := formatting.percent(first, second)):
                return text
            if kind is ast.BitOr and type(first.data) is Table and not first.data.is_list:
                merged = new_dict(first.data.slots)
                TableMethods(self, merged.data).merge(entries_of(second))
                return merged
            self.escape(first, second)
            return derived(Unseen.COMPUTED, first, second)

        return for_each_combination([left, right], of_options)

    def iterate(self, values: Value, place: ast.AST, step: Callable[[Value], Outcome]) -> Outcome:
        """Follow a step for each known item, and once more for all the items that are unknown."""
        items, has_more = items_of(values)
        is_new = self.is_first_visit(place)
        for position, item in enumerate(items):
            if position >= MOST_ITEMS or not (is_new or self.may_repeat(place) or len(items) == 1):
                self.escape(*items[position:])
                has_more = True
                break
            if is_new:
                self.allow_more_steps()
                is_new = self.context.wants(place)
            news = (self.events, self.variables_read)
            outcome = self._step(item, step)
            if (self.events, self.variables_read) != news:
                self.of_interest.add(place)
            if outcome is not Outcome.NEXT:
                return outcome
        if has_more or (not items and truth(values) is None):
            self.before_repeating(place)
            item = derived(Unseen.COMPUTED, values)
            self.branch([lambda: step(item), lambda: Outcome.NEXT], is_loop=True)
        return Outcome.NEXT

    def before_repeating(self, loop: ast.AST) -> None:
        """A loop is followed once, so what it assigns may already hold a later value."""
        variables = self.context.frame.variables
        for name in self.context.frame.scope.module.assigned_in(loop):
            if name in variables and variables[name].is_scalar:
                self.store(variables, name, one_of([variables[name], UNKNOWN]))

    def _step(self, item: Value, step: Callable[[Value], Outcome]) -> Outcome:
        if item.may_be_absent:
            return self.branch([lambda: step(item.present()), lambda: Outcome.NEXT], item.inputs)
        return step(item)

    def _assign_item(self, container: Value, key: Value, value: Value) -> None:
        for option in container.options:
            data = option.data
            if type(data) is Table:
                TableMethods(self, data).put(key, value)
            elif not (isinstance(data, PythonObject) and data.set_item(key, value)):
                self.escape(value)

    def _unpack(self, target: ast.Tuple | ast.List, value: Value) -> None:
        has_star = any(isinstance(part, ast.Starred) for part in target.elts)
        if has_star:
            self.escape(value)
            value = UNKNOWN
        for position, part in enumerate(target.elts):
            self.assign(part, self.item(value, Value(position), self.expr(part)))

    def _name(self, node: ast.Name) -> Value:
        return self.read_name(node.id)

    def _named(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.assign(node.target, value)
        return value

    def _attribute(self, node: ast.Attribute) -> Value:
        owner = self.evaluate(node.value, needs_place=False)
        return self.attribute(owner, node.attr, self.expr(node))

    def _subscript(self, node: ast.Subscript) -> Value:
        container, key = self.evaluate(node.value), node.slice
        if isinstance(key, ast.Slice):
            bounds = [self.evaluate(bound) for bound in (key.lower, key.upper, key.step)]
            return operators.sliced(container, bounds)
        return self.item(container, self.evaluate(key), self.expr(node))

    def _call(self, node: ast.Call) -> Value:
        callee = self.evaluate(node.func, needs_place=False)
        call = self.arguments(self.expr(node), node.args, node.keywords)
        if self.is_first_visit(node):
            self.allow_more_steps()
        return self.call(callee, call)

    def _list(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        items = []
        is_open = False
        for element in node.elts:
            if isinstance(element, ast.Starred):
                spread, has_more = spread_items(self.evaluate(element.value))
                items += spread
                is_open = is_open or has_more
            else:
                items.append(self.evaluate(element))
        return new_list(items, frozen=type(node) is ast.Tuple, is_open=is_open)

    def _dict(self, node: ast.Dict) -> Value:
        result = new_dict({})
        methods = TableMethods(self, result.data)
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                methods.merge(entries_of(self.evaluate(value)))
            else:
                methods.put(self.evaluate(key), self.evaluate(value))
        return result

    def _f_string(self, node: ast.JoinedStr) -> Value:
        parts = [self.evaluate(part, needs_place=False) for part in node.values]
        text = for_each_combination(parts, concatenate)
        if not any(option.is_unknown and not option.pieces for option in text.options):
            return text
        # Partly known texts have merged into one unknown. The parts stay in sight as they are.
        known = [option for option in text.options if not option.is_unknown]
        return one_of([concatenate(*parts), *known], text.inputs)

    def _formatted(self, node: ast.FormattedValue) -> Value:
        value = self.evaluate(node.value)
        if node.format_spec or node.conversion >= 0:
            return derived(Unseen.COMPUTED, value)
        return value

    def _binary(self, node: ast.BinOp) -> Value:
        return self.operate(type(node.op), self.evaluate(node.left), self.evaluate(node.right))

    def _unary(self, node: ast.UnaryOp) -> Value:
        operand = self.evaluate(node.operand)
        if isinstance(node.op, ast.Not):
            return operators.negation(operand)
        if isinstance(node.op, ast.USub) and isinstance(operand.data, int | float):
            return derived(-operand.data, operand)
        return UNKNOWN

    def _compare(self, node: ast.Compare) -> Value:
        operands = [self.evaluate(one, needs_place=False) for one in (node.left, *node.comparators)]
        if len(node.ops) > 1:
            return derived(Unseen.COMPUTED, *operands)
        return operators.compare(type(node.ops[0]), operands[0], operands[1], self.expr(node))

    def _boolean(self, node: ast.BoolOp) -> Value:
        """`or` ends at the first true operand, and `and` at the first false one."""
        ends_at = isinstance(node.op, ast.Or)
        result = self.evaluate(node.values[0])
        for operand in node.values[1:]:
            result = self._short_circuit(result, operand, ends_at=ends_at)
        return result.kept_in_place()

    def _short_circuit(self, left: Value, right: ast.expr, *, ends_at: bool) -> Value:
        ending = [option for option in left.options if truth(option) in (ends_at, None)]
        if truth(left) is ends_at:
            return left
        if not ending:
            return self.evaluate(right)
        result = self.choose([lambda: one_of(ending), lambda: self.evaluate(right)], left.inputs)
        return result.used_at(self.expr(right))

    def _conditional(self, node: ast.IfExp) -> Value:
        test = self.evaluate(node.test)
        answer = truth(test)
        if answer is None:
            sides = [lambda: self.evaluate(node.body), lambda: self.evaluate(node.orelse)]
            return self.choose(sides, test.inputs)
        if answer:
            return self.evaluate(node.body)
        return self.evaluate(node.orelse)

    def _yield(self, node: ast.Yield | ast.YieldFrom) -> Value:
        value = self.evaluate(node.value)
        items = [value]
        if isinstance(node, ast.YieldFrom) and type(value.data) is Table:
            items, _ = items_of(value)
        self.context.frame.yielded += items[:MOST_ITEMS] or [UNKNOWN]
        return UNKNOWN

    def _comprehension(self, node: _Comprehension) -> Value:
        result = Value(Table(is_list=not isinstance(node, ast.DictComp)))
        frame = CallFrame(self.context.frame.scope, self.context.frame)
        deciding: list[Value] = []
        with self.within(self.context.in_frame(frame)):
            self._generate(node, node.generators, result.data, deciding)
        return Value(result.data, unset=derived(None, *deciding).unset)

    def _generate(
        self,
        node: _Comprehension,
        clauses: Sequence[ast.comprehension],
        result: Table,
        deciding: list[Value],
    ) -> Outcome:
        """Follow the `for` clauses. `deciding` gets each test that let an item in."""
        if not clauses:
            if isinstance(node, ast.DictComp):
                TableMethods(self, result).put(self.evaluate(node.key), self.evaluate(node.value))
            else:
                self.store(result.slots, len(result.slots), self.evaluate(node.elt))
            return Outcome.NEXT
        clause = clauses[0]

        def step(item: Value) -> Outcome:
            self.assign(clause.target, item)
            tests = [self.evaluate(test) for test in clause.ifs]
            answers = [truth(test) for test in tests]
            if False in answers or len(clauses) > _MOST_CLAUSES:
                return Outcome.NEXT
            if None in answers:
                item = one_of([item, ABSENT], derived(None, *tests).inputs)
            else:
                deciding.extend(tests)
            return self._step(item, lambda _: self._generate(node, clauses[1:], result, deciding))

        source = self.evaluate(clause.iter)
        _, has_more = items_of(source)
        self.iterate(source, clause, step)
        if has_more or len(clauses) > _MOST_CLAUSES:
            self.store(
                result.slots, Sentinel.OTHER_KEYS, result.slots.get(Sentinel.OTHER_KEYS, UNKNOWN)
            )
        return Outcome.NEXT


def _constant(node: ast.Constant) -> Value:
    value = Value(node.value)
    if value.is_scalar:
        return value
    return UNKNOWN
