"""Python source, read with `ast` and never run."""

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.evaluation import Arguments, Evaluator
from prodgate.analysis.python.finder import find_module, import_folders
from prodgate.analysis.python.literals import parameters
from prodgate.analysis.python.module import PYTHON, Expr, Function, Import, Module, Scope, module_of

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
    "module_of",
    "parameters",
]
