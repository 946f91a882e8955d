"""Python source, read with `ast` and never run.

`Evaluator` gives the value of one expression. `program.Program` follows a whole program.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.finder import find_module, import_folders, with_src
from prodgate.analysis.python.module import (
    Expr,
    Function,
    Import,
    Module,
    Scope,
    last_name,
    parameters,
)
from prodgate.analysis.python.parsing import PYTHON, is_syntax_error, module_of

if TYPE_CHECKING:
    from prodgate.analysis.python.evaluation import Arguments, Evaluator

__all__ = [
    "PYTHON",
    "Arguments",
    "Codebase",
    "Evaluator",
    "Expr",
    "Function",
    "Import",
    "Module",
    "Scope",
    "find_module",
    "import_folders",
    "is_syntax_error",
    "last_name",
    "module_of",
    "parameters",
    "with_src",
]


def __getattr__(name: str) -> object:
    """The evaluator needs most of the interpreter, so it is loaded only for those who ask."""
    if name in ("Arguments", "Evaluator"):
        return getattr(import_module(f"{__name__}.evaluation"), name)
    raise AttributeError(name)
