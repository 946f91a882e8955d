"""Each allowlist entry needs a PEP 440 pin.

`*`, `latest` and `^1.0` are not pins, and a plugin with one is refused. A
missing pin trusts any version: in production that is an error from ETLantic
0.36, and a warning before.

```diff etlantic profiles/production.json
 {
   "name": "production",
   "security_mode": "production",
   "validation_policy": "strict",
-  "plugin_allowlist": {"etlantic": "^0.59"}
+  "plugin_allowlist": {"etlantic": ">=0.50,<0.60"}
 }
```
"""

from collections.abc import Iterator

from prodgate import pins
from prodgate.model import Allowlist, Level, Problem, Profile, rule

from ._common import version_suffix


@rule("invalid-pin", Level.ERROR, id="PMPLUG403", security=True)
def check(profile: Profile) -> Iterator[Problem]:
    for allowlist in profile.facts(Allowlist):
        working = {key: plugin.working_pin for plugin in allowlist.plugins for key in plugin.keys}
        for name, pin in allowlist.pins.items():
            example = (
                f', such as `"{working[name]}"`'
                if working.get(name)
                else ', in the form `">=1.2,<2"`'
            )
            help = f"write a range that admits the installed version{example}"
            release = allowlist.pin_required
            if pin.text.strip() and not pins.is_valid(pin.text):
                yield Problem(
                    f"the pin of `{name}` is not PEP 440, so the plugin is refused",
                    pin.origin,
                    help,
                )
            elif (
                pin.value in (None, "")
                and profile.production
                and name not in allowlist.needs_no_pin
            ):
                effect = (
                    f"production refuses it{version_suffix(release)}"
                    if release
                    else "any version of it is trusted"
                )
                yield Problem(
                    f"`{name}` has no pin, so {effect}",
                    pin.origin,
                    help,
                    not release,
                    release=release,
                )
