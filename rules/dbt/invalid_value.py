"""Values that dbt or its adapter refuses, or silently misreads."""

import re
from collections.abc import Iterator

from prodgate.model import (
    Connection,
    Fix,
    Node,
    Problem,
    Profile,
    ReplaceText,
    SetValue,
    check,
)
from prodgate.tools.dbt.facts import SECRET_PREFIX, Flaw, MisspeltAdapter, TextValue

from .._common import name_of, problem_at
from ._faults import Words, worded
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
_WORDS = {
    Flaw.NOT_A_BOOL: Words(
        "`as_bool` refuses the value of {key}",
        "`as_bool` takes only `True` and `False`: write `| lower == 'true'` instead",
    ),
    Flaw.NOT_A_NUMBER: Words(
        "`as_number` refuses the value of {key}", "give the variable a number"
    ),
    Flaw.ZERO_FROM_TEXT: Words(
        "`{name}` is not a number, so `| int` makes {key} 0",
        "set `{name}` to a whole number",
        subject="",
    ),
    Flaw.SECOND_SECRET: Words(
        "{key} reads two secret variables, so dbt crashes", "put the whole value into one variable"
    ),
    Flaw.CONVERTED_SECRET: Words(
        "`{name}` is converted, but Jinja sees only a marker for it",
        "use it as it is, or rename it without `DBT_ENV_SECRET`",
        subject="",
    ),
    Flaw.CONFLICTING_DATABASE: Words(
        "`database` does not match `{name}`, so this adapter stops", "delete `database`", subject=""
    ),
    Flaw.DOTTED_SCHEMA: Words(
        "`schema` holds a dot, so this adapter stops", "give the part before the dot as `catalog`"
    ),
    Flaw.NAMELESS_PATH: Words(
        "`path` names no file, so the duckdb adapter stops",
        "end it with a file's name, and see that a variable in it is not empty",
    ),
    Flaw.MALFORMED_REQUIREMENT: Words(
        "dbt cannot read this version requirement",
        'give each version three parts and no spaces, as in `[">=1.9.0", "<2.0.0"]`',
    ),
    Flaw.EXCLUDED_VERSION: Words(
        "`require-dbt-version` excludes dbt {name}, which is pinned",
        "change the pin, or this requirement",
        subject="",
        related="it is pinned here",
    ),
    Flaw.INVALID_MAPPING: Words(
        "dbt refuses this `{name}`, as it is not a YAML mapping",
        "write it in quotes, with a space after each colon: `{name} '{{name: value}}'`",
    ),
    Flaw.UNKNOWN_COMMAND: Words("dbt has no command `{name}`", "see `dbt --help`"),
    Flaw.UNKNOWN_OPTION: Words("`dbt {other}` has no option `{name}`", "delete it"),
    Flaw.OPTION_OF_OTHER_COMMAND: Words("`dbt {other}` does not take `{name}`", "delete it"),
    Flaw.NEWER_OPTION: Words(
        "`{name}` needs dbt {other} here, which is newer than the pinned one", "upgrade dbt"
    ),
    Flaw.REMOVED_OPTION: Words("dbt {other} has removed `{name}`", "delete it"),
    Flaw.EARLY_OPTION: Words("dbt refuses `{name}` before the command", "move it after `{other}`"),
    Flaw.LATE_OPTION: Words(
        "this dbt refuses `{name}` after the command", "move it before `{other}`"
    ),
    Flaw.OPTION_WITHOUT_VALUE: Words(
        "`{name}` has no value, so dbt stops",
        "give it one, and see that no variable or input after it is empty",
    ),
    Flaw.UNKNOWN_CHOICE: Words(
        "`{other}` does not take `{name}`", "see `dbt --help` for its choices"
    ),
    Flaw.STRAY_VALUE: Words(
        "`{name}` takes no value, so dbt stops at this argument",
        "delete the argument, or put the option that it belongs to before it",
    ),
    Flaw.STRAY_ARGUMENT: Words(
        "`dbt {name}` stops at this argument, which belongs to no option",
        "put its option, such as `--select`, before it, or quote a value that has spaces",
    ),
    Flaw.INVALID_SELECTION: Words("dbt stops at `{name}` in this selection", "{other}"),
    Flaw.UNKNOWN_CONFIG_VALUE: Words(
        "there is no {other} `{name}`, so this model fails",
        "name one that the adapter has, or define it in a macro",
    ),
    Flaw.MALFORMED_TEST: Words(
        "dbt stops at this test, as it is neither a name nor one name with its arguments",
        "indent the arguments below the name. If this is a column, put it under `columns`",
    ),
}


@check("invalid-value")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)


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
