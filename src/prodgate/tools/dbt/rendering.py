"""Works out the values of dbt's YAML files, in which each text is a template of its own."""

import ast
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from prodgate.analysis.jinja import (
    UNKNOWN,
    Context,
    Evaluation,
    NameKind,
    Template,
    has_jinja,
    is_known,
)
from prodgate.model import Fact, Fault, Need, Node, Reference, State, Unseen
from prodgate.tools.dbt.facts import SECRET_PREFIX, Flaw, JinjaName
from prodgate.tools.dbt.functions import (
    SECRET_MARKER,
    SYNTAX,
    UNKNOWN_TEXT,
    Functions,
    names_read_by,
)

# Every name of profiles.yml besides `env_var`, `var` and `return`.
_HELPERS = (
    *("builtins", "context", "dbt_version", "diff_of_two_dicts", "flags", "fromjson", "fromyaml"),
    *("invocation_id", "local_md5", "log", "modules", "otel_span_id", "otel_trace_id", "print"),
    *("run_started_at", "set", "set_strict", "thread_id", "tojson", "toyaml", "zip", "zip_strict"),
)
_MARKER = re.compile(re.escape(SECRET_MARKER).replace(r"\{\}", "([^$]*)"), re.IGNORECASE)
_LONE_VARIABLE = re.compile(r"""\{\{ *env_var\((["'])(?P<name>\w+)\1\) *\}\}""")
_LONGEST_LITERAL = 20_000


class _Literal(str):
    """Text that dbt reads as a Python literal, if it is all that the template prints."""

    filter: str


def _as_literal(filter_name: str, value: Any) -> Any:
    if not is_known(value):
        return UNKNOWN
    literal = _Literal(value)
    literal.filter = filter_name
    return literal


def _as_text(value: Any) -> Any:
    if not is_known(value):
        return UNKNOWN_TEXT
    return str(value)


YAML_FILTERS: Mapping[str, Callable[[Any], Any]] = {
    "as_text": _as_text,
    "as_bool": partial(_as_literal, "as_bool"),
    "as_native": partial(_as_literal, "as_native"),
    "as_number": partial(_as_literal, "as_number"),
    "is_list": lambda value: UNKNOWN,
}


class Rendered(NamedTuple):
    """One value after rendering. It keeps the origin of its template."""

    node: Node
    facts: Sequence[Fact] = ()
    is_text: bool = False  # it is certain to be text, even if it is unknown
    variables: Sequence[str] = ()  # the environment variables that it reads
    is_opaque: bool = False  # it is unknown, although every variable that it reads is known
    vars: Sequence[str] = ()  # the vars that it reads
    not_a_number: str | None = None  # the variable whose text `int` has turned into 0


class Renderer:
    """Renders the values of one kind of file. Those that are read after the target can see it."""

    def __init__(self, functions: Functions, target: Any = None) -> None:
        self.functions = functions
        self._target = target

    @cached_property
    def _context(self) -> Context:
        names = {**dict.fromkeys(_HELPERS, UNKNOWN), **self.functions.names()}
        if self._target is not None:
            names["target"] = self._target
        return Context(names, YAML_FILTERS, SYNTAX, knows_all_names=self._target is None)

    def render(self, written: Node, *, is_secret: bool = False) -> Rendered:
        """The value of a scalar."""
        if not isinstance(written.value, str):
            return Rendered(written)
        if not has_jinja(written.text):
            return Rendered(Node(written.text.removesuffix("\n"), written.origin), is_text=True)
        evaluation = self._evaluate(Template(written.text, written.origin))
        facts = list(self.functions.facts(evaluation))
        for undefined in evaluation.undefined:
            detail = JinjaName(undefined.kind is NameKind.FILTER, is_secret)
            facts.append(
                Reference("name", undefined.name, written.origin, undefined.defined, detail=detail)
            )
        variables = names_read_by("env_var", evaluation)
        value = _printed_value(evaluation)
        is_opaque = not is_known(value) and not evaluation.fault_count
        is_opaque = is_opaque and self.functions.knows_results(evaluation)
        failures: list[Fact] = []
        if isinstance(value, _Literal):
            value, failures = _read_literal(value, written)
        misuse = self._secret_misuse(value, variables, written)
        if misuse:
            return Rendered(Node(UNKNOWN, written.origin), [*facts, misuse], variables=variables)
        facts += failures
        value = self._with_secret(value, written)
        is_text = isinstance(value, str) or value is UNKNOWN_TEXT
        if not is_known(value):
            value = self._unknown_value(variables, facts)
        return Rendered(
            Node.from_data(value, written.origin),
            facts,
            is_text=is_text,
            variables=variables,
            is_opaque=is_opaque,
            vars=names_read_by("var", evaluation),
            not_a_number=self._not_a_number(value, variables, written),
        )

    def _evaluate(self, template: Template) -> Evaluation:
        """Most templates are one variable, which is worked out without loading jinja2."""
        lone = _LONE_VARIABLE.fullmatch(template.text)
        if lone is not None:
            return self.functions.print_variable(lone["name"], template)
        from prodgate.analysis.jinja.evaluator import Evaluator

        return Evaluator(self._context).evaluate(template)

    def _not_a_number(self, value: Any, variables: Sequence[str], written: Node) -> str | None:
        if value != 0 or len(variables) != 1 or not re.search(r"\|\s*int\b", written.text):
            return None
        variable = self.functions.variables.get(variables[0], written.origin)
        if variable is None or re.fullmatch(r"\s*[-+]?[\d.]+\s*", str(variable.value)):
            return None
        return variables[0]

    def _secret_misuse(self, value: Any, variables: Sequence[str], written: Node) -> Fault | None:
        secrets = [name for name in variables if name.startswith(SECRET_PREFIX)]
        if not secrets or not self.functions.allows_secrets:
            return None
        if isinstance(value, str):
            markers = [match[0] for match in _MARKER.finditer(value)]
            if len(markers) > 1:
                return Fault(Flaw.SECOND_SECRET, written.origin)
            if not markers or markers[0] in map(SECRET_MARKER.format, secrets):
                return None
        elif (
            value is UNKNOWN_TEXT
            or not self._has_marker(secrets, written)
            or (not is_known(value) and not re.search(r"as_number|as_bool|fromjson", written.text))
        ):
            return None
        return Fault(Flaw.CONVERTED_SECRET, written.origin, [secrets[0]])

    def _has_marker(self, secrets: Sequence[str], written: Node) -> bool:
        """Whether the template was given a marker, rather than a variable's default."""
        is_set = any(self.functions.variables.get(name, written.origin) for name in secrets)
        return is_set or not self.functions.uses_defaults

    def _with_secret(self, value: Any, written: Node) -> Any:
        if not isinstance(value, str) or not self.functions.allows_secrets:
            return value
        marker = _MARKER.search(value)
        if marker is None:
            return value
        variable = self.functions.variables.get(marker[1], written.origin)
        if variable is None or variable.unseen:
            return UNKNOWN_TEXT
        return value.replace(marker[0], str(variable.value))

    def _unknown_value(self, variables: Sequence[str], facts: Sequence[Fact]) -> Unseen:
        if any(isinstance(fact, Need) and fact.state is State.MISSING for fact in facts):
            return Unseen.UNSET
        if State.DECLARED in map(self.functions.variables.state, variables):
            return Unseen.DECLARED
        return Unseen.COMPUTED


def _printed_value(evaluation: Evaluation) -> Any:
    """A lone expression keeps its type. Anything else is text, and so is a constant."""
    output = evaluation.output
    if len(output) == 1 and (evaluation.names_read or isinstance(output[0], _Literal)):
        return output[0]
    if all(map(is_known, output)):
        return "".join(map(str, output))
    if len(output) > 1:
        return UNKNOWN_TEXT
    return UNKNOWN


def _read_literal(literal: _Literal, written: Node) -> tuple[Any, list[Fact]]:
    if len(literal) > _LONGEST_LITERAL:
        return UNKNOWN, []
    try:
        # A warning about an escape sequence would quote the value.
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(literal)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        value = str(literal)
    if literal.filter == "as_bool" and type(value) is not bool:
        return UNKNOWN, [Fault(Flaw.NOT_A_BOOL, written.origin)]
    if literal.filter == "as_number" and type(value) not in (int, float):
        return UNKNOWN, [Fault(Flaw.NOT_A_NUMBER, written.origin)]
    if not _is_plain_data(value):
        return UNKNOWN, []
    return value, []


def _is_plain_data(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_plain_data, value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain_data, value))
    return value is None or isinstance(value, str | int | float)
