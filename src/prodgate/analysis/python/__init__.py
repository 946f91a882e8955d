"""Python source, read with `ast` and never run.

`Evaluator` gives the value of one expression. `program.Program` follows a whole program.
"""

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.evaluation import Arguments, Evaluator
from prodgate.analysis.python.finder import find_module, import_folders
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
]
