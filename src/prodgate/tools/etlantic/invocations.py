"""What a run asks of ETLantic, through its command line or through Python."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.analysis.python import find_module, import_folders
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.program import Program
from prodgate.model import (
    Computed,
    Fact,
    Node,
    Reference,
    Run,
    Unseen,
    is_development_name,
    is_production_name,
)
from prodgate.tools.etlantic.command import parse_command
from prodgate.tools.etlantic.detect import NAME
from prodgate.tools.etlantic.facts import RunCommand, TargetReference, UnknownPart
from prodgate.tools.etlantic.library import EtlanticLibrary, MadeProfile, RunCall
from prodgate.tools.etlantic.pipeline_search import PipelineSearch
from prodgate.tools.etlantic.pipelines import target_of
from prodgate.tools.etlantic.python_profiles import PythonProfiles
from prodgate.tools.etlantic.scripts import ScriptIndex
from prodgate.tools.protocol import ProfileRequest
from prodgate.tools.python_code import program_facts
from prodgate.workspace import Environment, RunFiles
from prodgate.workspace.importers import ScriptImporters, module_name
from prodgate.workspace.programs import new_program

_MAY_RUN_PIPELINE = r"\.a?run(?<!subprocess\.run)(?<!asyncio\.run)\b|run_pipeline|import_module"


class PipelineInvocation(NamedTuple):
    """The profile and the pipelines that a run starts."""

    profile: Node | None  # a name or a path; None if the run gives none
    targets: Sequence[str]  # empty if they are not known
    facts: Sequence[Fact] = ()
    command: RunCommand | None = None  # None if Python starts the pipelines
    profile_is_in_python: bool = False
    program: Program | None = None  # the Python that starts them
    other_profiles: Sequence[Node] = ()  # the names that it certainly runs under as well


class InvocationReader:
    """Reads the runs of one project."""

    def __init__(
        self, scripts: ScriptIndex, pipelines: PipelineSearch, profiles: PythonProfiles
    ) -> None:
        self._pipelines = pipelines
        self._profiles = profiles
        self._files = scripts.files

    def read(self, run: Run, environment: Environment) -> PipelineInvocation | None:
        """None if the run starts no pipeline."""
        command = parse_command(run)
        if command:
            return self._of_command(command, run)
        if run.script is None or run.script in self._other_programs:
            return None
        program = new_program(self._files, RunFiles(self._files.snapshot, run), environment)
        library = EtlanticLibrary(program)
        program.start_run(run)
        return self._of_python(library.runs(), program, run)

    def code_facts(self, invocation: PipelineInvocation, request: ProfileRequest) -> list[Fact]:
        """What the Python of a run needs. The command line imports its target's module."""
        program = invocation.program
        if program is None:
            program = new_program(self._files, request.files, request.environment)
            classes = [target for target in invocation.targets if ":" in target]
            program.start_calls([target.rpartition(":")[0] for target in classes], [])
        return program_facts(program, self._files, request)

    @cached_property
    def _other_programs(self) -> set[str]:
        """The scripts whose text shows that they run no pipeline, which spares parsing them."""
        scripts = self._files.scripts
        # ETLantic's own package is never followed, and nearly every script would import it.
        own = [path for path in scripts if module_name(path) != NAME]
        starts = [path for path in own if re.search(_MAY_RUN_PIPELINE, self._files.text(path))]
        # A project in a subfolder may be run by shared code that lies above it.
        if self._files.root and not starts:
            return set()
        return set(scripts).difference(ScriptImporters(self._files, own).around(starts))

    def _of_command(self, command: RunCommand, run: Run) -> PipelineInvocation:
        if command.target is None or command.target.unseen:
            unknown = Computed("target", run.origin, detail=UnknownPart.TARGET_OF_RUN)
            return PipelineInvocation(command.profile, [], [command, unknown], command)
        targets, facts = self._locate_target(command.target.text, run)
        return PipelineInvocation(command.profile, targets, [command, *facts], command)

    def _locate_target(self, target: str, run: Run) -> tuple[list[str], list[Fact]]:
        """A command's target as a path from the repository's root, or why it is not found."""
        files = RunFiles(self._files.snapshot, run)
        file, _, class_name = target.partition(":")
        is_path = file.endswith((".py", ".json"))
        if is_path:
            path = run.locate(file)
        else:
            project_root = self._files.root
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
        self, calls: Sequence[RunCall], program: Program, run: Run
    ) -> PipelineInvocation | None:
        """The calls that run a pipeline. If they differ in profile, production's count."""
        if not calls:
            return None
        certain_first = sorted(calls, key=lambda call: not call.is_certain)
        profiles = [(self._profile_of(call, run), call) for call in certain_first]
        chosen, first_call = min(profiles, key=lambda pair: _distance_from_production(pair[0]))
        pipelines = [call.pipeline for profile, call in profiles if profile.value == chosen.value]
        targets = []
        if None not in pipelines:
            targets = [target_of(pipeline) for pipeline in pipelines if pipeline]
        is_in_python = isinstance(first_call.profile.data, MadeProfile) and not chosen.unseen
        others = []
        for profile, call in profiles:
            if call.is_certain and call.profile.text and profile.text != chosen.text:
                others.append(profile)
        return PipelineInvocation(chosen, targets, (), None, is_in_python, program, others)

    def _profile_of(self, call: RunCall, run: Run) -> Node:
        made = call.profile.data
        if isinstance(made, MadeProfile):
            return Node(self._profiles.name_of(made.made_by) or Unseen.COMPUTED, call.expr.origin())
        if isinstance(made, RepositoryPath) and run.directory is not None:
            return Node(posixpath.relpath(f"/{made.path}", f"/{run.directory}"), call.expr.origin())
        return to_node(call.profile, call.expr)


def _distance_from_production(profile: Node) -> tuple[bool, bool]:
    name = posixpath.basename(profile.text).removesuffix(".json")
    is_development = profile.value is None or is_development_name(name)
    return is_development, not is_production_name(name)
