"""What a job of GitHub or GitLab does not get, although its author meant it to."""

from collections.abc import Iterator

from prodgate.deployments.facts import (
    ExtraBraces,
    ForbiddenContext,
    MalformedExpression,
    MisspeltKey,
    NoCheckout,
    SecretNotPassed,
    UnknownContext,
)
from prodgate.model import (
    Fix,
    Problem,
    Profile,
    Related,
    ReplaceText,
    Unknown,
    check,
    closest,
    quoted,
)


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
def forbidden_context(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(ForbiddenContext):
        help = f"only {quoted(sorted(fact.allowed))} work here"
        if fact.origin.path.endswith(("action.yml", "action.yaml")):
            help = "pass the value to the action as an input"
        message = f"GitHub offers no `{fact.name}` in this place, and refuses the workflow"
        yield Problem(message, fact.origin, help, subject=fact.name)


@check("invalid-value")
def misspelt_key(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(MisspeltKey):
        message = "the platform does not know this key, and refuses the file"
        yield Problem(message, fact.origin, f"did you mean `{fact.meant}`?", subject=fact.meant)


@check("unresolved-binding")
def no_checkout(profile: Profile) -> Iterator[Problem]:
    run = profile.run
    # An earlier command may have fetched the code, or installed it as a package.
    if run is None or run.doubts.about(Unknown.FILES, Unknown.PACKAGES):
        return
    for fact in profile.facts(NoCheckout):
        message = "this command needs the repository's files, and its job has not checked them out"
        yield Problem(message, run.origin, fact.remedy, subject="checkout")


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
