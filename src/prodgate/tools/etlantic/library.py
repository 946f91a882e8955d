"""ETLantic as a library of the Python interpreter. It notes each call that runs a pipeline."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from prodgate.analysis.python import Expr, last_name
from prodgate.analysis.python.interpreter.classes import LibraryBase, ProjectClass
from prodgate.analysis.python.interpreter.values import (
    ABSENT,
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Value,
    function,
)
from prodgate.analysis.python.program import Program
from prodgate.tools.etlantic.catalog import TEMPLATE_FUNCTIONS
from prodgate.tools.etlantic.detect import NAME

_RUN_METHODS = ("run", "arun")
_RUN_FUNCTIONS = ("run_pipeline", "arun_pipeline")
_PROFILE_LOADERS = {"load_profile": "path", "resolve_profile": "profile"}


class RunCall(NamedTuple):
    """A call that runs a pipeline."""

    expr: Expr
    pipeline: Expr | None  # its class, if that is known
    profile: Value  # a name, a path, a `MadeProfile` or None
    is_certain: bool


class MadeProfile(PythonObject):
    """A profile that code makes."""

    def __init__(self, call: PythonCall) -> None:
        self.made_by = call.expr

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "with_updates":
            return function(_make_profile)
        return UNKNOWN


def _make_profile(call: PythonCall) -> Value:
    return Value(MadeProfile(call))


class EtlanticLibrary(LibraryBase):
    """The names of the `etlantic` package. The object itself stands for `Pipeline`."""

    def __init__(self, program: Program) -> None:
        self._interpreter = program.interpreter
        self._runs: list[RunCall] = []
        self._interpreter.libraries[NAME] = self._find
        self._interpreter.watched_names.update(_RUN_METHODS)
        program.processes.ignore()

    def runs(self) -> list[RunCall]:
        return self._runs or list(self._runs_of_unknown_objects())

    def inherited(self, subclass: ProjectClass, name: str) -> Value:
        if name in _RUN_METHODS:
            return function(partial(self._run, subclass.definition, 0))
        return ABSENT

    def _find(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if name == "Pipeline":
            return Value(self)
        if name in _RUN_FUNCTIONS:
            return function(self._run_pipeline)
        if name in _PROFILE_LOADERS:
            return function(lambda call: call.argument(0, _PROFILE_LOADERS[name]))
        if name == "Profile" or name in TEMPLATE_FUNCTIONS:
            return function(_make_profile)
        return None

    def _run_pipeline(self, call: PythonCall) -> Value:
        for option in call.argument(0, "pipeline_cls").options:
            if isinstance(option.data, ProjectClass):
                self._run(option.data.definition, 1, call)
            else:
                self._run(None, 1, call)
        return UNKNOWN

    def _run(self, pipeline: Expr | None, profile_position: int, call: PythonCall) -> Value:
        default = NONE
        # A planning context carries a profile of its own.
        if call.open or "context" in call.keywords:
            default = UNKNOWN
        context = self._interpreter.context
        profiles = call.argument(profile_position, "profile", default).options
        is_certain = context.is_certain and not context.caught and len(profiles) == 1
        for profile in profiles:
            self._runs.append(RunCall(call.expr, pipeline, profile, is_certain))
        self._interpreter.events += 1
        self._interpreter.call_unknown(call)
        return UNKNOWN

    def _runs_of_unknown_objects(self) -> Iterator[RunCall]:
        """Calls such as `job.run(profile=...)`, for a pipeline that a package or a plugin gives."""
        for _, call, _ in self._interpreter.outside_calls:
            if "profile" in call.keywords and last_name(call.expr.function.node) in _RUN_METHODS:
                for profile in call.keywords["profile"].options:
                    yield RunCall(call.expr, None, profile, is_certain=False)
