"""Reads a document as Python."""

import ast
import re
import warnings

from prodgate.analysis.python.literals import literals
from prodgate.analysis.python.module import Module
from prodgate.documents import CodeFormat, Document
from prodgate.documents.limits import Refused
from prodgate.model import Source, Unreadable

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_CONFLICT = "it holds the markers of a merge conflict"
_INVALID = "it is not valid Python"


def parse_python(text: str) -> ast.Module:
    """The syntax tree, without the warnings that Python would print."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def read_python(document: Document) -> None:
    source = document.source
    try:
        tree = _parse_any_version(source.text)
    except SyntaxError as error:
        raise _refusal(source, error) from None
    except (ValueError, RecursionError, MemoryError):
        raise Refused("it is nested too deeply", "split its longest expression") from None
    module = Module(source, tree)
    document.syntax = module
    document.find_scalars = lambda: literals(module)


PYTHON = CodeFormat(read_python)


def module_of(document: Document) -> Module | None:
    """The module of a document that was read as Python. None if it did not parse."""
    if isinstance(document.syntax, Module):
        return document.syntax
    return None


def is_syntax_error(fault: Unreadable) -> bool:
    """Whether Python itself would refuse the file. Otherwise it is past one of our limits."""
    return fault.reason in (_CONFLICT, _INVALID)


def _parse_any_version(text: str) -> ast.Module:
    try:
        return parse_python(text)
    except SyntaxError:
        from prodgate.analysis.python.newer_syntax import parse_newer_syntax

        return parse_newer_syntax(text, parse_python)


def _refusal(source: Source, error: SyntaxError) -> Refused:
    marker = _CONFLICT_MARKER.search(source.text)
    if marker:
        return Refused(_CONFLICT, "keep one side, and delete the markers", marker.start())
    line = max(1, min(error.lineno or 1, len(source.line_starts) - 1))
    return Refused(_INVALID, "correct the syntax on this line", source.line_starts[line - 1])
