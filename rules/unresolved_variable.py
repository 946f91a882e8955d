"""Every variable and template name must be defined, and expanded where it is.

No tool expands `${NAME}` in its TOML, JSON or YAML settings: the text itself
becomes the host or the password. In a template or a workflow expression, an
undefined name either stops the run or silently becomes empty text.

```diff dlt .dlt/secrets.toml
 [destination.postgres.credentials]
-host = "${WAREHOUSE_HOST}"
+host = "db.example.com"
 database = "analytics"
 username = "loader"
 password = "correct horse battery"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, Setting, rule
from prodgate.secrets import unexpanded_reference

from ._common import name_of, problem_at


@rule("unresolved-variable", Level.ERROR, id="PG203", precedence=1)
def unexpanded_references(profile: Profile) -> Iterator[Problem]:
    for setting in profile.facts(Setting):
        node = setting.node
        if unexpanded_reference(node.text):
            yield problem_at(
                node,
                f"{name_of(node.origin)} refers to a variable, but nothing expands it there",
                "write the value itself, or delete it and supply it by the tool's own variable "
                "or secret reference",
            )
