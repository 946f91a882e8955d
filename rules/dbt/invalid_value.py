"""Values that dbt or its adapter refuses, or silently misreads."""

import re
from collections.abc import Iterator

from prodgate.model import (
    Connection,
    Fix,
    Node,
    Problem,
    Profile,
    Related,
    ReplaceText,
    SetValue,
    check,
)
from prodgate.tools.dbt.facts import (
    SECRET_PREFIX,
    ConflictingDatabase,
    DottedSchema,
    ExcludedVersion,
    FailedConversion,
    InvalidVars,
    MalformedRequirement,
    MisspeltAdapter,
    MisusedSecret,
    NamelessPath,
    NotANumber,
    SecretMisuse,
    TextValue,
)

from .._common import name_of, problem_at
from ._fixes import written_text

# For each type: what to call it, and what converts a variable to it.
_TYPES = {
    "integer": ("a whole number", "| int"),
    "number": ("a number", "| as_number"),
    "boolean": ("`true` or `false`", "| lower == 'true'"),
    "array": ("a list", "| as_native"),
    "object": ("a table of keys", "| as_native"),
}
# These adapters give `host` and `port` to their driver as they are.
_TAKE_BARE_HOST = ("postgres", "redshift", "clickhouse")
_ONE_VARIABLE = re.compile(r"""["']\{\{\s*env_var\([^(){}]*\)(?P<end>\s*\}\})["']""")


@check("invalid-value")
def text_in_other_field(profile: Profile) -> Iterator[Problem]:
    for value in profile.facts(TextValue):
        origin = value.written.origin
        expected, conversion = _TYPES[value.expected]
        message = f"{name_of(origin)} must be {expected}"
        if not value.is_template:
            help = "write it without quotes: dbt converts no text"
            yield Problem(f"{message}, not text", origin, help, fix=_unquote(value))
        elif SECRET_PREFIX in value.written.text:
            help = f"read a variable without `{SECRET_PREFIX}`, and add `{conversion}`"
            yield Problem(f"{message}, but a secret variable is always text", origin, help)
        else:
            help = f"write one expression that ends with `{conversion}`"
            fix = _convert(value, conversion)
            yield Problem(f"{message}, but its template gives text", origin, help, fix=fix)


def _unquote(value: TextValue) -> Fix | None:
    text = value.written.text
    unquoted: object
    if value.expected == "boolean" and text.lower() in ("true", "false"):
        unquoted = text.lower() == "true"
    elif value.expected in ("integer", "number") and re.fullmatch(r"[1-9][0-9]{0,17}", text):
        unquoted = int(text)
    else:
        return None
    return Fix("remove the quotes", [SetValue(value.written.origin, unquoted)], safe=True)


def _convert(value: TextValue, conversion: str) -> Fix | None:
    origin = value.written.origin
    text = written_text(origin)
    match = _ONE_VARIABLE.fullmatch(text)
    if match is None or ("'" in conversion and text.startswith("'")):
        return None
    span = origin._replace(start=origin.start + match.start("end"), end=origin.end - 1)
    change = ReplaceText(span, f" {conversion}{match['end']}")
    return Fix(f"add `{conversion}`", [change], safe=value.expected in ("integer", "number"))


@check("invalid-value")
def failed_conversion(profile: Profile) -> Iterator[Problem]:
    for conversion in profile.facts(FailedConversion):
        help = "give the variable a number"
        if conversion.filter == "as_bool":
            help = "`as_bool` takes only `True` and `False`: write `| lower == 'true'` instead"
        message = f"`{conversion.filter}` refuses the value of {name_of(conversion.origin)}"
        yield Problem(message, conversion.origin, help)


@check("invalid-value")
def not_a_number(profile: Profile) -> Iterator[Problem]:
    for origin, variable in profile.facts(NotANumber):
        message = f"`{variable}` is not a number, so `| int` makes {name_of(origin)} 0"
        yield Problem(message, origin, f"set `{variable}` to a whole number")


@check("invalid-value")
def address_with_other_parts(profile: Profile) -> Iterator[Problem]:
    for connection in profile.facts(Connection):
        host = connection.options.get("host", Node(None))
        account = connection.options.get("account", Node(None))
        if connection.kind.text in _TAKE_BARE_HOST:
            if "://" in host.text:
                yield _holds(host, "a URL", "write only the name of the host")
            elif re.fullmatch(r"[\w.-]+:\d+", host.text):
                yield _holds(host, "a port", "move the port to `port`")
        elif connection.kind.text == "snowflake" and host.value is None:
            help = "write only what stands before `.snowflakecomputing.com`, with no `https://`"
            if "://" in account.text or ".snowflakecomputing." in account.text:
                yield _holds(account, "a whole address", help)


def _holds(node: Node, what: str, help: str) -> Problem:
    name = name_of(node.origin)
    if node.origin.variable:
        name = f"`{node.origin.variable}`"
    return problem_at(node, f"{name} holds {what}, so the adapter cannot connect", help)


@check("invalid-value")
def misused_secret(profile: Profile) -> Iterator[Problem]:
    for secret in profile.facts(MisusedSecret):
        if secret.misuse is SecretMisuse.SECOND:
            message = f"{name_of(secret.origin)} reads two secret variables, so dbt crashes"
            help = "put the whole value into one variable"
        else:
            message = f"`{secret.variable}` is converted, but Jinja sees only a marker for it"
            help = f"use it as it is, or rename it without `{SECRET_PREFIX}`"
        yield Problem(message, secret.origin, help)


@check("invalid-value")
def misspelt_adapter(profile: Profile) -> Iterator[Problem]:
    for origin, adapter in profile.facts(MisspeltAdapter):
        message = f"{name_of(origin)} names no adapter"
        if adapter is None:
            yield Problem(message, origin, "name one, such as `postgres`")
            continue
        fix = None
        if "{" not in written_text(origin):
            fix = Fix(f"write `{adapter}`", [SetValue(origin, adapter)])
        yield Problem(message, origin, f"did you mean `{adapter}`?", fix=fix)


@check("invalid-value")
def conflicting_fields(profile: Profile) -> Iterator[Problem]:
    for database in profile.facts(ConflictingDatabase):
        message = f"`database` does not match `{database.decided_by}`, so this adapter stops"
        yield Problem(message, database.origin, "delete `database`")
    for schema in profile.facts(DottedSchema):
        help = "give the part before the dot as `catalog`"
        yield Problem("`schema` holds a dot, so this adapter stops", schema.origin, help)


@check("invalid-value")
def path_without_file(profile: Profile) -> Iterator[Problem]:
    for path in profile.facts(NamelessPath):
        help = "end it with a file's name, and see that a variable in it is not empty"
        yield Problem("`path` names no file, so the duckdb adapter stops", path.origin, help)


@check("invalid-value")
def required_version(profile: Profile) -> Iterator[Problem]:
    for requirement in profile.facts(MalformedRequirement):
        help = 'give each version three parts and no spaces, as in `[">=1.9.0", "<2.0.0"]`'
        yield Problem("dbt cannot read this version requirement", requirement.origin, help)
    for excluded in profile.facts(ExcludedVersion):
        yield Problem(
            f"`require-dbt-version` excludes dbt {excluded.version}, which is pinned",
            excluded.origin,
            "change the pin, or this requirement",
            related=[Related(excluded.pinned_at, "it is pinned here")],
        )


@check("invalid-value")
def invalid_vars(profile: Profile) -> Iterator[Problem]:
    for option in profile.facts(InvalidVars):
        message = "dbt refuses this `--vars`, as it is not a YAML mapping"
        help = "write it in quotes, with a space after each colon: `--vars '{name: value}'`"
        yield Problem(message, option.origin, help, subject="--vars")
