"""Spellings must suit the version of the tool in use.

Tools rename keys and change their syntax between releases. This is an error
where the pinned version refuses the spelling, and otherwise a warning.

```diff etlantic profiles/production.json
 {
   "name": "production",
   "security_mode": "production",
   "validation_policy": "strict",
   "plugin_allowlist": {"etlantic": ">=0.50,<0.60"},
-  "bindings": {"orders": "json://data/orders.json"}
+  "assets": {"orders": "json://data/orders.json"}
 }
```
"""

from prodgate.model import Level, Rule, page_of

# Its checks are in each tool's folder.
LEGACY_KEY = Rule("PMCFG111", "legacy-key", Level.ERROR, page_of(__doc__))
