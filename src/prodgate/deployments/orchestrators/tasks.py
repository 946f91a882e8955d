"""Follows an orchestrator's Python on a worker, and turns its tasks into runs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import NamedTuple, Self

from prodgate.analysis.python import PYTHON, Expr, is_syntax_error
from prodgate.analysis.python.interpreter.context import CodeContext
from prodgate.analysis.python.interpreter.values import (
    UNKNOWN,
    PythonCall,
    PythonObject,
    Value,
    function,
    new_dict,
    new_list,
)
from prodgate.analysis.python.libraries.environ import ENVIRON
from prodgate.analysis.python.libraries.processes import ChildProcess
from prodgate.analysis.python.program import Program
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.commands.python_effects import may_configure
from prodgate.deployments.commands.starts import record_run
from prodgate.deployments.facts import Obstacle, UnreadableFile
from prodgate.deployments.machine import Machine
from prodgate.deployments.orchestrators.arguments import Arguments
from prodgate.deployments.orchestrators.objects import Made, constructor
from prodgate.deployments.orchestrators.workers import Worker, path_on
from prodgate.deployments.platforms import Platforms, fork
from prodgate.deployments.prefilter import without_harmless_commands
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import HOLE, Text
from prodgate.model import (
    PYTHON_PROGRAM,
    Computed,
    Fact,
    Origin,
    Run,
    Unknown,
    Unreadable,
    is_development_name,
)
from prodgate.workspace import ConfigFile, Environment, RunFiles
from prodgate.workspace.programs import new_program

# Each run of Python loads its entry again. Past this many, the tasks of an entry share one run.
_MOST_PYTHON_RUNS = 12
_MOST_EARLIER_RUNS = 20
_INSTALLS_PACKAGES = r"\bdeps\b|prepare-and-package|\.prepare\("


class Task(NamedTuple):
    """A task, an asset or a deployment."""

    origin: Origin
    name: str
    body: Callable[[], object]
    context: CodeContext
    script: str  # the file that holds its code
    group: str = ""  # the name of its DAG or deployment
    scheduled: bool = False
    variables: Mapping[str, Variable] = MappingProxyType({})  # those that its library sets


class TaskCode:
    """One pass over the code of an entry. An orchestrator adds its libraries to it.

    The first pass finds the tasks and starts their commands. A tool then follows a task that uses
    its library in a pass of its own, with the run's variables.
    """

    def __init__(self, platforms: Platforms, worker: Worker, program: Program) -> None:
        self.platforms = platforms
        self.repository = platforms.repository
        self.worker = worker
        self.program = program
        self.runtime = program.interpreter
        self.tasks: list[Task] = []
        self.runs: list[Run] = []
        self.needs: dict[str, Origin] = {}  # the variables without which the present task stops
        self.facts: list[Fact] = []  # those of the present task
        self._process = fork(worker.process)  # the worker, with what its tasks have left behind
        self._machine = self._process.machine
        self._task: Task | None = None
        self._is_first_pass = False
        self._tool_uses = 0
        self.runtime.importer.path_on_machine = partial(path_on, worker.process)

    def add_libraries(self) -> None:
        raise NotImplementedError

    @classmethod
    def follow(cls, platforms: Platforms, worker: Worker, entry: Callable[[Self], None]) -> Self:
        """Loads an entry, and starts each of its tasks."""
        repository = platforms.repository
        run = _python_run(fork(worker.process), worker.origin, None)
        environment = Environment(run.variables, run.platform_variables, run.complete)
        files = RunFiles(repository.snapshot, run)
        code = cls(platforms, worker, new_program(platforms.python_files, files, environment))
        code._is_first_pass = True
        for name in platforms.libraries:
            code.runtime.libraries[name] = lambda _: Value(_ToolObject(code._note_tool_use))
        code.runtime.libraries.setdefault("shutil", {"shutil.which": function(_which)}.get)
        code.runtime.importer.folders += run.import_folders
        code._load(entry)
        code._note_modules()
        code._start_tasks(entry)
        for expr in code.unfollowed():
            code.cannot_follow(expr.origin())
        return code

    def add_task(
        self, origin: Origin, name: str, body: Callable[[], object], script: str = ""
    ) -> None:
        self.runtime.events += 1
        self.tasks.append(Task(origin, name, body, self.runtime.context, script or origin.path))

    def chosen_tasks(self) -> Sequence[Task]:
        return self.tasks

    def unfollowed(self) -> Iterable[Expr]:
        """What may start a pipeline, and was reached but not understood."""
        return ()

    def start(self, expr: Expr, starter: Callable[[Arguments], object]) -> None:
        """Gives a process of the present task to a function that starts a command in it."""
        self.runtime.events += 1
        if self._is_first_pass:
            self.start_at(expr.function.origin(), starter, expr)

    def start_at(
        self, origin: Origin, starter: Callable[[Arguments], object], place: Expr | None = None
    ) -> None:
        if not self._is_first_pass:
            return
        process = self._new_process(origin)
        arguments = Arguments(process, origin, place)
        for key, value in self.runtime.process.items():
            if place and isinstance(key, tuple) and key[0] == ENVIRON:
                arguments.add_variables(new_dict({key[1]: value}))
        starter(arguments)
        self._keep_effects(process.machine)
        runs = [run for run in process.machine.runs if run.program not in self.platforms.servers]
        if not runs and self.may_start_tool(arguments.command):
            self.cannot_follow(origin)
        for run in runs:
            if run.program != PYTHON_PROGRAM and run.arguments and run.arguments[0].unseen:
                self.cannot_follow(origin)
            else:
                self._add_run(run)

    def _keep_effects(self, machine: Machine) -> None:
        """A later task may find the files of an earlier one. Their order is not followed."""
        self._machine.files.written = machine.files.written
        runs = [run for run in machine.runs if "clean" not in (one.text for one in run.arguments)]
        self._machine.inherited_runs = [*self._machine.inherited_runs, *runs][-_MOST_EARLIER_RUNS:]

    def run_pipeline(self, pipeline: Value, call: PythonCall) -> None:
        self.runtime.call(self.runtime.attribute(pipeline, "run", call.expr), call)

    def follow_elsewhere(self, expr: Expr, body: Callable[[], object]) -> None:
        """A function that runs in another Python, whose variables and packages are not known."""
        if not self._is_first_pass:
            return
        uses, children = self._tool_uses, self.program.processes.children
        runs, started = len(self.runs), len(children)
        words = []
        if self.uses_tool(body) or len(self.runs) > runs:
            words.append("dbt")
        words += [word.text for child in children[started:] for word in child.words]
        if self.may_start_tool(Text.plain(" ".join([*words, "-"]))):
            self.cannot_follow(expr.function.origin())
        self._tool_uses = uses
        del self.runs[runs:], children[started:]

    def _find_in_dbt(self, dotted: str) -> Value | None:
        """dbt's own runner, which a task may call in place of the program."""

        def invoke(runner: Made, call: PythonCall) -> Value:
            def start(task: Arguments) -> None:
                if call.keywords.keys() - {"args"}:
                    task.doubt("its keywords may change the command", Unknown.COMMAND)
                task.run_words([Text.plain("dbt"), *task.words(call.argument(0, "args"))])

            self.start(call.expr, start)
            return UNKNOWN

        if dotted.endswith(".dbtRunner"):
            return constructor("", "", {"invoke": invoke})
        return None

    def run_origin(self, origin: Origin) -> Origin:
        """Where the run of a command is reported."""
        return origin

    def may_start_tool(self, command: Text) -> bool:
        """Whether a command that gave no run names a tool, or is computed in a file that does."""
        text = without_harmless_commands(command.value)
        programs = "|".join(self.platforms.tool_names)
        if text.lstrip().startswith(HOLE) and command.origin.source:
            return bool(re.search(programs, command.origin.source.text, re.IGNORECASE))
        return bool(re.search(rf"(?:^|[\s;&|'\"]|bin/)(?:{programs}) +[\w{HOLE}-]", text))

    def cannot_follow(self, origin: Origin) -> None:
        if self._is_first_pass and not is_development_name(origin.path):
            self.repository.cannot_follow(origin, Obstacle.UNKNOWN_TASK)

    def uses_tool(self, action: Callable[[], object]) -> bool:
        """Follows some code, and tells whether it uses the library of a tool."""
        before = self._tool_uses
        action()
        self.runtime.run_deferred()
        return self._tool_uses > before

    def _note_tool_use(self) -> None:
        self.runtime.events += 1
        self._tool_uses += 1

    def _load(self, entry: Callable[[Self], None]) -> None:
        self.runtime.libraries["dbt"] = self._find_in_dbt
        self.add_libraries()
        entry(self)
        self.runtime.run_deferred()

    def _note_modules(self) -> None:
        """Notes what the loaded code may prepare for its tasks, and what of it does not parse."""
        texts = list(self._machine.command_lines)
        for module in self.program.modules:
            texts.append(module.source.text)
            if may_configure(module):
                origin = self.platforms.origin_of(module.path)
                why = "this code may write settings"
                self._machine.doubt(origin, why, Unknown.VARIABLES, Unknown.FILES)
        is_prepared = "DAGSTER_IS_DEV_CLI" in self._process.variables
        if is_prepared or any(re.search(_INSTALLS_PACKAGES, text) for text in texts):
            self._machine.command_lines.append("dbt deps")
        for path, loaded in self.runtime.importer.modules.items():
            if loaded is None:
                self._note_unreadable(path)

    def _note_unreadable(self, path: str) -> None:
        """A tool whose library the file uses reports it itself."""
        document = self.repository.snapshot.document(path, PYTHON)
        named = {name for name in self.platforms.tool_names if name in document.source.text}
        for fault in document.faults:
            if (
                isinstance(fault, Unreadable)
                and named
                and named.isdisjoint(self.platforms.libraries)
            ):
                is_error = self.worker.is_blamed and is_syntax_error(fault)
                computed = Computed(path, fault.origin, is_error, UnreadableFile(fault))
                self.repository.unreadable[path, -1] = computed

    def _start_tasks(self, entry: Callable[[Self], None]) -> None:
        required = self.program.environ.required
        at_import = dict(required)
        in_python: dict[Origin, Run] = {}
        for task in self.chosen_tasks():
            self._task, self.needs, self.facts = task, {}, []
            required.clear()
            required.update(at_import)
            if self.uses_tool(partial(self._call, task)):
                in_python.setdefault(task.origin, self._run_of_python(task))
        groups = [[origin] for origin in in_python]
        if len(groups) > _MOST_PYTHON_RUNS:
            groups = [list(in_python)]
        for origins in groups:
            replay = partial(self._replay, self.platforms, self.worker, entry, set(origins))
            self.runs.append(in_python[origins[0]]._replace(task=replay))
        self.runs = list({_identity(run): run for run in self.runs}.values())

    def _call(self, task: Task) -> None:
        """Each task has a process of its own, so what it stores there is undone."""
        runtime = self.runtime
        before = dict(runtime.process)
        runtime.context = task.context._replace(handed_on=False, guessed=False, caught=frozenset())
        runtime.allow_more_steps()
        children = self.program.processes.children
        children.clear()
        task.body()
        runtime.run_deferred()
        for child in children:
            runtime.context = child.context
            self.start(child.expr, partial(_run_child, child))
        for callback in self.program.on_process_end:
            callback()
        runtime.process.clear()
        runtime.process.update(before)
        runtime.process.version += 1

    @classmethod
    def _replay(
        cls,
        platforms: Platforms,
        worker: Worker,
        entry: Callable[[Self], None],
        origins: set[Origin],
        program: Program,
    ) -> None:
        code = cls(platforms, worker, program)
        code._load(entry)
        places = {(origin.path, origin.start) for origin in origins}
        for task in code.tasks:
            if (task.origin.path, task.origin.start) in places:
                code._call(task)

    def _new_process(self, origin: Origin) -> Process:
        process = fork(self._process)
        process.caller = origin = self.run_origin(origin)
        if origin.path.endswith(".py"):
            self.repository.files.setdefault(origin.path, ConfigFile(origin.path, PYTHON))
        process.facts = [*process.facts, *self.facts]
        job = process.job._replace(name=origin.path)
        task = self._task
        if task:
            process.variables |= task.variables
            is_development = is_development_name(task.group) or is_development_name(origin.path)
            job = job._replace(
                name=f"{origin.path}:{task.name}".rstrip(":"),
                production=job.production and not is_development,
                scheduled=job.scheduled or task.scheduled,
            )
        process.job = job
        if any(one.inputs and one.encloses for one in self.runtime.context.conditions):
            process.doubt(origin, "a variable decides whether this is reached", Unknown.COMMAND)
        return process

    def _add_run(self, run: Run) -> None:
        needs = {name: one.origin for name, one in self.program.environ.required.items()}
        needs |= self.needs
        worker = self.worker.process
        if run.complete:  # It may have variables of its own, and these are read on the worker.
            needs = {name: needs[name] for name in needs if worker.get(name) is None}
        self.runs.append(run._replace(needs=needs))

    def _run_of_python(self, task: Task) -> Run:
        self.runtime.context = task.context.under(())
        run = _python_run(self._new_process(task.origin), task.origin, task.script)
        if not self.worker.knows_folder:
            run = run._replace(directory=None)
        return run._replace(needs=self.needs, import_folders=self.runtime.importer.folders)


def _which(call: PythonCall) -> Value:
    """Wherever a program lies, its name says what it is."""
    return call.argument(0, "cmd")


def _run_child(child: ChildProcess, task: Arguments) -> None:
    task.change_folder(child.folder)
    if not child.inherits:
        task.replace_variables(new_dict({}))
    task.add_variables(new_dict(child.variables, is_open=child.has_unseen_variables))
    if child.is_script:
        task.run_script(task.text(child.words[0]))
    else:
        task.run_words(task.words(new_list(child.words)))


def missing_run(worker: Worker, origin: Origin, name: str) -> Run:
    """The run of a worker that is told to load code which the repository does not have."""
    process = fork(worker.process)
    process.caller = origin
    record_run(process, CommandLine([], origin), PYTHON_PROGRAM, (), missing_script=name)
    return process.machine.runs[-1]._replace(name=f"{origin.path}:{name}")


def _python_run(process: Process, origin: Origin, script: str | None) -> Run:
    record_run(process, CommandLine([], origin), PYTHON_PROGRAM, (), script=script)
    return process.machine.runs[-1]


def _identity(run: Run) -> object:
    values = [node.value for node in (*run.arguments, *run.variables.values())]
    return run.origin, run.script, run.directory, run.production, *run.variables, *values


class _ToolObject(PythonObject):
    """Anything from the library of a tool. The first pass only notes that it is used."""

    is_never_none = False

    def __init__(self, note_use: Callable[[], None]) -> None:
        self._note_use = note_use

    def attribute(self, name: str, expr: Expr) -> Value:
        return Value(self)

    def call(self, call: PythonCall) -> Value:
        self._note_use()
        return Value(self)

    def escape(self, expr: Expr | None) -> None:
        self._note_use()


def report_unread(platforms: Platforms, paths: Iterable[str], starts: str) -> None:
    """Records the files that were not followed, if they name a tool and match `starts`."""
    repository = platforms.repository
    tools = "|".join(platforms.tool_names)
    for path in paths:
        text = repository.snapshot.peek(path) or ""
        match = re.search(starts, text)
        if (path, -1) in repository.unreadable:
            continue
        if match and re.search(tools, text, re.IGNORECASE) and not is_development_name(path):
            origin = platforms.origin_of(path, *match.span())
            repository.cannot_follow(origin, Obstacle.UNKNOWN_TASK)
