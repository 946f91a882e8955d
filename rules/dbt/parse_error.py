"""YAML and Jinja that dbt cannot read."""

from collections.abc import Iterator

from prodgate.model import Fix, Origin, Problem, Profile, ReplaceText, check
from prodgate.tools.dbt.facts import UnquotedTemplate


@check("parse-error")
def unquoted_template(profile: Profile) -> Iterator[Problem]:
    for (origin,) in profile.facts(UnquotedTemplate):
        message = "this template has no quotes, so YAML stops before Jinja sees it"
        yield Problem(message, origin, 'put it in quotes: `"{{ ... }}"`', fix=_quote(origin))


def _quote(origin: Origin) -> Fix | None:
    text = origin.written
    # A fix never repeats a secret, so a template with a default is left to the user.
    if not text.startswith("{{") or not text.endswith("}}") or not set(text).isdisjoint(",\\\n"):
        return None
    for quote in ('"', "'"):
        if quote not in text:
            return Fix("put it in quotes", [ReplaceText(origin, quote + text + quote)], safe=True)
    return None
