"""The names that a project's code adds to those that ETLantic knows."""

from prodgate.analysis.python import Arguments, Evaluator
from prodgate.model import Origin
from prodgate.tools.etlantic.scripts import Scripts

# What each call registers, and its first parameter, which holds the name.
_REGISTRARS = {
    "BindingDescriptor": ("asset", "binding"),
    "ValidationPolicy": ("policy", "name"),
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


class Registrations:
    """Names by kind. `computed` holds, for a kind, the first place where code computes one of its names."""

    def __init__(self, scripts: Scripts, evaluate: Evaluator) -> None:
        self.names: dict[str, set[str]] = {kind: set() for kind, _ in _REGISTRARS.values()}
        self.computed: dict[str, Origin] = {}
        for function, call in scripts.calls_to(_REGISTRARS):
            kind, parameter = _REGISTRARS[function]
            name = evaluate(Arguments(call, (parameter,)).get(parameter, call), parameter)
            if name.text:
                self.names[kind].add(name.text)
            else:
                self.computed.setdefault(kind, name.origin)

    def may_have(self, kind: str, name: str) -> bool:
        return kind in self.computed or name in self.names[kind]
