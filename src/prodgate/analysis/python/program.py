"""Follows a program from its entry point, or a whole project from all that may start it."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.entry_points import OuterState, References, is_entry
from prodgate.analysis.python.interpreter.classes import Instance, ProjectClass
from prodgate.analysis.python.interpreter.context import CallFrame, CodeContext
from prodgate.analysis.python.interpreter.functions import MethodKind, ProjectFunction
from prodgate.analysis.python.interpreter.imports import MAIN, ProjectModule
from prodgate.analysis.python.interpreter.statements import Interpreter
from prodgate.analysis.python.interpreter.syntax import main_guards
from prodgate.analysis.python.interpreter.values import COMMAND_LINE, PythonCall, Sentinel, Value
from prodgate.analysis.python.libraries.argparse import find_in_argparse
from prodgate.analysis.python.libraries.click import Click
from prodgate.analysis.python.libraries.command_line import Words
from prodgate.analysis.python.libraries.dotenv import Dotenv, EnvFiles
from prodgate.analysis.python.libraries.environ import Environ, VariableLookup
from prodgate.analysis.python.libraries.launching import Launching
from prodgate.analysis.python.libraries.processes import Processes
from prodgate.analysis.python.libraries.pydantic import Pydantic
from prodgate.analysis.python.libraries.standard import add_standard_library
from prodgate.analysis.python.module import Expr, Module
from prodgate.model import Node, Run


class Surroundings(NamedTuple):
    """What a program finds when it starts."""

    variable: VariableLookup
    variable_names: Collection[str]  # those that are set or declared
    env_files: EnvFiles
    arguments: Sequence[Node] | None = None  # None if the command is out of sight
    import_folders: Sequence[str] = ()  # besides those around each script


class ToolCall(NamedTuple):
    """A function or class that a tool calls, and the methods that it then calls on the result."""

    path: str
    name: str
    methods: Sequence[str] = ()
    keywords: Mapping[str, Value] = MappingProxyType({})


class Program:
    """One pass of the interpreter. A tool adds its own library before it starts anything."""

    def __init__(self, code: Codebase, surroundings: Surroundings) -> None:
        self.code = code
        self.interpreter = interpreter = Interpreter(code)
        self.environ = Environ(interpreter, surroundings.variable)
        self.script: str | None = None  # None if a whole project is followed
        # Called when a process ends, while `Runtime.process` still holds what it stored.
        self.on_process_end: list[Callable[[], None]] = [interpreter.count_process]
        interpreter.importer.folders += surroundings.import_folders
        words = _words(surroundings.arguments)
        files = surroundings.env_files
        self._click = Click(interpreter, words)
        pydantic = Pydantic(interpreter, self.environ, files, surroundings.variable_names)
        launching = Launching(interpreter, words, files)
        self.processes = Processes(interpreter, files)
        add_standard_library(interpreter, self.environ, self.processes.names())
        interpreter.libraries |= {
            "argparse": partial(find_in_argparse, interpreter, words),
            "click": self._click.find,
            "dotenv": Dotenv(interpreter, self.environ, files).find,
            "fire": launching.find,
            "importlib": launching.find,
            "pydantic": pydantic.find,
            "pydantic_settings": pydantic.find,
            "sys": launching.find,
            "typer": self._click.find,
        }

    @property
    def is_whole_project(self) -> bool:
        return self.script is None

    @property
    def modules(self) -> list[Module]:
        """The modules that were reached."""
        return [one.module for one in self.interpreter.importer.modules.values() if one]

    def mentions(self, *libraries: str) -> bool:
        """Whether the code that was loaded has a name that starts with one of these."""
        return any(name.startswith(libraries) for name in self.interpreter.library_names)

    def start(self, script: str, function: str | None = None, *, as_module: bool = False) -> None:
        """Follow `python script`, `python -m`, or a console script that calls a function."""
        self.script = script
        if as_module or function:
            self._load_packages(script)
        if function is None:
            # If its package has imported it, Python runs it once more.
            self.interpreter.importer.modules.pop(script, None)
            self._load(script, MAIN)
        else:
            self._call_function(script, function)
        self._follow_guesses()
        self._end_process()

    def start_run(self, run: Run) -> None:
        """Follow the script of a run, or its orchestrator's task."""
        assert run.script
        if run.task is None:
            self.start(run.script, run.function, as_module=run.as_module)
            return
        self.script = run.script
        run.task(self)
        self._end_process()

    def import_file(self, script: str, name: str = "") -> ProjectModule | None:
        self._load_packages(script)
        return self._load(script, name)

    def start_calls(self, modules: Iterable[str], calls: Iterable[ToolCall]) -> None:
        """Follow a tool that imports some files, and then calls what some of them define."""
        interpreter = self.interpreter
        for path in modules:
            self._load(path)
        for path, name, methods, keywords in calls:
            callee = self.member(path, name)
            if callee.expr is None:
                continue
            interpreter.allow_more_steps()
            call = PythonCall(callee.expr, (), {})
            result = interpreter.call(callee, call._replace(keywords=dict(keywords)))
            for method in methods:
                interpreter.call(interpreter.attribute(result, method, callee.expr), call)
        self._end_process()

    def start_all(
        self,
        scripts: Sequence[str],
        functions: Iterable[tuple[str, str]] = (),
        handed_on: Iterable[Sequence[tuple[str, str]]] = (),
    ) -> None:
        """Follow each script as a program of its own, and then whatever else may be called.

        `functions` are console scripts. `handed_on` holds groups of objects that a scheduler
        uses together. Each is given as a file and a name in it.
        """
        outer_state = OuterState()
        for script in self._importers_first(scripts):
            loaded = self._load(script)
            if loaded:
                outer_state.spread(loaded, self.interpreter.process)
                self._run_main_guards(loaded)
            self._end_process()
        for script, function in functions:
            self._call_function(script, function)
            self._end_process()
        for group in handed_on:
            self.interpreter.escape(*(self.member(script, name) for script, name in group))
            self._end_process()
        self._follow_uncalled(set(scripts), outer_state)

    def _load(self, script: str, name: str = "") -> ProjectModule | None:
        module = self.code.load(script)
        if module:
            self.interpreter.context = CodeContext(CallFrame(module.scope))
        return self.interpreter.importer.load(script, name)

    def _load_packages(self, script: str) -> None:
        """Importing a module first imports the packages around it."""
        packages = []
        folder = posixpath.dirname(script)
        while folder and self.code.exists(f"{folder}/__init__.py"):
            packages.append(f"{folder}/__init__.py")
            folder = posixpath.dirname(folder)
        for package in reversed(packages):
            self._load(package)

    def member(self, script: str, dotted: str) -> Value:
        loaded = self._load(script)
        if loaded is None or not loaded.module.scope.node.body:
            return Value(None)
        place = Expr(loaded.module.scope.node.body[0], loaded.module.scope)
        value = Value(loaded)
        for name in dotted.split("."):
            value = self.interpreter.attribute(value, name, place)
        return replace(value, expr=value.expr or place)

    def _call_function(self, script: str, name: str) -> None:
        function = self.member(script, name)
        if function.expr:
            self.interpreter.allow_more_steps()
            self.interpreter.call_plain(function, function.expr)

    def _end_process(self) -> None:
        self.interpreter.run_deferred()
        for callback in self.on_process_end:
            callback()
        self.interpreter.importer.start_process()

    def _importers_first(self, scripts: Sequence[str]) -> list[str]:
        """A module is first followed from a script that imports it, which may set variables."""
        imported = set()
        for module in filter(None, map(self.code.load, scripts)):
            for name in module.imports:
                package = name._replace(dotted=name.dotted.rpartition(".")[0])
                imported.update([self.code.path_of(name), self.code.path_of(package)])
        return sorted(scripts, key=lambda script: (script in imported, script))

    def _run_main_guards(self, loaded: ProjectModule) -> None:
        variables = loaded.frame.variables
        name = variables["__name__"]
        variables["__name__"] = Value(MAIN)
        self.interpreter.context = CodeContext(loaded.frame)
        self.interpreter.run_block(main_guards(loaded.module))
        variables["__name__"] = name

    def _follow_guesses(self) -> None:
        """In a run, follow the functions that a framework or an unknown object may call."""
        interpreter = self.interpreter
        interpreter.run_deferred()
        for definition in interpreter.definitions:
            if isinstance(definition, ProjectFunction) and definition.is_registered:
                self._call_uncalled(definition, guessed=True)
            elif isinstance(definition, ProjectClass) and definition.instances:
                for method in definition.methods():
                    if definition.outside_bases or method.name in interpreter.unknown_methods:
                        self._call_uncalled(method, definition, guessed=True)

    def _follow_uncalled(self, scripts: Collection[str], outer_state: OuterState) -> None:
        """In a whole project, follow the functions that something out of sight may call."""
        interpreter = self.interpreter
        references = References(self.modules)
        for command in self._click.commands:
            command.run(None)
            self._end_process()
        # A function that other code mentions comes last, as that code may give its arguments.
        for skips_mentioned in (True, False):
            for function, owner in self._functions():
                module = function.definition.scope.module
                if function.was_called or function.is_managed or module.path not in scripts:
                    continue
                is_mentioned = references.is_mentioned(function)
                if skips_mentioned and is_mentioned:
                    continue
                if owner or is_entry(function, is_mentioned=is_mentioned):
                    interpreter.process.update(outer_state.of(module))
                    self._load(module.path)
                    self._call_uncalled(function, owner, guessed=False)
                    self._end_process()

    def _functions(self) -> Iterable[tuple[ProjectFunction, ProjectClass | None]]:
        """Each function with its class, also those that are defined while this is iterated."""
        for definition in self.interpreter.definitions:
            if isinstance(definition, ProjectClass):
                for method in definition.methods():
                    yield method, definition
            elif isinstance(definition, ProjectFunction) and not definition.is_method:
                yield definition, None

    def _call_uncalled(
        self, function: ProjectFunction, owner: ProjectClass | None = None, *, guessed: bool
    ) -> None:
        interpreter = self.interpreter
        if function.was_called or function.is_managed:
            return
        if not interpreter.is_first_visit((function.definition.node, "uncalled")):
            return
        interpreter.context = CodeContext(function.frame, handed_on=True, guessed=guessed)
        interpreter.allow_more_steps()
        arguments = function.likely_arguments()
        if owner is None or function.method_kind is MethodKind.STATIC:
            function.call_from_outside(arguments)
        else:
            for receiver in _receivers(function, owner):
                first = dict.fromkeys(function.positional_names[:1], receiver)
                function.call_from_outside(arguments | first)
        interpreter.run_deferred()


def _receivers(method: ProjectFunction, owner: ProjectClass) -> list[Value]:
    """What `self` or `cls` may be. A class that is never called is called with unseen arguments."""
    if method.method_kind is MethodKind.CLASS:
        return [Value(owner)]
    if not owner.instances and not owner.is_enum:
        owner.call(PythonCall(owner.definition, (), {}, open=True))
    return [Value(instance) for instance in owner.instances or [Instance(owner)]]


def _words(arguments: Sequence[Node] | None) -> Words:
    if arguments is None:
        return None
    words = []
    for node in arguments:
        if node.unseen:
            words.append(Value(Sentinel.INPUT, inputs=(COMMAND_LINE,)))
        else:
            words.append(Value(str(node.value)))
    return words
