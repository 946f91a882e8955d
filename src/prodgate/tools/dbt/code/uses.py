"""Follows hooks, models, macros and property files, to find the variables that they need."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from prodgate.analysis.jinja import (
    UNKNOWN,
    Call,
    Context,
    Evaluation,
    Function,
    MacroName,
    Template,
    has_jinja,
)
from prodgate.model import Computed, Fact, Node, Reference, State
from prodgate.tools.dbt.adapters import adapter_of
from prodgate.tools.dbt.code.files import CodeFile, CodeKind
from prodgate.tools.dbt.code.generic_tests import generic_test_calls
from prodgate.tools.dbt.code.index import NAMING_MACROS, CodeIndex, Use
from prodgate.tools.dbt.code.model_paths import is_enabled
from prodgate.tools.dbt.code.sql_files import read_sql
from prodgate.tools.dbt.code.syntax import encoding_faults
from prodgate.tools.dbt.facts import SECRET_PREFIX, Unknown
from prodgate.tools.dbt.functions import SYNTAX, Functions, is_jinja_fault, name_in
from prodgate.tools.dbt.invocation import Invocation
from prodgate.tools.dbt.project_file import HOOK_KEYS, ProjectSettings, is_hook
from prodgate.tools.dbt.yaml_files import load_faults, root_of, yaml_file

if TYPE_CHECKING:
    from prodgate.analysis.jinja.evaluator import Evaluator

# How many different files are followed for one variable that none of them is sure to need.
_MOST_FILES = 40
# A variable that is supplied is only looked for to list it, so that stops after this many files.
_MOST_FILES_IF_SUPPLIED = 100
# For each kind of file, the command that runs it.
_COMMANDS = {CodeKind.MODEL: "run", CodeKind.SNAPSHOT: "snapshot", CodeKind.TEST: "test"}
_FILTERS = dict.fromkeys(["as_text", "as_bool", "as_native", "as_number"], lambda value: value)


class CodeEvaluator:
    """Evaluates a project's code under one target."""

    def __init__(
        self,
        invocation: Invocation,
        index: CodeIndex,
        settings: ProjectSettings,
        functions: Functions,
        target: Any,
    ) -> None:
        self._invocation = invocation
        self._project = invocation.project
        self._index = index
        self._settings = settings
        self._functions = functions
        self._target = target

    def facts(self) -> Iterator[Fact]:
        for hook in self._settings.hooks:
            yield from self._functions.facts(self._evaluate(Template(hook.text, hook.origin)))
        for call in self._calls_by_dbt():
            template = Template(f"{{{{ {call} }}}}", self._project.written.origin)
            yield from self._functions.facts(self._evaluate(template))
        yield from self._facts_of_files()

    def _calls_by_dbt(self) -> Iterator[str]:
        """The calls of the project's macros that dbt makes itself."""
        for name in NAMING_MACROS:
            macro = name
            if not self._index.has_macro(name):
                macro = self._implementation(name) or ""
            if macro:
                yield f"{macro}(custom_name, node)"
        command = self._invocation.command
        if command and command.operation and self._index.has_macro(command.operation.text):
            if "--args" in command.options:
                yield f"{command.operation.text}(**arguments)"
            else:
                yield f"{command.operation.text}()"

    @cached_property
    def _evaluator(self) -> "Evaluator":
        from prodgate.analysis.jinja.evaluator import Evaluator

        names = {
            **self._functions.names(),
            "adapter": {"dispatch": Function("dispatch", self._dispatch)},
            "config": Function("config"),
            "execute": True,
            "project_name": self._project.name,
            "target": self._target,
        }
        context = Context(
            names,
            {**_FILTERS, "is_list": lambda value: UNKNOWN},
            SYNTAX,
            find_macro=self._index.macro,
            macro_namespace=self._project.name,
            knows_all_names=False,
        )
        return Evaluator(context)

    def _dispatch(self, call: Call) -> Any:
        name = call.argument(0, "macro_name")
        if name is None or not isinstance(name.value, str):
            return UNKNOWN
        return MacroName(self._implementation(name.value) or "")

    def _implementation(self, name: str) -> str | None:
        return self._index.implementation(name, adapter_of(self._target))

    def _evaluate(self, template: Template) -> Evaluation:
        return self._evaluator.evaluate(template)

    def _facts_of_files(self) -> Iterator[Fact]:
        """Follows the files that use a variable, until one is sure to need it."""
        settled: set[Use] = set()
        attempts: Counter[Use] = Counter()
        followed: set[tuple[int, bool]] = set()
        skipped: dict[Use, CodeFile] = {}
        for file, uses, outline in self._index.using_files:
            will_run = self._will_run(file)
            open_uses = uses - settled
            if not will_run:
                open_uses = frozenset(filter(self._may_read_variable, open_uses))
            if len(followed) >= _MOST_FILES_IF_SUPPLIED:
                open_uses = frozenset(filterfalse(self._is_supplied, open_uses))
            if not open_uses or (outline, will_run) in followed:
                continue
            if all(attempts[use] >= _MOST_FILES for use in open_uses):
                for use in open_uses:
                    skipped.setdefault(use, file)
                continue
            followed.add((outline, will_run))
            attempts.update(open_uses)
            facts, reached = self._follow(file, will_run=will_run)
            settled |= reached
            yield from facts
        for use in sorted(skipped.keys() - settled, key=str):
            if use.name is not None and not self._is_supplied(use):
                origin = self._project.files.origin_of(skipped[use].path)
                yield Computed(use.name, origin.child(use.name), detail=Unknown.MANY_FILES)

    def _may_read_variable(self, use: Use) -> bool:
        """A var that is defined is listed as a use only if its value is a template."""
        return use.function == "env_var" or use.name in self._functions.vars.values

    def _is_supplied(self, use: Use) -> bool:
        if use.name is None or use.name.startswith(SECRET_PREFIX):
            return False
        if use.function == "env_var":
            return self._functions.variables.state(use.name) is not State.MISSING
        values = self._functions.vars.values
        if use.name in values:
            return not has_jinja(values[use.name].text)
        return not self._functions.vars.complete

    def _will_run(self, file: CodeFile) -> bool:
        """Whether dbt compiles a file. Until then, an undefined var in SQL is no fault."""
        if file.kind is CodeKind.PROPERTIES:
            return True
        if file.kind not in _COMMANDS or not self._does_all_of(_COMMANDS[file.kind]):
            return False
        return is_enabled(self._settings.values, file)

    def _does_all_of(self, name: str) -> bool:
        command = self._invocation.command
        return command is None or command.includes(name)

    def _follow(self, file: CodeFile, *, will_run: bool) -> tuple[list[Fact], set[Use]]:
        """The facts of a file, and the uses that it is sure to reach."""
        if file.kind is CodeKind.PROPERTIES:
            return self._follow_properties(file)
        document = read_sql(self._project, file.path)
        if document.faults:
            too_large = Computed(file.path, document.origin, detail=Unknown.LARGE_FILE)
            return encoding_faults(document) or [too_large], set()
        evaluations = [self._evaluate(template) for template in self._index.templates_in(file)]
        calls = _calls_in(evaluations)
        evaluations += map(self._evaluate, _hooks_in(calls))
        if will_run and any(call.name == "var" for call in _calls_in(evaluations)):
            will_run = not _may_disable(calls) and file.parts[-1] not in self._disabled_models
        return self._outcome(evaluations, will_run=will_run)

    def _follow_properties(self, file: CodeFile) -> tuple[list[Fact], set[Use]]:
        document = self._project.files.read(yaml_file(file.path))
        root = root_of(document)
        evaluations = []
        for scalar in root.scalars():
            if has_jinja(scalar.text) and ("var" in scalar.text or is_hook(scalar.origin.key)):
                evaluations.append(self._evaluate(Template(scalar.text, scalar.origin)))
        facts, settled = self._outcome(evaluations, will_run=True)
        # dbt leaves some texts of these files as they are, such as the arguments of tests.
        facts = [fact for fact in facts if not is_jinja_fault(fact)]

        tests = {call.text: call for call in generic_test_calls(root)}
        may_be_disabled = "enabled" in document.source.text or self._disables_something
        test_facts, settled_by_tests = self._outcome(
            [self._evaluate(call) for call in tests.values()],
            will_run=self._does_all_of("test") and not may_be_disabled,
        )
        return [*load_faults(document), *facts, *test_facts], settled | settled_by_tests

    def _outcome(
        self, evaluations: Sequence[Evaluation], *, will_run: bool
    ) -> tuple[list[Fact], set[Use]]:
        facts: list[Fact] = []
        for evaluation in evaluations:
            facts += self._functions.facts(evaluation)
        calls = _calls_in(evaluations)
        if not will_run:
            facts = [fact for fact in facts if not isinstance(fact, Reference)]
            calls = [call for call in calls if call.name != "var"]
        return facts, self._settled_uses(calls)

    def _settled_uses(self, calls: Sequence[Call]) -> set[Use]:
        """The uses of which other files can tell nothing new."""
        settled = set()
        for call in calls:
            name = name_in(call)
            if not call.certain or name is None:
                continue
            is_defined_var = call.name == "var" and name in self._functions.vars.values
            if len(call.arguments) == 1 or is_defined_var or name.startswith(SECRET_PREFIX):
                settled.add(Use(call.name, name))
        return settled

    @cached_property
    def _disables_something(self) -> bool:
        """Whether dbt_project.yml may switch off a model or a test."""
        for scalar in self._settings.values.scalars():
            if scalar.origin.key[-1:] in (("enabled",), ("+enabled",)) and scalar.value is not True:
                return True
        return False

    @cached_property
    def _disabled_models(self) -> set[str]:
        """The models that a property file may switch off."""
        names = set()
        for file in self._index.disabling_files:
            root = root_of(self._project.files.read(yaml_file(file.path)))
            for model in root.at("models").items:
                switch = model.get("config", "enabled") or Node(True)
                if switch.value is not True:
                    names.add(model.at("name").text)
        return names


def _calls_in(evaluations: Sequence[Evaluation]) -> list[Call]:
    calls = []
    for evaluation in evaluations:
        calls += evaluation.calls
    return calls


def _may_disable(calls: Sequence[Call]) -> bool:
    for call in calls:
        for argument in call.arguments:
            # A table of configs has no keyword, and may hold `enabled`.
            if call.name == "config" and argument.keyword in ("enabled", None):
                return argument.value is not True
    return False


def _hooks_in(calls: Sequence[Call]) -> Iterator[Template]:
    """The hooks that a model sets with `config`, which dbt renders when it runs the model."""
    for call in calls:
        for keyword, value, position, _ in call.arguments:
            if call.name == "config" and call.certain and keyword in HOOK_KEYS:
                hooks = Node.from_data(value, position.origin_of(keyword))
                for hook in hooks.scalars():
                    if has_jinja(hook.text):
                        yield Template(hook.text, hook.origin)
