"""The values of expressions."""

import operator
from collections.abc import Callable
from typing import Any

from jinja2 import nodes
from jinja2.filters import FILTERS

from prodgate.analysis.jinja.context import Context, Function, MacroName
from prodgate.analysis.jinja.frame import Frame, Macro
from prodgate.analysis.jinja.operations import MUTATING_METHODS, TEXT_METHODS, operation_result
from prodgate.analysis.jinja.parsing import dotted_name
from prodgate.analysis.jinja.results import Argument, Call, NameKind, UndefinedName
from prodgate.analysis.jinja.template import Template
from prodgate.analysis.jinja.values import UNKNOWN, apply, is_known


class Expressions:
    """Evaluates expressions. It is given the two steps that need statements to be followed."""

    def __init__(
        self,
        context: Context,
        find_macro: Callable[[str, Frame], Macro | None],
        render: Callable[[Template, Frame], Any],
    ) -> None:
        self._context = context
        self._find_macro = find_macro
        self._render = render
        # Lists and dictionaries that a template has changed, by identity.
        self._mutated: dict[int, object] = {}

    def value(self, node: nodes.Node, frame: Frame) -> Any:
        """The value of an expression that is used, so that an undefined name in it is a fault."""
        value = self._use(self.lazy_value(node, frame), frame)
        if isinstance(value, Macro | Function):
            return UNKNOWN
        return value

    def lazy_value(self, node: nodes.Node, frame: Frame) -> Any:
        """The value of an expression, which may be an `UndefinedName`."""
        match node:
            case nodes.Name():
                return self._unless_mutated(self._name(node, frame))
            case nodes.Getattr() | nodes.Getitem():
                return self._unless_mutated(self._member(node, frame))
            case nodes.Test(name="defined" | "undefined"):
                return self._defined_test(node, frame)
            case nodes.Filter(name="default" | "d"):
                return self._default_filter(node, frame)
            case nodes.Filter():
                return self._filter(node, frame)
            case nodes.And() | nodes.Or():
                return self._and_or(node, frame)
            case nodes.CondExpr():
                return self._conditional(node, frame)
            case nodes.Call():
                return self._call(node, frame)
        return operation_result(node, self._operands(node, frame))

    def _operands(self, node: nodes.Node, frame: Frame) -> list[Any]:
        return [self.value(child, frame) for child in node.iter_child_nodes()]

    def _use(self, value: Any, frame: Frame) -> Any:
        if isinstance(value, UndefinedName):
            frame.evaluation.undefined.append(value)
            return UNKNOWN
        return value

    def _unless_mutated(self, value: Any) -> Any:
        if id(value) in self._mutated:
            return UNKNOWN
        return value

    def _name(self, node: nodes.Name, frame: Frame) -> Any:
        frame.evaluation.names_read.add(node.name)
        if node.name in frame.scope:
            return frame.scope[node.name]
        macro = self._find_macro(node.name, frame)
        if macro is not None:
            return macro
        if not self._context.knows_all_names:
            return UNKNOWN
        return UndefinedName(NameKind.VARIABLE, node.name, frame.position(node), list(frame.scope))

    def _member(self, node: nodes.Getattr | nodes.Getitem, frame: Frame) -> Any:
        """`owner.key` or `owner[key]`, which Jinja takes alike."""
        namespace = self._context.macro_namespace
        match node:
            case nodes.Getattr(node=nodes.Name(name=name)) if name == namespace:
                return self._find_macro(node.attr, frame) or UNKNOWN
        owner = self.value(node.node, frame)
        if isinstance(node, nodes.Getattr):
            key = node.attr
        else:
            key = self.value(node.arg, frame)
        if not isinstance(owner, dict) or not isinstance(key, str):
            return apply(operator.getitem, owner, key)
        is_method = hasattr(owner, key) and (isinstance(node, nodes.Getattr) or key not in owner)
        if is_method:
            return UNKNOWN
        if key in owner:
            return owner[key]
        path = dotted_name(node.node)
        if not path or not self._context.knows_all_names:
            return UNKNOWN
        defined = [f"{path}.{other}" for other in owner]
        return UndefinedName(NameKind.KEY, f"{path}.{key}", frame.position(node), defined)

    def _defined_test(self, node: nodes.Test, frame: Frame) -> Any:
        value = self.lazy_value(node.node, frame)
        is_in_scope = isinstance(node.node, nodes.Name) and self._context.knows_all_names
        if not is_known(value) and not is_in_scope:
            return UNKNOWN
        return isinstance(value, UndefinedName) == (node.name == "undefined")

    def _default_filter(self, node: nodes.Filter, frame: Frame) -> Any:
        if node.node is None:
            return UNKNOWN
        value = self.lazy_value(node.node, frame)
        arguments = [self.lazy_value(argument, frame) for argument in node.args]
        if len(arguments) > 1 or node.kwargs:
            return UNKNOWN
        if not isinstance(value, UndefinedName):
            return value
        if arguments:
            return arguments[0]
        return ""

    def _filter(self, node: nodes.Filter, frame: Frame) -> Any:
        operands = self._operands(node, frame)
        filters = self._context.filters
        if node.name in filters and len(operands) == 1:
            return filters[node.name](operands[0])
        if node.name not in filters and node.name not in FILTERS:
            defined = [*filters, *FILTERS]
            undefined = UndefinedName(NameKind.FILTER, node.name, frame.position(node), defined)
            frame.evaluation.undefined.append(undefined)
        return operation_result(node, operands)

    def _and_or(self, node: nodes.And | nodes.Or, frame: Frame) -> Any:
        is_or = isinstance(node, nodes.Or)
        left = self.value(node.left, frame)
        if is_known(left):
            if bool(left) == is_or:
                return left
            return self.lazy_value(node.right, frame)
        right = self.value(node.right, frame.branch())
        if not is_or and not right:
            return False
        return UNKNOWN

    def _conditional(self, node: nodes.CondExpr, frame: Frame) -> Any:
        test = self.value(node.test, frame)
        if not is_known(test):
            for side in node.iter_child_nodes(exclude=("test",)):
                self.value(side, frame.branch())
            return UNKNOWN
        if test:
            return self.lazy_value(node.expr1, frame)
        if node.expr2 is None:
            return ""
        return self.lazy_value(node.expr2, frame)

    def _call(self, node: nodes.Call, frame: Frame) -> Any:
        arguments = self._arguments(node, frame)
        match node.node:
            case nodes.Getattr(node=owner, attr=method) if method in MUTATING_METHODS:
                collection = self.value(owner, frame)
                if isinstance(collection, list | dict):
                    self._mutated[id(collection)] = collection
                return UNKNOWN
            case nodes.Getattr(node=owner, attr=method) if method in TEXT_METHODS:
                values = [argument.value for argument in arguments]
                return apply(getattr(str, method), self.value(owner, frame), *values)
            case nodes.Getattr(node=nodes.Name() as owner, attr="get") if arguments:
                entry = _known_entry(self.value(owner, frame), arguments[0].value)
                return self._unless_mutated(entry)
        callee = self._use(self.lazy_value(node.node, frame), frame)
        if isinstance(callee, Function):
            call = Call(callee.name, arguments, frame.position(node), frame.certain)
            return self._call_function(callee, call, frame)
        if isinstance(callee, Macro):
            callee.call(arguments, frame)
            return UNKNOWN
        name = dotted_name(node.node)
        if name and name.partition(".")[0] not in frame.scope:
            call = Call(name, arguments, frame.position(node.node), frame.certain)
            frame.evaluation.other_calls.append(call)
        return UNKNOWN

    def _arguments(self, node: nodes.Call, frame: Frame) -> list[Argument]:
        """The arguments in order. `*args` and `**kwargs` each count as one unknown argument."""
        arguments = []
        for child in node.args:
            arguments.append(Argument(None, self.value(child, frame), frame.position(child)))
        for unpacked in node.iter_child_nodes(only=("dyn_args", "dyn_kwargs")):
            self.value(unpacked, frame)
            arguments.append(Argument(None, UNKNOWN, frame.position(unpacked), is_unpacked=True))
        for keyword in node.kwargs:
            value = self.value(keyword.value, frame)
            arguments.append(Argument(keyword.key, value, frame.position(keyword.value)))
        return arguments

    def _call_function(self, function: Function, call: Call, frame: Frame) -> Any:
        frame.evaluation.calls.append(call)
        if function.exits:
            frame.leave()
        result = function.result(call)
        if isinstance(result, Template):
            return self._render(result, frame)
        if isinstance(result, MacroName):
            return self._find_macro(result.name, frame) or UNKNOWN
        return result


def _known_entry(table: Any, key: Any) -> Any:
    """`table.get(key)`. An absent key is unknown, as a tool may not list every key."""
    if isinstance(table, dict) and isinstance(key, str):
        return table.get(key, UNKNOWN)
    return UNKNOWN
