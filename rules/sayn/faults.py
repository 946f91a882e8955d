"""The faults of a SAYN project that need nothing but their words."""

from functools import partial

from prodgate.tools.sayn.facts import SaynFault

from .._tables import Wording, fault_checks


def _invalid(expected: str, help: str) -> Wording:
    return Wording("invalid-value", f"{{key}} must be {expected}", help)


def _ignored(what: str, reason: str, help: str) -> Wording:
    return Wording("ignored-setting", f"{what} has no effect: {reason}", help, minor=True)


def _cycle(message: str) -> Wording:
    help = "take out one of the links: a parent, or a `src()` of a table that the other writes"
    return Wording("invalid-value", message, help, subject="cycle")


_unknown = partial(Wording, "unknown-key", fix="rename it to `{meant}`")
_unread = partial(_unknown, "unknown variable `{0}` has no effect", minor=True, unused=True)
_DROPPED = _ignored(
    "`{0}`",
    "SAYN applies variables only to the default profile, and only without -p",
    "make this profile the `default_profile` and run without -p, "
    "or write the value into the profile",
)
_WORDINGS = {
    SaynFault.UNQUOTED_TEMPLATE: _invalid("text", "put it in quotes, since it starts with `{{{{`"),
    SaynFault.PRESET_CYCLE: _invalid("a preset that does not lead back here", "delete it"),
    SaynFault.CREDENTIAL_IS_NO_MAP: _invalid(
        "a YAML or JSON map",
        'give the whole credential, as in `{{"type": "sqlite", "database": "data.db"}}`',
    ),
    SaynFault.FIELD_IS_A_TAG: _invalid(
        "in quotes", "quote it: YAML takes a leading `!` for a tag, and the value is lost"
    ),
    SaynFault.MALFORMED_DATE: Wording(
        "invalid-value", "`{0}` must be a date", "write it as YYYY-MM-DD"
    ),
    SaynFault.OPTION_WITHOUT_VALUE: Wording(
        "invalid-value", "`{0}` must have a value", "add the value, or delete the option"
    ),
    SaynFault.NESTED_TASK_FILE: _ignored(
        "{0}", "SAYN reads no folder below tasks/", "move it up into tasks/"
    ),
    SaynFault.FROM_PROD_WITHOUT_SCHEMA: _ignored(
        "this `from_prod` entry",
        "SAYN splits a name without a dot into a schema and a table",
        "write it as `schema.table`",
    ),
    SaynFault.THIRD_PRESET: _ignored(
        "for `{0}`, preset `{2}`",
        "SAYN follows only one link between presets",
        "copy its properties into `{1}`",
    ),
    SaynFault.NO_TASK_SELECTED: _ignored(
        "`sayn run`", "its selectors leave it no task", "exclude fewer tasks"
    ),
    SaynFault.EMPTY_SELECTOR: _invalid(
        "written with one space before each selector", "delete the extra spaces"
    ),
    SaynFault.SELECTOR_ON_BOTH_SIDES: Wording(
        "invalid-value",
        "a run cannot both include and exclude {names}",
        "delete one of the two selectors",
    ),
    SaynFault.TASK_CYCLE: _cycle("tasks {0} wait for one another, so SAYN runs none"),
    SaynFault.TASK_WAITS_FOR_ITSELF: _cycle("task {0} waits for itself, so SAYN runs no task"),
    SaynFault.PRINTED_NULL: _ignored(
        "leaving `{0}` blank",
        "a template prints it as the text `None`",
        "write `''` for empty text",
    ),
    SaynFault.UNDECLARED_NAME: _unknown(
        "unknown {1} `{0}` stops the run", "declare it under `{2}` in project.yaml"
    ),
    SaynFault.NO_PARAMETERS: _invalid(
        "a map",
        "add `parameters: {{}}` to the profile: without it, any `SAYN_PARAMETER_` variable "
        "crashes SAYN",
    )._replace(fix="add `parameters: {{}}`", safe=True),
    SaynFault.UNKNOWN_VARIABLE: _unread("unset it"),
    SaynFault.PROFILE_VARIABLE: _unread(
        "no variable selects a profile: set `default_profile`, or pass -p"
    ),
    SaynFault.DROPPED_VARIABLE: _DROPPED,
    # A variable that several jobs share is in order if one of them applies it.
    SaynFault.DROPPED_VARIABLE_OF_RUN: _DROPPED._replace(unused=True),
    SaynFault.ABSENT_FIELDS: Wording(
        "missing-value", "nothing sets {1} of credential `{0}`", "add {1} to it"
    ),
    SaynFault.MISPLACED_KEY_FILE: _invalid(
        "under `connect_args`{in_versions}", "move it under `connect_args`"
    ),
    SaynFault.UNKNOWN_OPTION: _unknown(
        "unknown option `{0}` stops the run", "delete it: `sayn run --help` lists the options"
    ),
    SaynFault.STRAY_ARGUMENT: _unknown(
        "`sayn run` takes no argument without an option", "put `-t` before the tasks to run"
    ),
    SaynFault.DEVELOPMENT_BY_DEFAULT: Wording(
        "not-production-mode",
        "this run selects no profile, so SAYN takes the default one, `{0}`",
        "pass `-p {1}`",
    ),
}

FAULTS = fault_checks(_WORDINGS)
