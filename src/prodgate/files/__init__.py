"""What a run can see: the repository's files as git lists them, its dependencies, and variables."""

from prodgate.files.dependencies import Packages, is_dependency_file, normalised, packages
from prodgate.files.env_files import variables_in
from prodgate.files.environment import Environment
from prodgate.files.names import glob_pattern, globbed, is_dotenv, is_template, is_test
from prodgate.files.repository import Repository, View
from prodgate.files.site import ConfigFile, Site
from prodgate.files.tree import ancestors

__all__ = [
    "ConfigFile",
    "Environment",
    "Packages",
    "Repository",
    "Site",
    "View",
    "ancestors",
    "glob_pattern",
    "globbed",
    "is_dependency_file",
    "is_dotenv",
    "is_template",
    "is_test",
    "normalised",
    "packages",
    "variables_in",
]
