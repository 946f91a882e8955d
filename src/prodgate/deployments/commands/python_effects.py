"""What a Python script may do to its job: write settings, or start other commands."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from prodgate.deployments.text import HOLE

_WRITES_FILE = r"""write_text\(|open\([^\n]{0,200}["'][wa][bt+]?["']|shutil\.copy"""
_NAMES_SETTINGS = r"""\.(?:toml|ya?ml|env)["']"""
_LIST = r"\[(?:[^\[\]]|\[[^\[\]]*+\]){0,500}+\]"
_STRING = r"\"[^\"\n]*+\"|'[^'\n]*+'"
# A command in a call, or one for Python in a variable. Parsing whole scripts would be slow.
_COMMAND = (
    rf"(?:run|call|check_output|Popen|system)\(\s*+(?P<argument>{_LIST}|{_STRING})"
    rf"|= *+(?=\[\s*+sys\.executable)(?P<variable>{_LIST})"
)
_SCRIPT_CONSTANT = r"""(?m)^(\w+) = (?:\w+ / )?["']([\w./-]+\.py)["']$"""
_READS_ARGUMENTS = r"\b(?:argparse|click|typer|sys\.argv)\b"
_LIST_OF_SCRIPTS = r"""(?:=|\bin) *[\[(](?:\s*+["'][\w./-]+\.py["']\s*+,?)++\s*+[\])]"""
_MAX_CHILDREN = 50


class ScriptEffects(NamedTuple):
    """What the text of one script shows."""

    may_configure: bool
    children: Sequence[Sequence[str]]  # the words of each command; a `HOLE` is computed
    has_options: bool  # whether its arguments may decide which children it starts


def read_effects(code: str | None) -> ScriptEffects:
    code = code or ""
    children: list[list[str]] = []
    if "subprocess" in code or "os.system" in code:
        children = list(islice(_children(code), _MAX_CHILDREN))
    has_options = bool(children) and re.search(_READS_ARGUMENTS, code) is not None
    return ScriptEffects(may_configure(code), children, has_options)


def may_configure(code: str) -> bool:
    """Whether code may write variables or settings for the later commands of its job."""
    if "GITHUB_ENV" in code:
        return True
    return bool(re.search(_NAMES_SETTINGS, code) and re.search(_WRITES_FILE, code))


def _children(code: str) -> Iterator[list[str]]:
    constants = dict(re.findall(_SCRIPT_CONSTANT, code))
    for match in re.finditer(_COMMAND, code):
        words = _words(match["argument"] or match["variable"], constants)
        if match["variable"]:
            # The script may add to the list before it starts the command.
            words.append(HOLE)
        if words[:2] != ["python", HOLE]:
            yield words
            continue
        # A driver usually loops over a list of its scripts.
        for script in _listed_scripts(code) or [HOLE]:
            yield ["python", script, *words[2:]]


def _words(expression: str, constants: Mapping[str, str]) -> list[str]:
    """The words of a command that is written as a list or as one string."""
    try:
        with warnings.catch_warnings(action="ignore"):
            command = ast.parse(expression, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [HOLE]
    if isinstance(command, ast.List):
        words = [_word(element, constants) for element in command.elts]
    else:
        words = _word(command, constants).split()
    if words and re.fullmatch(r"python[\d.]*", words[0]):
        return ["python", *words[1:]]
    return words or [HOLE]


def _word(node: ast.expr, constants: Mapping[str, str]) -> str:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Name(id=name):
            return constants.get(name, HOLE)
        case ast.Attribute(value=ast.Name(id="sys"), attr="executable"):
            return "python"
        case ast.Call(func=ast.Name(id="str"), args=[path]):
            return _word(path, constants)
        case ast.BinOp(op=ast.Div(), left=ast.BinOp() | ast.Constant()):
            return f"{_word(node.left, constants)}/{_word(node.right, constants)}"
        case ast.BinOp(op=ast.Div()):
            # In `ROOT / "load.py"`, the folder is taken for the script's own or the working one.
            return _word(node.right, constants)
    return HOLE


def _listed_scripts(code: str) -> list[str]:
    """The names in the lists that hold nothing but Python files."""
    return re.findall(r"[\w./-]+\.py", " ".join(re.findall(_LIST_OF_SCRIPTS, code)))
