"""What a run can see: the repository's files as git lists them, its dependencies, and variables."""

from prodgate.files.dependencies import Packages, dependency_format, normalised, packages
from prodgate.files.env_files import variables_in
from prodgate.files.environment import Environment
from prodgate.files.names import glob_pattern, globbed, is_dotenv, is_template, is_test, is_yaml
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
