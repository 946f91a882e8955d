"""Finds the function that the `type` of a source in dlt.yml names."""

import posixpath
from collections.abc import Sequence

from prodgate.analysis.python import Expr, Function, Import
from prodgate.tools.dlt.code.injectables import built_in_function
from prodgate.tools.dlt.code.signatures import Signatures
from prodgate.tools.dlt.code.usage import Parameter
from prodgate.tools.dlt.versions import NEWEST
from prodgate.workspace import ProjectFiles


def parameters_of_type(files: ProjectFiles, kind: str) -> Sequence[Parameter] | None:
    """None if the function is not found."""
    name = kind.rpartition(".")[2]
    built_in = NEWEST.built_in_sources().get(name)
    if built_in and (name == kind or kind.startswith("dlt.")):
        return built_in_function(name, built_in).parameters
    for importer in _importers(files):
        for dotted in (kind, f"sources.{kind}", f"sources.{kind}.{kind}", f"sources.{kind}.source"):
            function = files.code.imported(Import(dotted, 0, importer))
            if isinstance(function, Expr) and isinstance(function.node, Function):
                return Signatures(files.code).of_function(function)
    return None


def type_may_exist(files: ProjectFiles, kind: str) -> bool:
    """A module that is out of sight may be installed. One in the project must have the function."""
    module_name, _, name = kind.rpartition(".")
    candidates = [f"sources.{name}"]
    if module_name:
        candidates = [module_name, f"sources.{module_name}"]
    modules = []
    for importer in _importers(files):
        for dotted in candidates:
            module = files.code.module(Import(dotted, 0, importer))
            if module:
                modules.append(module)
    if not module_name:
        return bool(modules)
    if not modules:
        return not (module_name.startswith("sources.") and files.files_in("sources"))
    return any(name in module.scope.bindings for module in modules)


def _importers(files: ProjectFiles) -> list[str]:
    """Paths to import from: beside dlt.yml, and beside the `sources` folder of a package."""
    folders = [path.rpartition("/sources/")[0] for path in files.scripts if "/sources/" in path]
    return [posixpath.join(one, "__init__.py") for one in dict.fromkeys([files.root, *folders])]
