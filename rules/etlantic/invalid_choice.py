"""Engines, policies and providers that nothing provides. They are `invalid-value` findings."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, SetValue, closest, quoted
from prodgate.tools.etlantic.facts import AssetBinding, LoadedProfile, catalog

from .._common import must_be
from ._help import loaded_check

_PROVIDED = "that ETLantic or an allowlisted plugin provides"


@loaded_check("invalid-value")
def unknown_engine(loaded: LoadedProfile) -> Iterator[Problem]:
    for key, engines in catalog.ENGINES.items():
        node = loaded.values.at(key)
        if not node.text or node.text in engines or loaded.registered.may_have(key, node.text):
            continue
        match = closest(node.text, engines)
        # Another maker's plugin may provide any name, so then only a near miss is wrong.
        if match or not loaded.allowlist.has_third_party:
            help = f"use {quoted(engines, 'or')}, or allowlist the plugin that has it"
            yield _with_suggestion(must_be(node.origin, f"a choice {_PROVIDED}", help), match)


@loaded_check("invalid-value")
def unknown_validation_policy(loaded: LoadedProfile) -> Iterator[Problem]:
    node = loaded.values.at("validation_policy")
    if not node.text or node.text in catalog.POLICIES:
        return
    if not loaded.registered.may_have("policy", node.text):
        expected = f"{quoted(catalog.POLICIES, 'or')}, or a policy that the project registers"
        help = "use `strict`, or call `register_validation_policy`"
        match = closest(node.text, catalog.POLICIES)
        yield _with_suggestion(must_be(node.origin, expected, help), match)


@loaded_check("invalid-value")
def unknown_secret_provider(loaded: LoadedProfile) -> Iterator[Problem]:
    # With no pipeline in sight, the code that registers providers is elsewhere too.
    if not loaded.uses:
        return
    for reference in loaded.secrets.values():
        node = reference.at("provider")
        if not node.text or node.text in catalog.ENV_PROVIDERS:
            continue
        if not loaded.registered.may_have("secret provider", node.text):
            help = "use `env`, or call `register_secret_provider` before the run"
            problem = must_be(node.origin, "a secret provider that is registered", help)
            yield _with_suggestion(problem, closest(node.text, catalog.ENV_PROVIDERS))


@loaded_check("invalid-value")
def unknown_asset_provider(loaded: LoadedProfile) -> Iterator[Problem]:
    # A SQL or Spark engine goes by the location alone, whatever the provider is called.
    has_engine = any(loaded.values.at(key).value for key in ("sql_engine", "spark_engine"))
    allows_any_name = has_engine or loaded.allowlist.has_third_party
    for binding in loaded.bindings.values():
        name = binding.provider.text
        if not name or name in catalog.PROVIDERS:
            continue
        if loaded.registered.may_have("provider", name):
            continue
        address = _with_separator(name)
        match = closest(name, catalog.PROVIDERS)
        if address:
            yield _missing_separator(binding, address)
        elif match or not allows_any_name:
            yield _unknown_provider(binding, match)


def _with_separator(name: str) -> str | None:
    """`json://out.json` for `json:/out.json`, `json:out.json` or `json//out.json`."""
    for provider in catalog.PROVIDERS:
        if name.lower().startswith((f"{provider}:", f"{provider}//")):
            return f"{provider}://{name[len(provider) :].lstrip(':/')}"
    return None


def _missing_separator(binding: AssetBinding, address: str) -> Problem:
    help = "write two slashes after the colon for a relative path, and three for an absolute one"
    problem = must_be(binding.provider.origin, "an address of the form `provider://location`", help)
    return problem._replace(fix=Fix("write `://`", [SetValue(problem.at, address)]))


def _unknown_provider(binding: AssetBinding, match: str | None) -> Problem:
    help = f"use {quoted(catalog.PROVIDERS, 'or')}, or allowlist the plugin that has it"
    problem = must_be(binding.provider.origin, f"bound to a provider {_PROVIDED}", help)
    problem = _with_suggestion(problem, match)
    if match and binding.location.text and binding.location.origin == binding.provider.origin:
        address = f"{match}://{binding.location.text}"
        return problem._replace(fix=Fix(f"write `{match}`", [SetValue(problem.at, address)]))
    return problem


def _with_suggestion(problem: Problem, match: str | None) -> Problem:
    """A problem that offers the right spelling of its value, if one is near."""
    if match is None:
        return problem
    fix = Fix(f"write `{match}`", [SetValue(problem.at, match)])
    return problem._replace(help=f"did you mean `{match}`?", fix=fix)
