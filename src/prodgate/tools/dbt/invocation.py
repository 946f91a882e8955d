"""One start of dbt in a project: its command, its variables, its files and its version."""

from prodgate.model import Node, Run
from prodgate.tools.dbt.command import read_command
from prodgate.tools.dbt.facts import VarScope
from prodgate.tools.dbt.functions import Functions
from prodgate.tools.dbt.project import DbtProject
from prodgate.tools.dbt.variables import Variables, command_vars
from prodgate.tools.dbt.versions import DbtFeature, installed_version
from prodgate.workspace import Environment, RunFiles, View


class Invocation:
    """Without a run, dbt is taken to start in the project's root with no options."""

    def __init__(self, project: DbtProject, environment: Environment, run: Run | None) -> None:
        snapshot = project.files.snapshot
        self.project = project
        self.run = run
        self.live = snapshot.view is View.LIVE
        self.files = RunFiles(snapshot, run)
        if run is None:
            self.version = project.version
        else:
            self.version = installed_version(snapshot, project.root, run)
        self.command = None
        folder = project.root
        if run is not None:
            self.command = read_command(run)
            if run.directory is not None:
                folder = run.directory
        self.variables = Variables(environment, self.files, folder, self.version)
        self.command_vars = command_vars(self.command)

    @property
    def is_package(self) -> bool:
        """Whether the project only runs as a part of others."""
        return self.run is None and self.project.is_package

    @property
    def has_unknown_arguments(self) -> bool:
        return self.command is not None and self.command.unknown_argument is not None

    def option(self, name: str) -> Node | None:
        """An option of the command, such as `profiles-dir`, or else the variable for it."""
        if self.command and f"--{name}" in self.command.options:
            return self.command.options[f"--{name}"]
        affects = self.project.written.at("profile").origin
        return self.variables.option(name.upper().replace("-", "_"), affects)

    def profile_functions(self, *, uses_defaults: bool) -> Functions:
        """For profiles.yml and packages.yml."""
        return Functions(self.variables, self.command_vars, uses_defaults, allows_secrets=True)

    def project_functions(self, *, uses_defaults: bool) -> Functions:
        """For the settings of dbt_project.yml, which cannot see the file's own `vars`."""
        in_file = {}
        if self.version.has(DbtFeature.VARS_FILE):
            in_file = dict(self.project.vars_of_vars_file)
        visible = self.command_vars.over(in_file, VarScope.PROJECT_FILE)
        return Functions(self.variables, visible, uses_defaults)

    def code_functions(self, *, uses_defaults: bool) -> Functions:
        """For models, macros, hooks and property files."""
        visible = self.project_functions(uses_defaults=uses_defaults).vars
        visible = visible.over(self.project.own_vars, VarScope.CODE)
        return Functions(self.variables, visible, uses_defaults)
