"""What a run can see: the repository's files as git lists them, its dependencies, and variables."""

from prodgate.workspace.dependencies import Packages, dependency_format, normalised, packages
from prodgate.workspace.env_files import variables_in
from prodgate.workspace.environment import Environment
from prodgate.workspace.names import glob_pattern, globbed, is_dotenv, is_template, is_test, is_yaml
from prodgate.workspace.project_files import ConfigFile, ProjectFiles
from prodgate.workspace.run_files import RunFiles
from prodgate.workspace.snapshot import Snapshot, View
from prodgate.workspace.tree import ancestors

__all__ = [
    "ConfigFile",
    "Environment",
    "Packages",
    "ProjectFiles",
    "RunFiles",
    "Snapshot",
    "View",
    "ancestors",
    "dependency_format",
    "glob_pattern",
    "globbed",
    "is_dotenv",
    "is_template",
    "is_test",
    "is_yaml",
    "normalised",
    "packages",
    "variables_in",
]
