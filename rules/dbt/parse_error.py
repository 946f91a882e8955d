"""YAML and Jinja that dbt cannot read."""

from collections.abc import Iterator

from prodgate.model import Fix, Origin, Problem, Profile, ReplaceText, check
from prodgate.tools.dbt.facts import Flaw, UnquotedTemplate

from ._faults import Words, worded
from ._fixes import written_text

_WORDS = {
    Flaw.INVALID_JINJA: Words(
        "this template is not valid Jinja",
        "close each `{{{{`, `{{%`, `{{#` and block, and check what lies between",
    ),
    Flaw.DEEP_JINJA: Words("this template is nested too deeply", "simplify it"),
    Flaw.UNKNOWN_TAG: Words(
        "dbt stops at a value that starts with a YAML tag",
        "put the value in quotes, or read a variable with `\"{{{{ env_var('NAME') }}}}\"`",
    ),
}


@check("parse-error")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)


@check("parse-error")
def unquoted_template(profile: Profile) -> Iterator[Problem]:
    for (origin,) in profile.facts(UnquotedTemplate):
        message = "this template has no quotes, so YAML stops before Jinja sees it"
        yield Problem(message, origin, 'put it in quotes: `"{{ ... }}"`', fix=_quote(origin))


def _quote(origin: Origin) -> Fix | None:
    text = written_text(origin)
    # A fix never repeats a secret, so a template with a default is left to the user.
    if not text.startswith("{{") or not text.endswith("}}") or not set(text).isdisjoint(",\\\n"):
        return None
    for quote in ('"', "'"):
        if quote not in text:
            return Fix("put it in quotes", [ReplaceText(origin, quote + text + quote)], safe=True)
    return None
