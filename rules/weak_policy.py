"""Production must not tolerate failure, or call any address.

With such a setting a run ends normally although data was lost, retries for
ever, or may reach any host. A validation policy that is not strict is a
warning, and so is an outbound policy that is only wider than usual.

```diff dlt .dlt/config.toml
 [load]
-raise_on_failed_jobs = false
+raise_on_failed_jobs = true
```
"""

from prodgate.model import Level, Rule, page_of

# Its checks are in each tool's folder.
WEAK_POLICY = Rule("PG402", "weak-policy", Level.ERROR, page_of(__doc__), production_only=True)
