"""Allowlist pins that are malformed or missing."""

from collections.abc import Iterator

from prodgate import pins
from prodgate.model import Fix, Node, Problem, Profile, SetValue, check
from prodgate.tools.etlantic.facts import LoadedProfile, catalog, releases

from .._common import version_suffix
from ._help import loaded_check


@loaded_check("invalid-pin")
def malformed_pin(loaded: LoadedProfile) -> Iterator[Problem]:
    for name, pin in loaded.allowlist.pins.items():
        if pin.text.strip() and not pins.is_valid(pin.text):
            message = f"the pin of `{name}` is not PEP 440, so the plugin is refused"
            yield _pin_problem(message, name, pin, loaded)


@check("invalid-pin")
def missing_pin(profile: Profile) -> Iterator[Problem]:
    if not profile.production:
        return
    for loaded in profile.facts(LoadedProfile):
        release = loaded.version.within(releases.PINS_REQUIRED)
        effect = "any version of it is trusted"
        if release:
            effect = f"production refuses it{version_suffix(release)}"
        for name, pin in loaded.allowlist.pins.items():
            if pin.value in (None, "") and name not in catalog.BUILT_IN_PLUGINS:
                message = f"`{name}` has no pin, so {effect}"
                problem = _pin_problem(message, name, pin, loaded)
                yield problem._replace(minor=problem.minor or not release, release=release)


def _pin_problem(message: str, name: str, pin: Node, loaded: LoadedProfile) -> Problem:
    help = "write a range that admits the installed version"
    for plugin in loaded.allowlist.required:
        if name in plugin.keys and plugin.working_pin:
            help = f'{help}, such as `"{plugin.working_pin}"`'
            fix = Fix(f"write `{plugin.working_pin}`", [SetValue(pin.origin, plugin.working_pin)])
            return Problem(message, pin.origin, help, fix=fix)
    # ETLantic looks at a pin only when it loads that plugin.
    is_absent = loaded.version.pinned and name in catalog.PLUGIN_PACKAGES
    return Problem(message, pin.origin, f'{help}, in the form `">=1.2,<2"`', minor=is_absent)
