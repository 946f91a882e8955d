"""Finds the runs of a workflow, job by job."""

import posixpath
import re
from collections.abc import Iterator

from prodgate.deployments.discovery import WORKFLOWS_FOLDER
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.github.calls import call_faults
from prodgate.deployments.github.context import JobContext
from prodgate.deployments.github.expressions import Value
from prodgate.deployments.github.inputs import starting_contexts
from prodgate.deployments.github.matrix import MAX_COMBINATIONS, combinations, distinct
from prodgate.deployments.github.outputs import job_outputs
from prodgate.deployments.github.refusals import refusals
from prodgate.deployments.github.steps import JobName, Runner, may_start_program
from prodgate.deployments.machine import Machine
from prodgate.deployments.process import Shell
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import (
    PYTHON_PROGRAM,
    Fact,
    Fault,
    Node,
    Run,
    is_development_name,
    is_production_name,
    words,
)

# Workflows that call one another through matrices could otherwise multiply without end.
_MAX_JOBS = 1_000
_MAX_CALL_DEPTH = 10
# This name holds a pipeline's name, which says nothing about the environment.
_GENERATED_NAME = r"run_.+_workflow\.yml"


def workflow_runs(repository: RepositoryScan, shell: Shell, path: str) -> list[Run]:
    text = repository.snapshot.peek(path)
    if text is not None and not repository.may_start_program(text):
        return []
    workflow = repository.read_yaml(path)
    if workflow is None:
        return []
    return _runs_of(repository, shell, path, workflow)


def named_workflow_runs(repository: RepositoryScan, shell: Shell, workflow: Node) -> list[Run]:
    """The runs of a workflow that the user named, wherever it lies and whatever starts it."""
    path = posixpath.join(WORKFLOWS_FOLDER, posixpath.basename(workflow.origin.path))
    if _events(workflow):
        return _runs_of(repository, shell, path, workflow)
    context = JobContext(frozenset({"push"}))
    return list(_Workflow(repository, shell, path).runs(path, workflow, context, None))


def _events(workflow: Node) -> frozenset[str]:
    triggers = workflow.at("on")
    events = {triggers.text, *triggers.table, *(item.text for item in triggers.items)}
    return frozenset(events - {"", "workflow_call"})


def _runs_of(repository: RepositoryScan, shell: Shell, path: str, workflow: Node) -> list[Run]:
    context, *others = starting_contexts(workflow.at("on"), _events(workflow))
    jobs = _Workflow(repository, shell, path)
    runs = list(jobs.runs(path, workflow, context, None))
    known = {_entry_point(run) for run in runs}
    for chosen in others:
        for run in jobs.runs(path, workflow, chosen, None):
            if _entry_point(run) not in known:
                known.add(_entry_point(run))
                runs.append(run)
    return runs


def _entry_point(run: Run) -> tuple[object, ...]:
    """What a run starts, and where. An option that only changes how it runs is not in here."""
    started: tuple[object, ...] = (run.script, run.function, run.missing_script)
    if run.program != PYTHON_PROGRAM:
        # A tool's own command chooses its profile with arguments and variables.
        values = [node.text for node in [*run.arguments, *run.variables.values()]]
        started = tuple(value for value in values if is_production_name(value))
    return (run.name, run.origin, run.directory, run.production, *started)


class _Workflow:
    """A workflow that events start, with the reusable workflows that it calls."""

    def __init__(self, repository: RepositoryScan, shell: Shell, path: str) -> None:
        self.repository = repository
        self.shell = shell
        self.root = path.rpartition(WORKFLOWS_FOLDER)[0].rstrip("/")
        self.jobs_left = _MAX_JOBS
        self.callers = [path]
        self.refusals: dict[str, list[Fact]] = {}  # by file

    def runs(
        self, path: str, workflow: Node, outer: JobContext, caller: JobName | None
    ) -> Iterator[Run]:
        file_name = posixpath.basename(path)
        if re.fullmatch(_GENERATED_NAME, file_name):
            file_name = ""
        jobs = workflow.at("jobs")
        for name, node in jobs.table.items():
            if not self._may_start_program(node):
                continue
            for context in self._contexts(jobs, node, outer):
                environment = node.at("environment")
                environment_name = context.expand(environment.get("name") or environment).value
                names = [file_name, name]
                # For a scheduled job, an environment `ci` only says where it runs.
                if environment_name.lower() != "ci" or not workflow.get("on", "schedule"):
                    names.append(environment_name)
                job = caller or JobName(f"{path}:{name}", is_development=False)
                if any(is_development_name(each) for each in names):
                    job = JobName(job.text, is_development=True)
                if environment_name:
                    # An environment has secrets of its own, which need not be passed down.
                    context.secrets = None
                for run in self._job_runs(workflow, node, context, job):
                    yield run._replace(facts=[*run.facts, *self._refusals(path, workflow)])

    def _refusals(self, path: str, workflow: Node) -> list[Fact]:
        if path not in self.refusals:
            self.refusals[path] = refusals(workflow)
            for job in workflow.at("jobs").table.values():
                self.refusals[path] += self._call_faults(job)
        return self.refusals[path]

    def _call_faults(self, job: Node) -> list[Fault]:
        """A call by the repository's full name may mean another version of the workflow."""
        uses = job.at("uses").text
        path = join_path(self.root, uses)
        if not uses.startswith("./") or not self.repository.snapshot.has(path):
            return []
        workflow = self.repository.read_yaml(path)
        if workflow is None:
            return []
        return call_faults(job, workflow)

    def _may_start_program(self, job: Node) -> bool:
        if job.get("uses"):
            return True
        return any(may_start_program(self.repository, step) for step in job.at("steps").items)

    def _contexts(self, jobs: Node, job: Node, outer: JobContext) -> Iterator[JobContext]:
        """One for each combination of the job's matrix."""
        context = outer.copy()
        needs = job.at("needs")
        context.steps, context.needs = None, {}
        for needed in needs.items or [needs]:
            context.needs[needed.text.lower()] = job_outputs(jobs.at(needed.text))
        context.narrow(job.at("if"))
        if not re.search(r"always\(|cancelled\(|failure\(", job.at("if").text):
            for needed in needs.items or [needs]:
                earlier = outer.copy()
                earlier.narrow(jobs.at(needed.text, "if"))
                context.events &= earlier.events
        if not context.events:
            return
        listed = combinations(job.at("strategy", "matrix"), context)
        if len(listed) > MAX_COMBINATIONS:
            self.repository.cannot_follow(job.origin, Obstacle.TOO_LARGE)
        for combination in distinct(listed[:MAX_COMBINATIONS], job):
            self.jobs_left -= 1
            if self.jobs_left < 0:
                self.repository.cannot_follow(job.origin, Obstacle.TOO_LARGE)
                return
            yield context.with_matrix(combination)

    def _job_runs(
        self, workflow: Node, node: Node, context: JobContext, job: JobName
    ) -> Iterator[Run]:
        uses = node.at("uses")
        if not uses.text:
            machine = Machine(self.repository)
            yield from Runner(machine, self.shell, job, self.root).run_job(workflow, node, context)
            return
        path = self._called_file(uses.text)
        if path is not None:
            yield from self._called_runs(path, node, context, job)
        elif job.on(context.events).production and self._names_tool(node):
            self.repository.cannot_follow(uses.origin, Obstacle.ELSEWHERE)

    def _names_tool(self, call: Node) -> bool:
        """Whether the call of another repository's workflow looks like that of a pipeline."""
        file = posixpath.basename(call.at("uses").text.partition("@")[0])
        inputs = "\n".join(node.text for node in call.at("with").scalars())
        is_named = not self.repository.programs.isdisjoint(words(file))
        return is_named or self.repository.names_pipeline(inputs)

    def _called_file(self, uses: str) -> str | None:
        """A workflow of this repository. It may be called by the repository's full name too."""
        if uses.startswith("./"):
            return join_path(self.root, uses)
        name = posixpath.basename(uses.partition("@")[0])
        path = join_path(self.root, f"{WORKFLOWS_FOLDER}/{name}")
        snapshot = self.repository.snapshot
        if path in self.callers or not snapshot.has(path):
            return None
        if "workflow_call" not in (snapshot.peek(path) or ""):
            return None
        return path

    def _called_runs(self, path: str, call: Node, outer: JobContext, job: JobName) -> Iterator[Run]:
        uses = call.at("uses")
        if path in self.callers or len(self.callers) >= _MAX_CALL_DEPTH:
            self.repository.cannot_follow(uses.origin, Obstacle.TOO_LARGE)
            return
        workflow = self.repository.read_yaml(path, named_at=uses.origin)
        if workflow is None:
            return
        context = JobContext(outer.events, outer.event_inputs)
        context.call = uses.origin
        inputs: dict[str, Value] = {}
        for name, declared in workflow.at("on", "workflow_call", "inputs").table.items():
            inputs[name.lower()] = context.value(declared.at("default"))
        for name, node in call.at("with").table.items():
            if name.lower() not in inputs and not uses.text.startswith("./"):
                self.repository.cannot_follow(node.origin.of_name, Obstacle.UNKNOWN_INPUT)
            inputs[name.lower()] = outer.value(node)
        passed = call.at("secrets").table
        secrets = {name.upper(): outer.expand(node) for name, node in passed.items()}
        # A refused call is followed as it was meant, so that its fault is the only finding.
        for fault in self._call_faults(call):
            name, word, *_ = fault.names
            if word == "input":
                value = inputs[name.lower()] if fault.meant else COMPUTED
                inputs[(fault.meant or name).lower()] = value
            else:
                secrets[(fault.meant or name).upper()] = Text.declared()
        context.inputs = inputs
        context.secrets = outer.secrets
        if call.at("secrets").text != "inherit":
            context.secrets = secrets
        context.facts = list(outer.facts)
        self.callers.append(path)
        yield from self.runs(path, workflow, context, job)
        self.callers.pop()
