"""Works out what a Jinja template would do, without rendering it: jinja2 only parses.

A tool gives a `Context` of names, functions and filters, and gets an `Evaluation` for each
`Template`. This module is light. `prodgate.analysis.jinja.evaluator` loads jinja2, so import it
only for text that `has_jinja`.
"""

from prodgate.analysis.jinja.context import Context, Function, MacroName, Syntax
from prodgate.analysis.jinja.results import (
    Argument,
    Call,
    Evaluation,
    Include,
    InvalidTemplate,
    NameComparison,
    NameKind,
    UndefinedName,
)
from prodgate.analysis.jinja.template import Position, Template, has_jinja
from prodgate.analysis.jinja.values import UNKNOWN, is_known

__all__ = [
    "UNKNOWN",
    "Argument",
    "Call",
    "Context",
    "Evaluation",
    "Function",
    "Include",
    "InvalidTemplate",
    "MacroName",
    "NameComparison",
    "NameKind",
    "Position",
    "Syntax",
    "Template",
    "UndefinedName",
    "has_jinja",
    "is_known",
]
