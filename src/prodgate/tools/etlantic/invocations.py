"""What a run asks of ETLantic, through its command line or through Python."""

import ast
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from prodgate.analysis.python import (
    Arguments,
    Evaluator,
    Expr,
    find_module,
    import_folders,
)
from prodgate.model import Computed, Fact, Node, Reference, Run, is_development_name
from prodgate.tools.etlantic.command import parse_command
from prodgate.tools.etlantic.facts import RunCommand, TargetReference, UnknownPart
from prodgate.tools.etlantic.pipeline_search import PipelineSearch
from prodgate.tools.etlantic.pipelines import target_of
from prodgate.tools.etlantic.python_profiles import PythonProfiles
from prodgate.tools.etlantic.reached_calls import reached_calls
from prodgate.tools.etlantic.scripts import ScriptIndex, called_name
from prodgate.workspace import RunFiles

_RUN_METHODS = ("run", "arun")
_RUN_FUNCTIONS = ("run_pipeline", "arun_pipeline")
_PROFILE_LOADERS = {"load_profile": "path", "resolve_profile": "profile"}


class PipelineInvocation(NamedTuple):
    """The profile and the pipelines that a run starts."""

    profile: Node | None  # a name or a path; None if the run gives none
    targets: Sequence[str]  # empty if they are not known
    facts: Sequence[Fact] = ()
    command: RunCommand | None = None  # None if Python starts the pipelines
    profile_is_in_python: bool = False


class RunCall(NamedTuple):
    """A call in Python that runs a pipeline."""

    pipeline: Expr | None  # its class, if that is known
    arguments: Arguments


class InvocationReader:
    """Reads the runs of one project."""

    def __init__(
        self, scripts: ScriptIndex, pipelines: PipelineSearch, profiles: PythonProfiles
    ) -> None:
        self._scripts = scripts
        self._pipelines = pipelines
        self._profiles = profiles
        self._calls: dict[tuple[str, tuple[str, ...]], list[RunCall]] = {}

    def read(self, run: Run, evaluate: Evaluator) -> PipelineInvocation | None:
        """None if the run starts no pipeline."""
        command = parse_command(run)
        if command:
            return self._of_command(command, run)
        if run.script is None:
            return None
        project_files = self._scripts.project_files
        key = (run.script, tuple(run.import_folders))
        if key not in self._calls:
            self._calls[key] = list(self._run_calls(reached_calls(project_files, *key)))
        return self._of_python(self._calls[key], evaluate)

    def _of_command(self, command: RunCommand, run: Run) -> PipelineInvocation:
        if command.target is None or command.target.unseen:
            unknown = Computed("target", run.origin, detail=UnknownPart.TARGET_OF_RUN)
            return PipelineInvocation(command.profile, [], [command, unknown], command)
        targets, facts = self._locate_target(command.target.text, run)
        return PipelineInvocation(command.profile, targets, [command, *facts], command)

    def _locate_target(self, target: str, run: Run) -> tuple[list[str], list[Fact]]:
        """A command's target as a path from the repository's root, or why it is not found."""
        files = RunFiles(self._scripts.project_files.snapshot, run)
        file, _, class_name = target.partition(":")
        is_path = file.endswith((".py", ".json"))
        if is_path:
            path = run.locate(file)
        else:
            project_root = self._scripts.project_files.root
            folders = [*run.import_folders, *import_folders(run.directory or project_root)]
            path = find_module(file, [*folders, *import_folders(project_root)], files.has)

        # A module may come from an installed package, and a step may write or fetch a file.
        if path is None or files.written(path) or posixpath.isabs(path):
            return [], [Computed(target, run.origin, detail=UnknownPart.TARGET_OF_RUN)]
        known = self._pipelines.targets()
        if not files.has(path):
            detail = TargetReference(file=None)
            return [], [Reference("pipeline", target, run.origin, known, detail=detail)]
        if path.endswith(".json"):
            return [path], []
        if self._pipelines.names_no_pipeline(f"{path}:{class_name}"):
            detail = TargetReference(file=path)
            return [], [Reference("pipeline", target, run.origin, known, detail=detail)]
        return [f"{path}:{class_name}"], []

    def _of_python(
        self, calls: Iterable[RunCall], evaluate: Evaluator
    ) -> PipelineInvocation | None:
        """The calls that run a pipeline. If they differ in profile, production's count."""
        invocations = []
        for pipeline, arguments in calls:
            invocation = self._of_call(pipeline, arguments, evaluate)
            if invocation:
                invocations.append(invocation)
        if not invocations:
            return None
        chosen = min(invocations, key=_is_for_development)
        targets: list[str] = []
        for invocation in invocations:
            if _profile_name(invocation) != _profile_name(chosen):
                continue
            if not invocation.targets:
                return chosen._replace(targets=[])
            targets += invocation.targets
        return chosen._replace(targets=targets)

    def _run_calls(self, calls: Iterable[Expr]) -> Iterator[RunCall]:
        """Those of some calls that run a pipeline."""
        classes = self._scripts.classes
        for call in calls:
            function = call.node.func
            if called_name(call, classes.code) in _RUN_FUNCTIONS:
                arguments = Arguments(call, ("pipeline_cls",))
                pipeline = classes.class_behind(arguments.get("pipeline_cls", call))
                yield RunCall(pipeline, arguments)
            elif isinstance(function, ast.Attribute) and function.attr in _RUN_METHODS:
                arguments = Arguments(call, ("profile",))
                receiver = classes.class_behind(call.part(function.value))
                if receiver and classes.is_pipeline(receiver):
                    yield RunCall(receiver, arguments)
                elif receiver is None and _has_keyword(call, "profile"):
                    yield RunCall(None, arguments)

    def _of_call(
        self, pipeline: Expr | None, arguments: Arguments, evaluate: Evaluator
    ) -> PipelineInvocation | None:
        """None for a profile whose name code computes, and which is not in production mode."""
        targets = []
        if pipeline and self._scripts.classes.is_pipeline(pipeline):
            targets.append(target_of(pipeline))
        argument = arguments.get("profile")
        if argument is None:
            # A planning context carries a profile of its own.
            argument = arguments.get("context")
        if argument is None:
            return PipelineInvocation(None, targets)

        code = self._scripts.classes.code
        made_by = code.call_behind(argument)
        if made_by:
            name = self._profiles.name_of(made_by)
            if name:
                profile = Node(name, argument.origin())
                return PipelineInvocation(profile, targets, profile_is_in_python=True)
            if called_name(made_by, code) == "Profile":
                return None
            parameter = _PROFILE_LOADERS.get(called_name(made_by, code))
            if parameter:
                argument = Arguments(made_by, (parameter,)).get(parameter, argument)
        return PipelineInvocation(evaluate(argument), targets)


def _has_keyword(call: Expr, name: str) -> bool:
    return any(keyword.arg == name for keyword in call.node.keywords)


def _profile_name(invocation: PipelineInvocation) -> str:
    """The name or path of an invocation's profile. It is empty if code computes it."""
    if invocation.profile is None:
        return "development"
    return invocation.profile.text


def _is_for_development(invocation: PipelineInvocation) -> bool:
    return is_development_name(_profile_name(invocation))
