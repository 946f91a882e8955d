"""Checks the configs of models whose values must name something."""

import re
from collections.abc import Iterator

from prodgate.model import Fault
from prodgate.tools.dbt.adapters import ADAPTERS
from prodgate.tools.dbt.facts import Flaw
from prodgate.tools.dbt.names.index import Names
from prodgate.tools.dbt.names.references import MOST_FILES, References


def config_faults(references: References) -> Iterator[Fault]:
    suspects = references.suspects
    for key, value in sorted(suspects.config_values):
        absence = _absent_value(suspects.names, references.adapter, key, value)
        if absence is None:
            continue
        for model, node in suspects.models_by(key).get(value, [])[:MOST_FILES]:
            origin = node.origin
            if origin.source is None:
                origin = model.place_of(rf"""{key}\s*=\s*["']({re.escape(value)})""")
            for fault in references.absent(absence, origin):
                if key == "group":
                    yield from references.when_parsed(model, fault)
                else:
                    fault = fault._replace(kind=Flaw.UNKNOWN_CONFIG_VALUE)
                    yield from references.when_run(model, fault)


def _absent_value(names: Names, adapter: str | None, key: str, value: str) -> Fault | None:
    if key == "group":
        return names.absence("group", value, names.groups, names.doubt)
    if (adapter is not None and adapter not in ADAPTERS) or value == "ephemeral":
        return None
    if key == "materialized":
        return names.absent_macro("materialization", value, "materialization_")
    strategies = {"default"}
    for name, known in ADAPTERS.items():
        if adapter in (name, None):
            strategies.update(known.strategies.split())
    macro = f"get_incremental_{value.replace('+', '_')}_sql"
    if macro in names.index.macros or "materialization_incremental" in names.index.materializations:
        return None
    return names.absence("incremental strategy", value, strategies, names.doubt)
