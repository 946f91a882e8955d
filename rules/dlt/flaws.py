"""The rule and the words for each kind of flaw that needs no more judging."""

from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import Check, Problem, Profile, check, quoted
from prodgate.tools.dlt.facts import Flaw, FlawKind, Owner
from prodgate.tools.dlt.project.project_file import DEEPEST_INCLUDE, MOST_INCLUDES

from .._common import name_of
from ._wording import table_header


class Wording(NamedTuple):
    """The braces take the fields of a `Flaw`, and `key` is what to call the value at its origin."""

    rule: str
    message: str
    help: str
    minor: bool = False


WORDING = {
    FlawKind.CREDENTIALS_NOT_URL: Wording(
        "invalid-value",
        "{key} must be a URL such as `postgresql://USER:PASSWORD@HOST/DATABASE`",
        "write the URL, or give each field its own key",
    ),
    FlawKind.CREDENTIALS_NOT_JSON: Wording(
        "invalid-value",
        "{key} must be a service account's JSON",
        "give the key file's content, not its path; or leave it out to use the machine's identity",
    ),
    FlawKind.STRING_FOR_LOCAL_FOLDER: Wording(
        "invalid-value",
        "this release of dlt gives {key} to {owner} too, and stops",
        "move it into the section of the destination that it is for, or upgrade dlt",
    ),
    FlawKind.SECTION_AS_ARGUMENT: Wording(
        "invalid-value",
        "dlt passes the whole table `[{name}]` to {owner} as its `{name}`",
        "pass `{name}=` in the code, or set `{name}` under {table}",
    ),
    FlawKind.UNFILLED_ARGUMENT: Wording(
        "missing-value",
        "{versions} does not fill in `{name}` of {owner}, because its annotation is text",
        "remove the quotes or `from __future__ import annotations`, or upgrade dlt",
    ),
    FlawKind.UNSUPPORTED_DRIVER: Wording(
        "invalid-value", "dlt does not support the ODBC driver of {owner}", "use {choices}"
    ),
    FlawKind.NO_MOTHERDUCK_DATABASE: Wording(
        "missing-value",
        "the MotherDuck address of {owner} has no database",
        "name one after `md:`, as in `md:my_db`",
    ),
    FlawKind.STAGING_NOT_FILESYSTEM: Wording(
        "invalid-value",
        "{key} must be a `filesystem` destination",
        "stage the files in a bucket, or delete it",
    ),
    FlawKind.STAGING_NOT_SUPPORTED: Wording(
        "invalid-value",
        "a `{name}` destination cannot load through staging",
        "delete the staging destination",
    ),
    FlawKind.MERGE_INTO_FILES: Wording(
        "ignored-setting",
        "`merge` has no effect: a `filesystem` destination appends to plain files",
        'add `table_format="delta"` or `"iceberg"`, or write `append`',
        minor=True,
    ),
    FlawKind.KEY_FILE_NOT_JSON: Wording(
        "invalid-value",
        "the key file in `GOOGLE_APPLICATION_CREDENTIALS` must be JSON, but this writes other text",
        'write the secret into it, as in `echo "$KEY" > key.json`',
    ),
    FlawKind.KEY_FILE_ABSENT: Wording(
        "unresolved-binding",
        "`GOOGLE_APPLICATION_CREDENTIALS` names a key file that the run does not get",
        "write the file from a secret in an earlier step, or correct the path",
    ),
    FlawKind.ABSENT_INCLUDE: Wording(
        "parse-error",
        "this file cannot be read: it includes a file that the repository lacks",
        "give a path from this file's folder",
    ),
    FlawKind.ENDLESS_INCLUDE: Wording(
        "parse-error",
        f"this file cannot be read: its includes loop, number more than {MOST_INCLUDES} "
        f"or go more than {DEEPEST_INCLUDE} deep",
        "remove an `!include`",
    ),
    FlawKind.MALFORMED_BRACES: Wording(
        "invalid-value",
        "{key} must be text whose braces hold variable names",
        "dlt reads braces as variables: move this value to a TOML file",
    ),
    FlawKind.INHERITANCE_KEY: Wording(
        "ignored-setting",
        "`{name}` has no effect: dlt's profiles do not inherit",
        "share settings with a YAML anchor (`staging: &shared`, then `<<: *shared`) "
        "or with `!include`",
    ),
    FlawKind.REPLACED_SECTION: Wording(
        "ignored-setting",
        "`destination` has no effect: `destinations` replaces it in this file",
        "move its entries under `destinations`",
    ),
    FlawKind.DESTINATION_OUTSIDE_DATASET: Wording(
        "invalid-value",
        "{key} must be one that its dataset allows: {choices}",
        "add it under `datasets`",
    ),
    FlawKind.IGNORED_PROJECT_FILE: Wording(
        "legacy-key",
        "`dlt.yml` is ignored by {versions}",
        "move the project to a workspace, or pin dlthub 0.27",
    ),
}


def _problem(flaw: Flaw, profile: Profile) -> Problem:
    wording, owner = WORDING[flaw.kind], flaw.owner or Owner("", "")
    fields = {
        "key": name_of(flaw.origin),
        "name": flaw.name,
        "owner": owner.label,
        "choices": quoted(flaw.choices, "or"),
        "table": table_header(tuple(flaw.choices)),
        "versions": flaw.release and flaw.release.versions,
    }
    subject = ""
    if flaw.kind is FlawKind.SECTION_AS_ARGUMENT:
        subject = owner.name
    minor = wording.minor or (wording.rule == "ignored-setting" and not profile.production)
    message, help = wording.message.format_map(fields), wording.help.format_map(fields)
    return Problem(message, flaw.origin, help, minor, subject, flaw.release)


def _check_of(rule: str) -> Check:
    def flaws(profile: Profile) -> Iterator[Problem]:
        for flaw in profile.facts(Flaw):
            if WORDING[flaw.kind].rule == rule:
                yield _problem(flaw, profile)

    return check(rule)(flaws)


ignored_settings = _check_of("ignored-setting")
invalid_values = _check_of("invalid-value")
legacy_keys = _check_of("legacy-key")
missing_values = _check_of("missing-value")
parse_errors = _check_of("parse-error")
unresolved_bindings = _check_of("unresolved-binding")
