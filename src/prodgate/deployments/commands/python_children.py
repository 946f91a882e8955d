"""Follows the commands that Python code starts as processes of their own."""

import posixpath
from collections.abc import Sequence

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.interpreter.values import Value, is_argument
from prodgate.analysis.python.libraries.processes import ChildProcess
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.filesystem import below
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, HOLE, Text
from prodgate.model import Node, Unknown, Unseen

_MOST_CHILDREN = 50


def run_children(parent: Process, command: CommandLine, children: Sequence[ChildProcess]) -> None:
    """`parent` is the process of the Python program, and `command` has started it."""
    seen = set()
    for child in children:
        words = [text_of(word, parent, child.expr) for word in child.words]
        # A program that code chooses is like a function that is out of sight.
        if not words or words[0].value.partition(" ")[0].endswith(HOLE):
            continue
        process = _process_of(child, parent, command)
        variables = [(name, one.text.value) for name, one in process.variables.items()]
        identity = (process.directory, *(word.value for word in words), *variables)
        if identity in seen:
            continue
        seen.add(identity)
        if len(seen) > _MOST_CHILDREN:
            process.give_up(command.origin)
            return
        if child.is_script:
            process.run_script(words[0])
        else:
            process.run_command(CommandLine(words, child.expr.origin()))


def text_of(value: Value, process: Process, fallback: Expr) -> Text:
    """A value as text, with its unknown parts out of sight. `fallback` locates it if need be."""
    expr = value.expr or fallback
    origin = expr.origin()
    if value.variable and not value.variable.from_shell:
        origin = value.variable
    if value.pieces:
        return Text.join(text_of(piece, process, expr) for piece in value.pieces)
    if isinstance(value.data, RepositoryPath):
        return _on_machine(value.data.path, process).placed_at(origin)
    if isinstance(value.data, str | Unseen) or type(value.data) is int:
        return Text.of_node(Node(value.data, origin))
    return COMPUTED.placed_at(origin)


def set_variables(process: Process, variables: dict[str, Value], place: Expr) -> None:
    for name, value in variables.items():
        text = text_of(value, process, place)
        process.put(name, Variable(text, text.origin))


def _process_of(child: ChildProcess, parent: Process, command: CommandLine) -> Process:
    process = parent.child(command)
    origin, context = child.expr.origin(), child.context
    if child.folder.data is not None:
        process.directory = parent.absolute(text_of(child.folder, parent, child.expr).value)
    if not child.inherits:
        process.variables = {}
    set_variables(process, child.variables, child.expr)
    if child.has_unseen_variables:
        process.doubt(origin, "this call may pass any variable", Unknown.VARIABLES)
    if not context.is_certain:
        process.doubt(origin, "this call may not be reached", Unknown.VARIABLES, Unknown.REACH)
    is_chosen = any(is_argument(name) for one in context.conditions for name in one.inputs)
    process.may_fail = parent.may_fail or is_chosen or context.guessed
    return process


def _on_machine(path: str, process: Process) -> Text:
    """Where a file or folder of the repository lies. A folder may be known by a file in it."""
    if path.startswith("/"):
        return Text.plain(path)
    mounts = process.files.mounts[::-1]
    for mount in mounts:
        rest = below(mount.source, path)
        if rest is not None:
            return Text.plain(posixpath.normpath(posixpath.join(mount.target, rest)))
    for mount in mounts:
        rest = posixpath.relpath(f"/{path}", f"/{mount.source}")
        if posixpath.basename(mount.source) == posixpath.basename(mount.target):
            return Text.plain(posixpath.normpath(posixpath.join(mount.target, rest)))
    return COMPUTED
