"""The Python packages that a project lists, and those that a run installs."""

from prodgate.workspace.dependencies.file_names import dependency_format
from prodgate.workspace.dependencies.missing import ToolPackage, import_needs, missing_packages
from prodgate.workspace.dependencies.requirement import Requirement, normalised
from prodgate.workspace.dependencies.versions import Packages, packages

__all__ = [
    "Packages",
    "Requirement",
    "ToolPackage",
    "dependency_format",
    "import_needs",
    "missing_packages",
    "normalised",
    "packages",
]
