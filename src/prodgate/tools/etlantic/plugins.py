"""Which plugins a profile selects or has installed, and what its allowlist must say to admit them."""

import json
from collections.abc import Iterator, Mapping

from prodgate.files import Packages, normalised
from prodgate.model import Allowlist, Mismatch, Node, Plugin, Release, closest, quoted
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.releases import Version

# The package (after `etlantic-`) behind each choice; None where it is built in.
ENGINES: dict[str, dict[str, str | None]] = {
    "dataframe_engine": {"local": None, "polars": "polars", "pandas": "pandas", "datafusion": "datafusion"},
    "sql_engine": {"sql": "sql", "duckdb": "duckdb"},
    "spark_engine": {"pyspark": "pyspark", "spark": "pyspark"},
    "orchestrator": {"local": None, "airflow": "airflow", "prefect": "prefect"},
}
PROVIDERS: dict[str, str | None] = {
    **dict.fromkeys(["json", "csv", "memory", "local", "python", "null", "callable", "local-files"]),
    **{name: name for name in ("s3", "kafka", "snowflake", "iceberg", "foundry")},
    "postgresql": "sql",
}
_EXTRAS = {"dataframes": ("polars", "pandas"), "spark": ("pyspark",), "postgresql": ("sql",)}
_PACKAGES = {f"etlantic-{name}" for table in (*ENGINES.values(), PROVIDERS) for name in table.values() if name}
_BUILT_IN = ("local", "null", "env", "env-secrets")
_OWN_ENTRIES = _PACKAGES | {*_BUILT_IN, "etlantic", "etlantic-local", "etlantic-keyring", "prefect"}
_COMPILER_VERSION = "0.50.0"


def pin_text(node: Node) -> str:
    return "" if node.value is None or node.unseen else str(node.value)


def own_pins(profile: Node) -> list[str]:
    entries = profile.at("plugin_allowlist").table.items()
    return [pin for name, node in entries if name.lower().startswith("etlantic") and (pin := pin_text(node))]


def unknown_choice(node: Node, name: str, choices: Mapping[str, object], what: str, profile: Node) -> Mismatch | None:
    """A name that nothing provides. Another maker's plugin may provide any name but a near miss of ours."""
    if name in choices:
        return None
    entries = profile.at("plugin_allowlist")
    match = closest(name, choices.keys())
    foreign = entries.unseen or any(normalised(key) not in _OWN_ENTRIES | choices.keys() for key in entries.table)
    if foreign and not match:
        return None
    fix = f"did you mean `{match}`?" if match else f"use {quoted(choices, 'or')}, or allowlist the plugin that has it"
    return Mismatch(node.origin, f"{what} that ETLantic or an allowlisted plugin provides", fix)


def engine_faults(profile: Node) -> Iterator[Mismatch]:
    for key, choices in ENGINES.items():
        node = profile.at(key)
        if node.text and (fault := unknown_choice(node, node.text, choices, "a choice", profile)):
            yield fault


def allowlist(profile: Node, providers: Mapping[str, str], installed: Packages, version: Version) -> Allowlist:
    """`providers` gives, for each provider in use, an asset that uses it."""
    entries = profile.at("plugin_allowlist")
    exact_names = version.pinned and not version.has(releases.NAMES_NORMALISED)
    pins = {name if exact_names else normalised(name): node for name, node in entries.table.items()}
    plugins = {
        plugin.name: plugin
        for plugin in [*_installed(installed, version), *_selected(profile, providers, installed, version)]
    }
    plugins = {plugin.name: plugin for plugin in _built_in(profile, version)} | plugins
    suggested = {name: plugin.working_pin for name, plugin in plugins.items()} or {"etlantic": _range(version)}
    pin_required = version.has(releases.PINS_REQUIRED)
    return Allowlist(entries.origin, pins, tuple(plugins.values()), json.dumps(suggested), pin_required, _BUILT_IN)


def _range(version: Version, with_compiler: bool = False) -> str:
    return f">=0.{50 if with_compiler else version.minor},<0.{version.minor + 1}"


def _built_in(profile: Node, version: Version) -> Iterator[Plugin]:
    if not any(profile.at(key).value == "local" for key in ENGINES):
        return
    reason = "the `local` engine or orchestrator needs it"
    if release := version.has(releases.LOCAL_PLUGIN_NEEDS_ENTRY):
        reported = "0.6.1" if version.minor < 20 else "0.20.0" if version.minor < 23 else f"0.{version.minor}.0"
        yield Plugin("local", ("local",), reason, {reported: release}, None, release)
    if release := version.has(releases.CORE_NEEDS_ENTRY):
        keys, pin = ("etlantic", "etlantic-local"), _range(version, with_compiler=True)
        yield Plugin("etlantic", keys, reason, {_COMPILER_VERSION: release}, pin, release)


def _installed(installed: Packages, version: Version) -> Iterator[Plugin]:
    if release := version.has(releases.INSTALLED_PLUGINS_NEED_ENTRIES):
        from_extras = {f"etlantic-{name}" for extra in installed.extras for name in _EXTRAS.get(extra, (extra,))}
        for name in sorted(_PACKAGES & (installed.versions.keys() | from_extras)):
            yield _plugin(name, "it is installed", installed, version)._replace(release=release)


def _selected(profile: Node, providers: Mapping[str, str], installed: Packages, version: Version) -> Iterator[Plugin]:
    for provider, asset in providers.items():
        if package := PROVIDERS.get(provider):
            yield _plugin(f"etlantic-{package}", f"asset `{asset}` uses it", installed, version)
    for key, choices in ENGINES.items():
        if package := choices.get(profile.at(key).text):
            compiler = version.has(releases.COMPILERS_REPORT_0_50) if key.endswith("_engine") else None
            yield _plugin(f"etlantic-{package}", f"`{key}` selects it", installed, version, compiler)


def _plugin(name: str, reason: str, installed: Packages, version: Version, compiler: Release | None = None) -> Plugin:
    exact = installed.versions.get(name)
    reports: dict[str, Release | None] = {exact: None} if exact else {}
    if compiler:
        reports.setdefault(_COMPILER_VERSION, compiler)
    keys = (name, "prefect") if name == "etlantic-prefect" and version.minor < 20 else (name,)
    pin = f"=={exact}" if exact and not compiler else _range(version, with_compiler=bool(compiler))
    return Plugin(name, keys, reason, reports, pin)
