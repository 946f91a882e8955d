"""Values of a GitHub workflow that are not the expression that their author meant."""

from collections.abc import Iterator

from prodgate.deployments.facts import (
    ExtraBraces,
    MalformedExpression,
    SecretNotPassed,
    UnknownContext,
)
from prodgate.model import Fix, Problem, Profile, Related, ReplaceText, check, closest


@check("invalid-value")
def extra_braces(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(ExtraBraces):
        yield Problem(
            f"the braces after the expression become part of `{fact.variable}`",
            fact.origin,
            "delete the extra braces",
            subject=fact.variable,
            fix=Fix("Delete the extra braces", [ReplaceText(fact.braces, "")]),
        )


@check("invalid-value")
def malformed_expression(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(MalformedExpression):
        expression = f"${{{{ {fact.expression} }}}}"
        yield Problem(
            f"`{fact.variable}` is not written as an expression, so GitHub does not fill it in",
            fact.origin,
            f"write `{expression}`",
            subject=fact.variable,
            fix=Fix("Write it as an expression", [ReplaceText(fact.span, expression)]),
        )


@check("unresolved-variable")
def unknown_context(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(UnknownContext):
        message = "GitHub does not know the first name in this expression, and refuses the workflow"
        if fact.has_property:
            meant = closest(fact.name, fact.contexts)
        elif fact.is_env:
            meant = f"env.{fact.name}"
        elif fact.name.isupper():
            meant = f"secrets.{fact.name}"
        else:
            meant = None
        if meant is None:
            yield Problem(message, fact.origin, "start it with `secrets.`, `vars.` or `env.`")
        else:
            fix = Fix(f"Write `{meant}`", [ReplaceText(fact.origin, meant)])
            yield Problem(message, fact.origin, f"did you mean `{meant}`?", subject=meant, fix=fix)


@check("unresolved-variable")
def secret_not_passed(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(SecretNotPassed):
        yield Problem(
            f"the secret `{fact.name}` is not passed to this workflow, so it is empty here",
            fact.origin,
            "list it under the caller's `secrets:`, or write `secrets: inherit` there",
            minor=True,
            subject=fact.name,
            related=[Related(fact.call, "the workflow is called here")],
        )
