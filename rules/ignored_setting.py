"""A setting must be where the tool reads it.

A tool says nothing about a table or a file that it never opens, so production
runs without it. This is an error in production. It is a warning for a variable,
for a value that a stronger layer outranks, and where the setting may be meant
for something else.

```diff dlt .dlt/config.toml
-[destinations.postgres]
+[destination.postgres]
 create_indexes = false
```
"""

from prodgate.model import Level, Rule, page_of

# Its checks are in each tool's folder.
IGNORED_SETTING = Rule("PG105", "ignored-setting", Level.ERROR, page_of(__doc__))
