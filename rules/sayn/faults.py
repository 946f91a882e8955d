"""The faults of a SAYN project that need nothing but their words."""

from prodgate.tools.sayn.facts import SaynFault

from .._common import Wording, fault_check


def _invalid(expected: str, help: str) -> Wording:
    return Wording("invalid-value", f"{{key}} must be {expected}", help)


def _ignored(what: str, reason: str, help: str) -> Wording:
    return Wording("ignored-setting", f"{what} has no effect: {reason}", help, minor=True)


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
}

INVALID_VALUES = fault_check("invalid-value", _WORDINGS)
IGNORED_SETTINGS = fault_check("ignored-setting", _WORDINGS)
