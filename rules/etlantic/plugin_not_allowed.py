"""Every plugin that is selected or installed must be allowlisted.

ETLantic refuses a plugin that is unlisted, or whose version is outside its pin.
From 0.20 that includes plugins that are only installed. From 0.50 the local
engine needs the entry `etlantic`, and compilers report version 0.50.0 whatever
is installed, so an exact pin fails: use a range. Outside production this is a
warning.

```diff etlantic profiles/production.json
 {
   "name": "production",
   "security_mode": "production",
   "validation_policy": "strict",
-  "plugin_allowlist": {"etlantic": "==0.59.0"}
+  "plugin_allowlist": {"etlantic": ">=0.50,<0.60"}
 }
```
"""

import json
from collections.abc import Iterator

from prodgate import pins
from prodgate.model import Allowlist, Level, Plugin, Problem, Profile, rule

from .._common import version_suffix


@rule("plugin-not-allowed", Level.ERROR, id="PMPLUG402", security=True)
def plugin_not_allowed_rule(profile: Profile) -> Iterator[Problem]:
    for allowlist in profile.facts(Allowlist):
        for plugin in allowlist.plugins if allowlist.pins else ():
            if problem := _denial(plugin, allowlist):
                yield problem._replace(minor=not profile.production, subject=plugin.name)


def _denial(plugin: Plugin, allowlist: Allowlist) -> Problem | None:
    entry = f'`"{plugin.name}": {json.dumps(plugin.working_pin)}`'
    listed = [allowlist.pins[key] for key in plugin.keys if key in allowlist.pins]
    if not listed:
        message = f"plugin `{plugin.name}` is not allowlisted, but {plugin.reason}{version_suffix(plugin.release)}"
        return Problem(message, allowlist.origin, f"add {entry}", release=plugin.release)
    for version, release in plugin.reports.items():
        if all(_refuses(pin.text, version) for pin in listed):
            message = f"plugin `{plugin.name}` reports version {version}{version_suffix(release)}, which its pin refuses"
            return Problem(
                message, listed[0].origin, f"write {entry}", release=release or plugin.release
            )
    return None


def _refuses(pin: str, version: str) -> bool:
    """A missing or malformed pin is another rule's business."""
    return bool(pin) and pins.is_valid(pin) and not pins.admits(pin, version)
