"""Evaluates a project's code, as dbt does when it parses a file and when it runs one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from prodgate.analysis.jinja import (
    UNKNOWN,
    Call,
    Context,
    Evaluation,
    Function,
    MacroName,
    Template,
)
from prodgate.model import Node
from prodgate.tools.dbt.adapters import adapter_of
from prodgate.tools.dbt.code.index import NAMING_MACROS, CodeIndex, yaml_templates
from prodgate.tools.dbt.command import Command
from prodgate.tools.dbt.functions import SYNTAX, Functions
from prodgate.tools.dbt.project_file import HOOK_KEYS

if TYPE_CHECKING:
    from prodgate.analysis.jinja.evaluator import Evaluator

_FILTERS = dict.fromkeys(["as_text", "as_bool", "as_native", "as_number"], lambda value: value)


class Templates:
    """The code of one project under one target."""

    def __init__(self, index: CodeIndex, functions: Functions, target: Any) -> None:
        self.index = index
        self.functions = functions
        self.target = target
        self.adapter = adapter_of(target)

    def evaluator(self, *, execute: bool) -> "Evaluator":
        """A new evaluator. Each one reports what a macro does only once."""
        from prodgate.analysis.jinja.evaluator import Evaluator

        project_name = self.index.project.name
        names = {
            **self.functions.names(),
            **{name: Function(name) for name in ("config", "ref", "source")},
            "adapter": {"dispatch": Function("dispatch", self._dispatch)},
            "execute": execute,
            "project_name": project_name,
            "target": self.target,
        }
        if not execute:
            names["is_incremental"] = Function("is_incremental", lambda call: False)
        context = Context(
            names,
            {**_FILTERS, "is_list": lambda value: UNKNOWN},
            SYNTAX,
            find_macro=self.index.macro,
            macro_namespace=project_name,
            knows_all_names=False,
        )
        return Evaluator(context)

    def calls_by_dbt(self, command: Command | None) -> list[Template]:
        """The calls that dbt makes itself."""
        arguments = {}
        for name in NAMING_MACROS:
            if name not in self.index.macros:
                name = self.index.implementation(name, self.adapter) or ""
            arguments[name] = "custom_name, node"
        if command and command.operation:
            name = command.operation.text.removeprefix(f"{self.index.project.name}.")
            arguments[name] = ""
            if "--args" in command.options or command.unknown_argument:
                arguments[name] = "**arguments"
        origin = self.index.project.written.origin
        defined = [name for name in arguments if name in self.index.macros]
        return [Template(f"{{{{ {name}({arguments[name]}) }}}}", origin) for name in defined]

    def _dispatch(self, call: Call) -> Any:
        name = call.argument(0, "macro_name")
        if name is None or not isinstance(name.value, str):
            return UNKNOWN
        return MacroName(self.index.implementation(name.value, self.adapter) or "")


def evaluate(templates: Iterable[Template], evaluator: "Evaluator") -> list[Evaluation]:
    """The evaluations of some templates, and of the hooks that they set."""
    evaluations = list(map(evaluator.evaluate, templates))
    return [*evaluations, *map(evaluator.evaluate, _hooks_in(calls_in(evaluations)))]


def calls_in(evaluations: Sequence[Evaluation]) -> list[Call]:
    return [call for evaluation in evaluations for call in evaluation.calls]


def _hooks_in(calls: Sequence[Call]) -> Iterator[Template]:
    """The hooks that a model sets with `config`, which dbt renders when it runs the model."""
    for call in calls:
        for keyword, value, position, _ in call.arguments:
            if call.name == "config" and call.certain and keyword in HOOK_KEYS:
                yield from yaml_templates(Node.from_data(value, position.origin_of(keyword)))
