"""Variables of a Kubernetes container that refer to something which does not exist."""

from collections.abc import Iterator

from prodgate.deployments.facts import MissingKey, Unexpanded
from prodgate.model import Problem, Profile, Unknown, check, did_you_mean


@check("missing-value")
def missing_key(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(MissingKey):
        key = fact.key.text
        yield Problem(
            f"the {fact.kind} has no key `{key}`, so Kubernetes does not start the container",
            fact.key.origin,
            did_you_mean(key, fact.keys, f"add the key to the {fact.kind}"),
            subject=key,
            doubt=fact.doubt,
        )


@check("unresolved-variable")
def unexpanded(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(Unexpanded):
        yield Problem(
            f"no earlier entry sets `{fact.name}`, so Kubernetes leaves the reference as text",
            fact.origin,
            f"set `{fact.name}` above this entry, or correct the name",
            subject=fact.name,
            assumes=[Unknown.VARIABLES],
        )
