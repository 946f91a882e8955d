"""The variables that a profile's secret references read at run time."""

from collections.abc import Iterator

from prodgate.model import Fact, Need, Node, Setting, State
from prodgate.tools.etlantic.catalog import ENV_PROVIDERS
from prodgate.tools.etlantic.facts import AssetSecret, LoadedProfile
from prodgate.workspace import Environment

_WHOLE_VARIABLE_KEYS = ("value", "default", "")


def secret_variables(loaded: LoadedProfile, environment: Environment) -> Iterator[Fact]:
    """The variable that each asset's secret needs, and its value if that is in sight."""
    references = loaded.values.at("secrets").table.values()
    read_by_profile = set(filter(None, map(_variable_of, references)))
    for asset, reference in loaded.secrets.items():
        variable = _variable_of(reference)
        if variable is None:
            continue
        state = environment.state(variable)
        near_miss = None
        if state is State.MISSING:
            near_miss = environment.near_miss(variable, read_by_profile)
        origin = reference.origin._replace(variable=variable)
        yield Need(variable, origin, (variable,), state, detail=AssetSecret(asset, near_miss))
        value = environment.get(variable, reference.origin)
        if value:
            yield Setting(("secrets", asset, variable), value, secret=True, required=True)


def _variable_of(reference: Node) -> str | None:
    name = reference.at("name").text
    key = reference.at("key")
    if reference.at("provider").value not in ENV_PROVIDERS or not name or key.unseen:
        return None
    if key.text in _WHOLE_VARIABLE_KEYS:
        return name.upper()
    return f"{name}_{key.text}".upper()
