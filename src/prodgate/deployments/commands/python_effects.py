"""What a Python script may do to its job: write settings, or start other commands."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from prodgate.deployments.text import HOLE

_WRITES_FILE = r"""write_text\(|open\([^\n]{0,200}["'][wa][bt+]?["']|shutil\.copy"""
_NAMES_SETTINGS = r"""\.(?:toml|ya?ml|env)["']"""
_STARTS_PROCESS = r"(?:subprocess\.(?:run|call|check_call|check_output|Popen)|os\.system)\("
_STARTERS = frozenset({"run", "call", "check_call", "check_output", "Popen", "system"})
_MAX_CHILDREN = 50


class ScriptEffects(NamedTuple):
    """What the text of one script shows."""

    may_configure: bool
    children: Sequence[Sequence[str]]  # the words of each command; a `HOLE` is computed


def read_effects(code: str | None) -> ScriptEffects:
    code = code or ""
    children: list[list[str]] = []
    if "from subprocess import" in code or re.search(_STARTS_PROCESS, code):
        children = list(islice(_children(code), _MAX_CHILDREN))
    return ScriptEffects(may_configure(code), children)


def may_configure(code: str) -> bool:
    """Whether code may write variables or settings for the later commands of its job."""
    if "GITHUB_ENV" in code:
        return True
    return bool(re.search(_NAMES_SETTINGS, code) and re.search(_WRITES_FILE, code))


def _children(code: str) -> Iterator[list[str]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    # A driver usually loops over a list of its scripts.
    listed = _listed_scripts(nodes) or [HOLE]
    for node in nodes:
        words = _command_of(node)
        if words[:2] == ["python", HOLE]:
            for script in listed:
                yield ["python", script, *words[2:]]
        elif words:
            yield words


def _command_of(node: ast.AST) -> list[str]:
    """The words of a call that starts a process. Any other node has none."""
    if not isinstance(node, ast.Call) or not node.args:
        return []
    if getattr(node.func, "attr", getattr(node.func, "id", None)) not in _STARTERS:
        return []
    command = node.args[0]
    if isinstance(command, ast.List | ast.Tuple):
        words = [_word(element) for element in command.elts]
    else:
        words = _word(command).split()
    if words and re.fullmatch(r"python[\d.]*", words[0]):
        return ["python", *words[1:]]
    return words


def _word(node: ast.AST) -> str:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Attribute(value=ast.Name(id="sys"), attr="executable"):
            return "python"
    return HOLE


def _listed_scripts(nodes: Sequence[ast.AST]) -> list[str]:
    """The names in the lists that hold nothing but Python files."""
    scripts = []
    for node in nodes:
        if isinstance(node, ast.List | ast.Tuple):
            words = [_word(element) for element in node.elts]
            if all(word.endswith(".py") for word in words):
                scripts += words
    return scripts
