"""Templates that Jinja cannot parse."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.sayn.facts import BrokenTemplate


@check("parse-error")
def broken_template(profile: Profile) -> Iterator[Problem]:
    for template in profile.facts(BrokenTemplate):
        reason, help = reason_and_help(template)
        yield Problem(f"this file cannot be read: {reason}", template.origin, help)


def reason_and_help(template: BrokenTemplate) -> tuple[str, str]:
    if template.too_deep:
        return "a template in it is nested too deeply", "simplify the template"
    help = "close each `{{`, `{%` and `{#`, and check what lies between"
    return "a template in it is not valid Jinja", help
