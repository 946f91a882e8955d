"""The library functions that import a module or call a function for the program."""

from functools import partial

from prodgate.analysis.python.interpreter.statements import Interpreter
from prodgate.analysis.python.interpreter.values import (
    COMMAND_LINE,
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Sentinel,
    Value,
    function,
    new_list,
)
from prodgate.analysis.python.libraries.command_line import Words
from prodgate.analysis.python.libraries.dotenv import EnvFiles, path_named_by
from prodgate.analysis.python.module import Expr, Import


class Launching:
    """The names of `sys`, `importlib` and Python Fire."""

    def __init__(self, interpreter: Interpreter, words: Words, files: EnvFiles) -> None:
        self._interpreter = interpreter
        self._words = words
        self._files = files

    def find(self, dotted: str) -> Value | None:
        if dotted == "sys.argv":
            if self._words is None or any(word.is_unknown for word in self._words):
                return Value(_UnseenWords(), inputs=(COMMAND_LINE,))
            return new_list([UNKNOWN, *self._words], frozen=True)
        if dotted == "sys.executable":
            return Value("python")
        if dotted in ("sys.path.append", "sys.path.insert"):
            return function(self._add_folder)
        if dotted == "importlib.import_module":
            return function(self._import_module)
        if dotted == "fire.Fire":
            return function(self._fire)
        return None

    def _add_folder(self, call: PythonCall) -> Value:
        importer = self._interpreter.importer
        for value in call.positional[-1:]:
            folder = path_named_by(value, self._files)
            if folder is not None and folder not in importer.folders:
                importer.folders.append(folder)
        return NONE

    def _import_module(self, call: PythonCall) -> Value:
        def of_name(name: Value) -> Value:
            dotted = name.text.lstrip(".")
            level = len(name.text) - len(dotted)
            wanted = Import(dotted, level, call.expr.scope.module.path)
            return self._interpreter.importer.project_module(wanted) or UNKNOWN

        names = call.argument(0, "name")
        sides = [partial(of_name, name) for name in names.options]
        return self._interpreter.choose(sides, names.inputs)

    def _fire(self, call: PythonCall) -> Value:
        interpreter = self._interpreter
        offered = call.values or list(interpreter.context.frame.module_frame.variables.values())
        interpreter.escape(*offered)
        return UNKNOWN


class _UnseenWords(PythonObject):
    """`sys.argv`, when the command is out of sight."""

    def item(self, key: Value, expr: Expr) -> Value:
        return Value(Sentinel.INPUT, inputs=(COMMAND_LINE,))

    def contains(self, key: Value, expr: Expr) -> Value:
        return UNKNOWN.decided_by((COMMAND_LINE,))
