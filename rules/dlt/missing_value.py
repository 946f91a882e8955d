"""Values that dlt, or the project's code, asks for and does not get."""

from collections.abc import Iterator

from prodgate.model import (
    Change,
    Fix,
    Need,
    Problem,
    Profile,
    Related,
    check,
    dotted,
    joined,
    quoted,
    some_of,
)
from prodgate.tools.dlt.facts import (
    DestinationInUse,
    Keys,
    MisplacedKey,
    NeededValue,
    NoneArgument,
    TableKey,
    UnopenedFile,
    UnreachedReason,
    UnsetOptionalKey,
    variable_name,
)

from .._common import missing
from ._wording import (
    describe_value,
    explain_misplaced,
    explain_unopened,
    explain_unreached,
    key_name,
    repair_of,
    table_header,
)


@check("missing-value")
def absent_value(profile: Profile) -> Iterator[Problem]:
    """One problem for each value, however many pipelines ask for it."""
    seen = set()
    for need, value in profile.with_detail(Need, NeededValue):
        identity = (value.owner, need.variables)
        if profile.is_missing(need) and identity not in seen:
            seen.add(identity)
            yield _absent_value(profile, need, value)


def _absent_value(profile: Profile, need: Need, value: NeededValue) -> Problem:
    message = f"nothing sets {describe_value(value)}"
    files = value.unread_files
    if isinstance(files, UnopenedFile):
        reason, advice = explain_unopened(files)
        help = f"{files.name} has it, but {reason}: {advice}"
        return missing(profile, need, message, help, files.origin)
    if files and (profile.production or files.reason is not UnreachedReason.PROFILE_NOT_SELECTED):
        reason, advice = explain_unreached(files)
        help = f"this run does not read {some_of(files.paths)}, because {reason}: {advice}"
        return missing(profile, need, message, help)
    if not value.near_misses:
        return missing(profile, need, message, _where_to_set(need, value))

    first = value.near_misses[0]
    problem = missing(profile, need, message, _near_miss_help(first), first.key.origin)
    others = [Related(miss.key.origin, _near_miss_help(miss)) for miss in value.near_misses[1:]]
    return problem._replace(fix=_fix_for(*value.near_misses), related=[*problem.related, *others])


def _where_to_set(need: Need, value: NeededValue) -> str:
    section, keys = value.section, quoted(value.keys)
    if value.has_string_form and not value.is_partial and "drivername" in value.keys:
        # dlt insists only on `drivername`, which is no login by itself.
        section, keys = section[:-1], f"a connection string as `{section[-1]}`"
    in_file = f"write {keys} at the top of {value.file}"
    if section:
        in_file = f"write {keys} under {table_header(section)} in {value.file}"
    others = [f"`{name}`" for name in value.other_variables[:1]]
    return joined([f"set {quoted(need.variables)}", *others, in_file], "or")


def _near_miss_help(near_miss: MisplacedKey) -> str:
    key = near_miss.key
    name = f"`{key_name(key)}`"
    if not key.origin.from_shell:
        name += f" ({key.origin.describe()})"
    reason, advice = explain_misplaced(near_miss)
    return f"{name} looks meant for it, but {reason}: {advice}"


def _fix_for(*near_misses: MisplacedKey) -> Fix | None:
    """Two near misses for one key would clash, so only the first of them is moved."""
    changes: dict[Keys, Change] = {}
    for near_miss in near_misses:
        change = repair_of(near_miss)
        if change:
            changes.setdefault(near_miss.right_path, change)
    if not changes:
        return None
    return Fix("Put it where dlt reads it", list(changes.values()))


@check("missing-value")
def none_argument(profile: Profile) -> Iterator[Problem]:
    for need, argument in profile.with_detail(Need, NoneArgument):
        if not profile.is_missing(need):
            continue
        supply = "pass a value"
        if need.variables:
            supply = f"set {quoted(need.variables)}"
        message = f"`{argument.key}` of {argument.owner.label} is passed as None"
        yield missing(profile, need, message, f"{supply}, or leave it out so that dlt looks it up")


@check("missing-value")
def absent_key_of_table(profile: Profile) -> Iterator[Problem]:
    for need, read in profile.with_detail(Need, TableKey):
        help = f"add `{read.key}` to the table at {read.table_origin.describe()}"
        related = [Related(read.table_origin, "the code gets this table")]
        if read.hidden_value:
            help = f'dlt does not merge the tables of two providers: read "{need.name}" as one key'
            related.append(Related(read.hidden_value, "this value is not in it"))
        message = f"the table `{dotted(read.table)}` has no key `{read.key}`"
        yield Problem(message, need.origin, help, related=related)


@check("missing-value")
def unset_optional_key(profile: Profile) -> Iterator[Problem]:
    for key in profile.facts(UnsetOptionalKey):
        message = f"nothing sets `{dotted(key.path)}`, so the code gets None"
        if key.near_miss:
            yield Problem(
                message,
                key.near_miss.key.origin,
                _near_miss_help(key.near_miss),
                minor=True,
                fix=_fix_for(key.near_miss),
                related=[Related(key.origin, "it is read here")],
            )
        else:
            help = f"`{dotted(key.neighbour)}` is set, so set `{variable_name(key.path)}` too"
            yield Problem(message, key.origin, help, minor=True)


@check("missing-value")
def motherduck_database(profile: Profile) -> Iterator[Problem]:
    for destination in profile.facts(DestinationInUse):
        database = destination.settings["credentials"].at("database")
        if destination.needs_database and database.value == "":
            message = f"the MotherDuck address of destination `{destination.name}` has no database"
            yield Problem(message, database.origin, "name one after `md:`, as in `md:my_db`")
