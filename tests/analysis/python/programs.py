"""Follows a few modules that are held in memory, and tells what reached `probe.use(...)`."""

import textwrap

from prodgate.analysis.python import PYTHON, Codebase, module_of
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.values import NONE, Sentinel, function
from prodgate.analysis.python.program import Program, Surroundings
from prodgate.documents import parse
from prodgate.model import Node, Unseen
from prodgate.workspace import Environment

UNKNOWN = Unseen.COMPUTED
MAIN = "app/main.py"


class NoEnvFiles:
    def from_working_folder(self, path):
        return path

    def exists(self, path):
        return False


def codebase(code, files=None):
    """app/main.py is the code, after its imports of `os`, `sys` and `use`."""
    texts = {MAIN: "import os, sys\nfrom probe import use\n" + textwrap.dedent(code)} | (
        files or {}
    )
    modules = {path: module_of(parse(path, text.encode(), PYTHON)) for path, text in texts.items()}
    return Codebase(modules.__contains__, modules.get)


def follow(code, files=None, *, variables=None, arguments=(), whole=False, as_module=False):
    """Gives the program, and each used value. Without `variables`, they are out of sight."""
    environment = Environment(Environment.shell(variables or {}), complete=variables is not None)
    surroundings = Surroundings(environment.for_code, environment.variables, NoEnvFiles())
    if arguments is not None and not whole:
        surroundings = surroundings._replace(arguments=[Node(word) for word in arguments])
    program = Program(codebase(code, files), surroundings)
    values = []

    def use(call):
        program.interpreter.events += 1
        values.append(_plain(call.argument(0), call.expr))
        return NONE

    program.interpreter.libraries["probe"] = {"probe.use": function(use)}.get
    if whole:
        program.start_all([MAIN, *(files or ())])
    else:
        program.start(MAIN, as_module=as_module)
    return program, values


def used(code, files=None, **how):
    """The values that reach `use`, in order. A set stands for a few possibilities."""
    return follow(code, files, **how)[1]


def _plain(value, expr):
    if len(value.options) == 1:
        return to_node(value, expr).to_python()
    options = [option for option in value.options if option.data is not Sentinel.ABSENT]
    return {to_node(option, expr).to_python() for option in options}
