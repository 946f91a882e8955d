"""Fields without which a credential cannot connect."""

from collections.abc import Iterator

from prodgate.model import Need, Problem, Profile, check, quoted
from prodgate.tools.sayn.facts import MissingCredentialFields


@check("missing-value", words=[MissingCredentialFields])
def field_of_a_credential(profile: Profile) -> Iterator[Problem]:
    for need, detail in profile.with_detail(Need, MissingCredentialFields):
        fields = quoted(detail.fields)
        message = f"nothing sets {fields} of credential `{need.name}`"
        yield Problem(message, need.origin, f"add {fields} to it")
