"""A suppression must give a reason, and match a finding.

One without a reason suppresses nothing. A stale one would hide the next real
finding on its line.

```diff dlt .dlt/config.toml
 [runtime]
-log_level = "INFO"  # prodgate: ignore[inline-secret] rotated in May
+log_level = "INFO"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Project, did_you_mean, project_rule


@project_rule("unused-suppression", Level.WARNING, id="PG902", last=True)
def check(project: Project) -> Iterator[Problem]:
    for name, origin, reason, known_rules, used in project.suppressions:
        if name not in known_rules and name.upper() not in known_rules:
            help = did_you_mean(name, known_rules) or "write `# prodgate: ignore[RULE] the reason`"
            yield Problem("this suppression names no rule, so it suppresses nothing", origin, help)
        elif not reason:
            help = f"write the reason after `ignore[{name}]`"
            yield Problem(
                "this suppression gives no reason, so it suppresses nothing", origin, help
            )
        elif not used:
            yield Problem(f"this suppression of `{name}` matches no finding", origin, "delete it")
