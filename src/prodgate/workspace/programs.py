"""Sets up the Python interpreter with what a run gives a program."""

from collections.abc import Mapping

from prodgate.analysis.python import with_src
from prodgate.analysis.python.program import Program, Surroundings
from prodgate.documents import Format
from prodgate.model import Node
from prodgate.workspace.env_files import read_env_file
from prodgate.workspace.environment import Environment
from prodgate.workspace.project_files import ConfigFile, ProjectFiles
from prodgate.workspace.run_files import RunFiles


def new_program(files: ProjectFiles, run_files: RunFiles, environment: Environment) -> Program:
    """A program that has not started yet, with the variables, files and arguments of a run."""
    env_files = _RunEnvFiles(files, run_files, environment)
    surroundings = Surroundings(environment.for_code, environment.variables, env_files)
    run = run_files.run
    if run:
        installed = [project for one in run.installs for project in one.projects if project]
        folders = dict.fromkeys([*run.import_folders, *with_src(installed)])
        surroundings = surroundings._replace(import_folders=list(folders))
    # A script that the user names on our command line may get any arguments.
    if run and run.script and run.origin.path != run.script:
        surroundings = surroundings._replace(arguments=run.arguments)
    return Program(files.code, surroundings)


class _RunEnvFiles:
    """The env files that python-dotenv or pydantic can open in a run."""

    def __init__(self, files: ProjectFiles, run_files: RunFiles, environment: Environment) -> None:
        self._files = files
        self._run_files = run_files
        self._environment = environment

    def from_working_folder(self, path: str) -> str:
        run = self._run_files.run
        located = None
        if run:
            located = run.locate(path or ".")
        if located is None:
            located = self._files.path(path)
        if located == ".":
            return ""
        return located

    def exists(self, path: str) -> bool:
        return self._run_files.has(path)

    def variables(self, path: str, *, override: bool) -> Mapping[str, Node] | None:
        outer = self._environment
        document = self._run_files.read(ConfigFile(path, Format.DOTENV, confidential=True))
        if document is None:
            return None
        return read_env_file(document, outer.variables, complete=outer.complete, override=override)
