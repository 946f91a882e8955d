"""What a profile's secret references need at run time."""

from collections.abc import Iterator

from prodgate.model import Fact, Mismatch, Need, Node, Setting
from prodgate.tools.etlantic.registrations import Registrations
from prodgate.workspace import Environment

_ENV_PROVIDERS = ("env", "env-secrets")
_WHOLE_VARIABLE_KEYS = ("value", "default", "")


def secret_facts(
    asset: str, reference: Node, registered: Registrations | None, environment: Environment
) -> Iterator[Fact]:
    """`registered` is None where the code that runs the pipelines is out of sight."""
    provider = reference.at("provider")
    if provider.value in _ENV_PROVIDERS:
        yield from _from_variable(asset, reference, environment)
    elif provider.text and registered and not registered.may_have("secret provider", provider.text):
        fix = "use `env`, or call `register_secret_provider` before the run"
        yield Mismatch(provider.origin, "a secret provider that is registered", fix)


def _from_variable(asset: str, reference: Node, environment: Environment) -> Iterator[Fact]:
    name, key, version = (reference.at(part) for part in ("name", "key", "version"))
    if version.text not in ("", "current"):
        yield Mismatch(
            version.origin, "`current`", "the `env` provider has no versions: delete this key"
        )
    if name.text and not key.unseen:
        variable = (
            name.text if key.text in _WHOLE_VARIABLE_KEYS else f"{name.text}_{key.text}"
        ).upper()
        what, fix = f"the secret of asset `{asset}`", f"set `{variable}` where the pipeline runs"
        yield Need(
            what,
            reference.origin._replace(variable=variable),
            (variable,),
            environment.state(variable),
            fix,
        )
        if value := environment.get(variable, reference.origin):
            yield Setting(("secrets", asset, variable), value, secret=True, required=True)
