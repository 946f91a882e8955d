"""Finds the names that a project's code adds to those that ETLantic knows."""

from collections.abc import Mapping

from prodgate.analysis.python import Arguments, Evaluator
from prodgate.model import Origin
from prodgate.tools.etlantic.facts import RegisteredNames
from prodgate.tools.etlantic.scripts import ScriptIndex

# For each call: the kind of name that it registers, and the first parameter, which holds the name.
Registrars = Mapping[str, tuple[str, str]]

# Importing a pipeline's module is enough for these, so the command line sees them too.
GLOBAL_REGISTRARS: Registrars = {"ValidationPolicy": ("policy", "name")}
ALL_REGISTRARS: Registrars = {
    **GLOBAL_REGISTRARS,
    "BindingDescriptor": ("asset", "binding"),
    "register_secret_provider": ("secret provider", "name"),
    "register_reader": ("callable", "binding"),
    "register_writer": ("callable", "binding"),
    "register_storage": ("provider", "name"),
    "register_source_connector": ("provider", "name"),
    "register_sink_connector": ("provider", "name"),
    "register_storage_connector": ("provider", "name"),
    "register_dataframe_plugin": ("dataframe_engine", "engine"),
    "register_sql_plugin": ("sql_engine", "engine"),
    "register_spark_plugin": ("spark_engine", "engine"),
    "register_orchestrator_plugin": ("orchestrator", "engine"),
    "register_scheduler_plugin": ("orchestrator", "name"),
}


def registered_names(
    scripts: ScriptIndex, evaluate: Evaluator, registrars: Registrars
) -> RegisteredNames:
    names: dict[str, set[str]] = {}
    computed: dict[str, Origin] = {}
    for function, call in scripts.calls_to(registrars):
        kind, parameter = registrars[function]
        argument = Arguments(call, (parameter,)).get(parameter, call)
        name = evaluate(argument, parameter)
        if name.text:
            names.setdefault(kind, set()).add(name.text)
        else:
            computed.setdefault(kind, name.origin)
    return RegisteredNames(names, computed)


def may_seed_memory(scripts: ScriptIndex, evaluate: Evaluator, asset: str) -> bool:
    """Whether the code may put rows in memory for an asset, as `runtime.memory.seed` does."""
    for _, call in scripts.calls_to(["seed"]):
        arguments = Arguments(call, ("binding", "data"))
        # A random generator's `seed` takes only one argument.
        if "binding" in arguments and "data" in arguments:
            name = evaluate(arguments["binding"])
            if name.unseen or name.text == asset:
                return True
    return False
