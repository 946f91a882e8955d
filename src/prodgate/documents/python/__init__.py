"""Python source, read with `ast` and never run."""

from prodgate.documents.python.codebase import Codebase
from prodgate.documents.python.evaluation import Arguments, Evaluator
from prodgate.documents.python.literals import parameters
from prodgate.documents.python.module import Expr, Function, Import, Module, Scope

__all__ = ["Arguments", "Codebase", "Evaluator", "Expr", "Function", "Import", "Module", "Scope", "parameters"]
