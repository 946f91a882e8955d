"""The settings of dlt's own sections: `runtime`, the three steps and the rest."""

from collections.abc import Mapping

from prodgate import schema_validation
from prodgate.model import Node, Origin
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.providers.lookup import Keys, Search
from prodgate.tools.dlt.resolve.resolver import Resolver

_STEPS = ("extract", "normalize", "load")
# These have no bare keys, and their many defaults are not shown.
_OTHERS = (
    *(("schema",), ("providers",), ("data_writer",)),
    *(("sources", "data_writer"), ("extract", "data_writer"), ("normalize", "data_writer")),
)


def resolve_sections(
    resolver: Resolver, pipelines: Keys, affects: Origin, in_workspace: bool
) -> None:
    runtime = [("workspace", "runtime"), ("runtime",)]
    _resolve(
        resolver, ("runtime",), Search(tuple(runtime if in_workspace else runtime[1:]), affects)
    )
    for prefix in _prefixes(resolver, pipelines):
        for step in _STEPS:
            _resolve(resolver, (step,), Search.narrowing((step,), affects, prefix))
        for path in _OTHERS:
            _resolve(resolver, path, Search((path,), affects, prefix), show_defaults=False)


def _prefixes(resolver: Resolver, pipelines: Keys) -> list[Keys]:
    """Pipelines that have no settings under their own name all get the same values."""
    prefixed = [
        (name,) for name in pipelines if len(pipelines) == 1 or resolver.lookup.has_prefix(name)
    ]
    return [*prefixed] if pipelines and len(prefixed) == len(pipelines) else [(), *prefixed]


def _resolve(resolver: Resolver, path: Keys, search: Search, show_defaults: bool = True) -> None:
    rules = fields.section(path[-1])
    table = resolver.table(rules, search, {})
    resolver.use_table(path, table, rules)
    defaults: Mapping[str, Node] = schema_validation.defaults(rules, path) if show_defaults else {}
    resolver.receive_more(path, {**defaults, **table}, search.affects)
