"""Every variable and template name must be defined, and expanded where it is.

None of the three tools expands `${NAME}` in TOML, JSON or SAYN's settings: the
text itself becomes the host or the password. An unset `{env.NAME}` in dlt.yml
becomes empty, and an undefined name in a SAYN template stops the run.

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

from prodgate.model import Level, Problem, Profile, Role, Setting, rule
from prodgate.secrets import unexpanded_reference

from ._common import name_of, problem_at, undefined, unmet


@rule("unresolved-variable", Level.ERROR, id="PG203", precedence=1)
def check(profile: Profile) -> Iterator[Problem]:
    for use, help in undefined(profile, only="variable"):
        yield Problem(
            f"`{use.name}` is not defined, so the template fails",
            use.origin,
            help,
            subject=use.name,
        )
    yield from unmet(profile, Role.VARIABLE, "{} is not set")
    for setting in profile.facts(Setting):
        if unexpanded_reference(setting.node.text):
            message = (
                f"{name_of(setting.node.origin)} refers to a variable, but nothing expands it there"
            )
            help = "write the value itself, or delete it and supply it by the tool's own variable or secret reference"
            yield problem_at(setting.node, message, help)
