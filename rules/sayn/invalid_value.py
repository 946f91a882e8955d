"""Values in settings, variables and commands that SAYN refuses or misreads."""

from collections.abc import Iterator

from prodgate.model import Fix, MoveKey, Node, Problem, Profile, Release, SetValue, check, quoted
from prodgate.tools.sayn.facts import (
    PARAMETER_PREFIX,
    CredentialInUse,
    CredentialThatIsNoMap,
    MalformedDate,
    ProfileWithoutParameters,
    TaskSelectors,
)

from .._common import must_be

_REFUSES_KEY_FILE = Release("snowflake-sqlalchemy 1.11", pinned=False)


@check("invalid-value")
def profile_without_parameters(profile: Profile) -> Iterator[Problem]:
    for (origin,) in profile.facts(ProfileWithoutParameters):
        help = (
            "add `parameters: {}` to the profile: "
            f"without it, any `{PARAMETER_PREFIX}` variable crashes SAYN"
        )
        fix = Fix("add `parameters: {}`", [SetValue(origin, {})], safe=True)
        yield must_be(origin, "a map", help)._replace(fix=fix)


@check("invalid-value")
def credential_variable_that_is_no_map(profile: Profile) -> Iterator[Problem]:
    for (origin,) in profile.facts(CredentialThatIsNoMap):
        help = 'give the whole credential, as in `{"type": "sqlite", "database": "data.db"}`'
        yield must_be(origin, "a YAML or JSON map", help)


@check("invalid-value")
def field_that_yaml_takes_for_a_tag(profile: Profile) -> Iterator[Problem]:
    for credential in profile.facts(CredentialInUse):
        for _, node in credential.fields.leaves():
            if _is_bare_tag(node):
                help = "quote it: YAML takes a leading `!` for a tag, and the value is lost"
                yield must_be(node.origin, "in quotes", help)


@check("invalid-value")
def snowflake_key_file(profile: Profile) -> Iterator[Problem]:
    for credential in profile.facts(CredentialInUse):
        key_file = credential.fields.get("private_key_file")
        if key_file and credential.fields.at("type").text == "snowflake":
            origin = key_file.origin.of_name
            help = "move it under `connect_args`"
            path = (*origin.key[:-1], "connect_args", "private_key_file")
            problem = must_be(origin, "under `connect_args`", help, _REFUSES_KEY_FILE)
            yield problem._replace(fix=Fix(help, [MoveKey(origin, path)]))


@check("invalid-value")
def malformed_selection(profile: Profile) -> Iterator[Problem]:
    for selectors in profile.facts(TaskSelectors):
        empty = [node for node in (*selectors.include, *selectors.exclude) if not node.text]
        both = selectors.both_included_and_excluded()
        if empty:
            expected = "written with one space before each selector"
            yield must_be(empty[0].origin, expected, "delete the extra spaces")
        elif both:
            message = f"a run cannot both include and exclude {quoted(sorted(both))}"
            yield Problem(message, selectors.origin, "delete one of the two selectors")


@check("invalid-value")
def malformed_date(profile: Profile) -> Iterator[Problem]:
    for option, origin in profile.facts(MalformedDate):
        yield Problem(f"`{option}` must be a date", origin, "write it as YYYY-MM-DD")


def _is_bare_tag(node: Node) -> bool:
    origin = node.origin
    if origin.source is None or origin.variable or not node.text.startswith("!"):
        return False
    return " " not in node.text and origin.source.text.startswith("!", origin.start)
