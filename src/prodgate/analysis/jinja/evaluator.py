"""Follows the statements of a template as Jinja would run them.

A branch that the known values rule out is skipped. Any other is followed, and so is a macro once
it is called.
"""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from jinja2 import nodes
from jinja2.defaults import DEFAULT_NAMESPACE

from prodgate.analysis.jinja.context import Context
from prodgate.analysis.jinja.expressions import Expressions
from prodgate.analysis.jinja.frame import Exit, Frame, Macro
from prodgate.analysis.jinja.parsing import parse
from prodgate.analysis.jinja.results import (
    Argument,
    Evaluation,
    Include,
    InvalidTemplate,
    NameKind,
    UndefinedName,
)
from prodgate.analysis.jinja.template import Template
from prodgate.analysis.jinja.values import UNKNOWN, concatenate, is_known

_JINJA_NAMES = dict.fromkeys([*DEFAULT_NAMESPACE, "self"], UNKNOWN)
_MACRO_NAMES = dict.fromkeys(["caller", "varargs", "kwargs"], UNKNOWN)
# A macro is followed with this many sets of arguments, and then once more with unknown ones.
_MOST_CALLS = 16

_FileStatement = nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport


class Evaluator:
    """Evaluates templates in one context.

    What a file or a macro does is reported once, in the first evaluation that reaches it.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._expressions = Expressions(context, self._find_macro, self._render)
        self._names_by_file: dict[str, Any] = {}
        self._macros_by_file: dict[Template, dict[str, Macro]] = {}
        self._rendered: dict[tuple[Template, bool], Any] = {}

    def evaluate(self, template: Template) -> Evaluation:
        evaluation = Evaluation()
        try:
            evaluation.output = self._run(Frame(template, self._globals(), evaluation, Exit()))
        except RecursionError:
            evaluation.invalid.append(InvalidTemplate(template.origin, too_deep=True))
            evaluation.output = [UNKNOWN]
        return evaluation

    def _globals(self) -> ChainMap[str, Any]:
        return ChainMap({}, self._context.names, _JINJA_NAMES)  # type: ignore[arg-type]

    def _parse(self, frame: Frame) -> nodes.Template | None:
        tree = parse(frame.template, self._context.syntax)
        if isinstance(tree, InvalidTemplate):
            frame.evaluation.invalid.append(tree)
            return None
        return tree

    def _run(self, frame: Frame) -> list[Any]:
        tree = self._parse(frame)
        if tree is None:
            return [UNKNOWN]
        return self._block(_in_running_order(tree.body), frame)

    def _render(self, template: Template, caller: Frame) -> Any:
        """The text of a template that a function returned."""
        key = (template, caller.certain)
        if key not in self._rendered:
            self._rendered[key] = UNKNOWN  # in case it leads back to itself
            output = self._run(caller.calling(template, self._globals()))
            self._rendered[key] = concatenate(*output)
        return self._rendered[key]

    # Statements. Each gives the values that it prints.

    def _block(self, statements: Iterable[nodes.Node], frame: Frame) -> list[Any]:
        output = []
        for statement in statements:
            if frame.exit.taken:
                break
            output += self._statement(statement, frame)
        return output

    def _statement(self, node: nodes.Node, frame: Frame) -> list[Any]:
        match node:
            case nodes.Output():
                return self._output(node, frame)
            case nodes.If():
                return self._if(node, frame)
            case nodes.Assign():
                self._assign(node, frame)
                return []
            case nodes.ExprStmt():
                self._expressions.value(node.node, frame)
                return []
            case nodes.Macro():
                frame.scope[node.name] = self._macro(node, frame)
                return []
            case nodes.Include() | nodes.Extends() | nodes.Import() | nodes.FromImport():
                self._use_file(node, frame)
            case nodes.For():
                self._for(node, frame)
            case nodes.Break() | nodes.Continue():
                frame.exit.possible = True
            case _:
                self._compound(node, frame)
        return [UNKNOWN]

    def _output(self, node: nodes.Output, frame: Frame) -> list[Any]:
        output = []
        for part in node.nodes:
            if frame.exit.taken:
                break
            value = self._expressions.value(part, frame)
            if value is None and isinstance(part, nodes.Name):
                frame.evaluation.printed_as_none.add(part.name)
            output.append(value)
        return output

    def _assign(self, node: nodes.Assign, frame: Frame) -> None:
        value = self._expressions.lazy_value(node.node, frame)
        if isinstance(node.target, nodes.Name):
            frame.scope[node.target.name] = value
        else:
            frame.scope.update(_unknown_names([node.target]))

    def _if(self, node: nodes.If, frame: Frame) -> list[Any]:
        possible_bodies = []
        last_body = node.else_
        test_frame = frame
        for branch in [node, *node.elif_]:
            test = self._expressions.value(branch.test, test_frame)
            if not is_known(test):
                possible_bodies.append(branch.body)
                test_frame = frame.branch()
            elif test:
                last_body = branch.body
                break
        if not possible_bodies:
            return self._block(last_body, frame)
        assigned: list[str] = []
        for body in [*possible_bodies, last_body]:
            branch_frame = frame.branch()
            self._block(body, branch_frame)
            assigned += branch_frame.scope.maps[0]
        frame.scope.update(dict.fromkeys(assigned, UNKNOWN))
        return [UNKNOWN]

    def _for(self, node: nodes.For, frame: Frame) -> None:
        items = self._expressions.value(node.iter, frame)
        may_be_empty = not is_known(items) or node.test is not None
        if items:
            names = {**_unknown_names([node.target]), "loop": UNKNOWN}
            body_frame = frame.nested(names, unknown_branch=may_be_empty)
            if node.test is not None:
                self._expressions.value(node.test, body_frame)
            self._block(node.body, body_frame)
        if not items or may_be_empty:
            self._block(node.else_, frame.nested({}, unknown_branch=may_be_empty))

    def _compound(self, node: nodes.Node, frame: Frame) -> None:
        """`with`, `call`, `filter`, `block` and the like: a body, with values and names."""
        for part in node.iter_child_nodes(only=("values", "call", "defaults")):
            self._expressions.value(part, frame)
        names = _unknown_names(node.iter_child_nodes(only=("targets", "args")))
        if isinstance(node, nodes.Block):
            names["super"] = UNKNOWN
        self._block(node.iter_child_nodes(only=("body",)), frame.nested(names))
        frame.scope.update(_unknown_names(node.iter_child_nodes(only=("target",))))

    # Macros

    def _macro(self, node: nodes.Macro, definition: Frame) -> Macro:
        followed: set[tuple[str, bool]] = set()

        def call(arguments: Sequence[Argument], caller: Frame) -> None:
            frame = caller.calling(definition.template, definition.scope.new_child())
            frame.scope.update(_MACRO_NAMES | _unknown_names(node.args))
            if len(followed) < _MOST_CALLS:
                self._bind_arguments(node, arguments, frame)
            key = (repr(frame.scope.maps[0]), caller.certain)
            if key not in followed:
                followed.add(key)
                self._block(node.body, frame)

        return Macro(call)

    def _bind_arguments(
        self, node: nodes.Macro, arguments: Sequence[Argument], frame: Frame
    ) -> None:
        parameters = [parameter.name for parameter in node.args]
        given = {}
        for index, argument in enumerate(arguments):
            if argument.keyword is not None:
                given[argument.keyword] = argument.value
            elif index < len(parameters):
                given[parameters[index]] = argument.value
        first_with_default = len(parameters) - len(node.defaults)
        knows_all = not any(argument.is_unpacked for argument in arguments)
        for index, name in enumerate(parameters):
            if name in given:
                frame.scope[name] = given[name]
            elif index >= first_with_default and knows_all:
                default = node.defaults[index - first_with_default]
                frame.scope[name] = self._expressions.value(default, frame)

    def _find_macro(self, name: str, caller: Frame) -> Macro | None:
        """A macro that the tool provides without an import."""
        template = self._context.find_macro(name)
        if template is None:
            return None
        if template not in self._macros_by_file:
            frame = caller.calling(template, self._globals())
            macros = self._macros_by_file[template] = {}
            tree = self._parse(frame)
            if tree is not None:
                for node in _macros_in(tree.body):
                    macros[node.name] = self._macro(node, frame)
        return self._macros_by_file[template].get(name)

    # Other files

    def _use_file(self, node: _FileStatement, frame: Frame) -> None:
        scope = self._globals()
        if getattr(node, "with_context", True):
            scope = frame.scope.new_child()
        defined = self._run_file(node, frame, scope)
        if isinstance(node, nodes.Extends):
            frame.scope.update(scope.maps[0])
        elif isinstance(node, nodes.Import):
            frame.scope[node.target] = defined
        elif isinstance(node, nodes.FromImport):
            _import_names(node, defined, frame)

    def _run_file(self, node: _FileStatement, frame: Frame, scope: ChainMap[str, Any]) -> Any:
        """The names that another file defines. They are unknown if the file has a fault."""
        evaluation = frame.evaluation
        position = frame.position(node)
        optional = getattr(node, "ignore_missing", False)
        name = self._expressions.value(node.template, frame)
        if not isinstance(name, str):
            evaluation.failed_includes.append(Include(None, position.origin_of("{%"), optional))
            return UNKNOWN
        path = name.lstrip("/")
        if path in self._names_by_file:
            return self._names_by_file[path]
        template = self._context.load_file(path)
        if template is None:
            evaluation.failed_includes.append(Include(path, position.origin_of(name), optional))
            return UNKNOWN
        self._names_by_file[path] = UNKNOWN
        earlier_faults = evaluation.fault_count
        self._run(frame.calling(template, scope))
        if evaluation.fault_count == earlier_faults:
            self._names_by_file[path] = scope.maps[0]
        return self._names_by_file[path]


def _import_names(node: nodes.FromImport, defined: Any, frame: Frame) -> None:
    for entry in node.names:
        if isinstance(entry, str):
            name = alias = entry
        else:
            name, alias = entry
        if not is_known(defined):
            frame.scope[alias] = UNKNOWN
        elif name in defined:
            frame.scope[alias] = defined[name]
        else:
            frame.scope[alias] = UndefinedName(NameKind.IMPORT, name, frame.position(node), defined)


def _in_running_order(statements: list[nodes.Node]) -> list[nodes.Node]:
    """A template that extends another runs its own statements, the other's, and then its blocks."""
    if not any(isinstance(statement, nodes.Extends) for statement in statements):
        return statements
    return sorted(
        statements,
        key=lambda node: (isinstance(node, nodes.Block), isinstance(node, nodes.Extends)),
    )


def _unknown_names(targets: Iterable[nodes.Node]) -> dict[str, Any]:
    """The names that assignment targets bind, each with an unknown value."""
    names = {}
    for target in targets:
        for node in [target, *target.find_all(nodes.Name)]:
            if isinstance(node, nodes.Name):
                names[node.name] = UNKNOWN
    return names


def _macros_in(statements: Iterable[nodes.Node]) -> Iterator[nodes.Macro]:
    """Only statements are searched, since most nodes of a template are expressions."""
    for node in statements:
        if isinstance(node, nodes.Macro):
            yield node
        for part in ("body", "elif_", "else_"):
            yield from _macros_in(getattr(node, part, ()))
