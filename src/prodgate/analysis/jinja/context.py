"""What a tool adds to Jinja: names, functions, filters, tags and other files."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from prodgate.analysis.jinja.results import Call
from prodgate.analysis.jinja.template import Template
from prodgate.analysis.jinja.values import UNKNOWN


def _unknown_result(call: Call) -> Any:
    return UNKNOWN


def _no_template(name: str) -> Template | None:
    return None


class MacroName(NamedTuple):
    """A macro that a function returns, by the name that `Context.find_macro` takes."""

    name: str


class Function(NamedTuple):
    """A function of the tool. Each call of it is recorded under `name`.

    `result` gives the value of a call. If that is a `Template`, it is evaluated in turn. If it
    is a `MacroName`, it can be called. A function that `exits` ends the macro or template that
    calls it.
    """

    name: str
    result: Callable[[Call], Any] = _unknown_result
    exits: bool = False


class Syntax(NamedTuple):
    """The tags that a tool adds. Each is closed by `end` and its name."""

    extensions: tuple[str, ...] = ()  # those of jinja2, such as `jinja2.ext.do`
    block_tags: tuple[str, ...] = ()  # the body runs where it stands
    definition_tags: tuple[str, ...] = ()  # the body does not run there
    macro_tags: tuple[tuple[str, str], ...] = ()  # each defines a macro, with this before its name


class Context(NamedTuple):
    """Everything that a template can see. Filters are given unknown values too."""

    names: Mapping[str, Any]
    filters: Mapping[str, Callable[..., Any]] = MappingProxyType({})
    syntax: Syntax = Syntax()
    load_file: Callable[[str], Template | None] = _no_template
    # The file that defines a macro, for tools whose macros need no import.
    find_macro: Callable[[str], Template | None] = _no_template
    macro_namespace: str = ""  # `NAMESPACE.name` is such a macro too
    # Whether `names` is complete. If not, any other name has an unknown value.
    knows_all_names: bool = True
