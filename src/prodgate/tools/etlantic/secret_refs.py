"""The variables that a profile's secret references read at run time."""

from collections.abc import Iterator, Mapping

from prodgate.model import Fact, Need, Node, Setting, State, closest
from prodgate.tools.etlantic.catalog import ENV_PROVIDERS
from prodgate.tools.etlantic.facts import AssetSecret, LoadedProfile
from prodgate.workspace import Environment

_WHOLE_VARIABLE_KEYS = ("value", "default", "")
_NEAR_MISS_SIMILARITY = 0.88


def secret_variables(loaded: LoadedProfile, environment: Environment) -> Iterator[Fact]:
    """The variable that each asset's secret needs, and its value if that is in sight."""
    read_by_profile = set(map(_variable_of, loaded.values.at("secrets").table.values()))
    for asset, reference in loaded.secrets.items():
        variable = _variable_of(reference)
        if variable is None:
            continue
        state = environment.state(variable)
        near_miss = None
        if state is State.MISSING:
            near_miss = _near_miss(variable, environment.variables, read_by_profile)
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


def _near_miss(variable: str, variables: Mapping[str, Node], read: set[str | None]) -> Node | None:
    match = closest(variable, variables.keys(), cutoff=_NEAR_MISS_SIMILARITY)
    if match is None or match in read:
        return None
    return Node(match, variables[match].origin)
