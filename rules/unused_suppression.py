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

from prodgate.model import (
    DeleteKey,
    Facts,
    Fix,
    Level,
    Problem,
    ReplaceText,
    Rule,
    Suppression,
    did_you_mean,
    page_of,
    repository_check,
)

UNUSED_SUPPRESSION = Rule("PG902", "unused-suppression", Level.WARNING, page_of(__doc__))


@repository_check("unused-suppression")
def idle_suppressions(facts: Facts) -> Iterator[Problem]:
    for suppression in facts(Suppression):
        name, known = suppression.name, suppression.known_rules
        if suppression.rule_id is None:
            yield Problem(
                "this suppression names no known rule, so it suppresses nothing",
                at=suppression.origin,
                help=did_you_mean(name, known) or "write `# prodgate: ignore[RULE] the reason`",
            )
        elif not suppression.reason:
            yield Problem(
                "this suppression gives no reason, so it suppresses nothing",
                at=suppression.origin,
                help=f"write the reason after `ignore[{name}]`",
            )
        else:
            message = f"this suppression of `{name}` matches no finding"
            if suppression.is_last_setting:
                help = "replace it with `ignore = []` under `[tool.prodgate]`. Without that table, "
                yield Problem(message, suppression.origin, f"{help}other settings would apply")
            else:
                yield Problem(message, suppression.origin, "delete it", fix=_deletion(suppression))


def _deletion(suppression: Suppression) -> Fix | None:
    title = "delete the suppression"
    if suppression.entry is not None:
        return Fix(title, [DeleteKey(suppression.entry)], safe=True)
    if suppression.comment is not None:
        return Fix(title, [ReplaceText(suppression.comment, "")], safe=True)
    return None
