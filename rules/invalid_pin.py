"""Each plugin or package that production loads needs a valid pin.

`*`, `latest` and `^1.0` are not PEP 440 pins, and an allowlist refuses a plugin
that has one. A missing pin trusts any version. That is an error where the tool
refuses it, and otherwise a warning.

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

from prodgate.model import Level, Rule, page_of

# Its checks are in each tool's folder.
INVALID_PIN = Rule("PMPLUG403", "invalid-pin", Level.ERROR, page_of(__doc__), security=True)
