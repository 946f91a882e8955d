"""Every value that the run needs must be provided.

Otherwise the production run is the first to find out. An empty secret counts as
missing: CI turns an undefined secret into empty text, and that hides any weaker
value. If production sets a variable that prodgate cannot see, list it under
`provides` in prodgate.toml.

```diff dlt .dlt/secrets.toml
 [destination.postgres.credentials]
 host = "db.example.com"
+database = "analytics"
 username = "loader"
 password = "correct horse battery"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, Role, Setting, rule

from ._common import name_of, problem_at, unmet


@rule("missing-value", Level.ERROR, id="PG201", precedence=5)
def check(profile: Profile) -> Iterator[Problem]:
    yield from unmet(profile, Role.VALUE, "nothing sets {}")
    for _, node, _, required in profile.facts(Setting):
        if required and isinstance(node.value, str) and not node.value.strip():
            cause = ": CI leaves an undefined secret empty" if node.origin.variable else ""
            yield problem_at(
                node,
                f"{name_of(node.origin)} is empty, or has an empty part",
                f"give it its value{cause}",
            )
