"""Accounts for what is absent and for what is left over, once everything was looked up."""

from collections.abc import Sequence
from functools import partial

from prodgate.model import Fact, Setting
from prodgate.tools.dlt.code.usage import CodeUsage
from prodgate.tools.dlt.facts import Uncertainty
from prodgate.tools.dlt.project.inputs import ProfileInputs
from prodgate.tools.dlt.project_dir import PROJECT_DIR_VARIABLE
from prodgate.tools.dlt.providers.lookup import KeyAddress
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import needs, values
from prodgate.tools.dlt.resolve.records import (
    OpenTable,
    OptionalRead,
    ReceivedValues,
    RequiredKeys,
    Sharing,
)
from prodgate.tools.dlt.resolve.usage import ResolvedUsage
from prodgate.tools.dlt.unused.explain import Leftovers, explain
from prodgate.tools.dlt.unused.names_in_use import NamesInUse
from prodgate.tools.dlt.unused.other_scripts import is_sought_by_any_script, leaves_to_examine
from prodgate.tools.dlt.unused.unopened_keys import keys_outside_settings_folder
from prodgate.tools.dlt.unused.unused_keys import UnusedKey, find_unused_keys, table_names


def account_for(
    inputs: ProfileInputs, code: CodeUsage, part: ResolvedUsage, found: set[KeyAddress]
) -> list[Fact]:
    """The needs and the unused keys of one part. `found` is what any part has looked up."""
    providers, settings = part.context.providers, inputs.settings
    doubt = _doubt(inputs, code, part)
    suppliers = needs.HiddenSuppliers(
        settings.secrets.has_unseen, settings.config.has_unseen, doubt
    )
    records: list[Fact] = []
    missing = []
    for required in part.records(RequiredKeys):
        settled = needs.settle(required, providers.environment, suppliers)
        if settled is None:
            missing.append(_with_files(inputs, required))
        else:
            records += settled

    optional_reads: Sequence[OptionalRead] = ()
    if not doubt and not part.context.has_unseen_file:
        optional_reads = part.records(OptionalRead)
    unopened: Sequence[UnusedKey] = ()
    if missing:
        unopened = _keys_in_unopened_files(inputs, part)
    owners = table_names(part.records)
    leaves = partial(leaves_to_examine, inputs, owners)
    unused = find_unused_keys(providers, owners, found, part.origin, leaves)
    records += _use_open_tables(part, unused)
    leftovers = Leftovers(
        missing, optional_reads, unused, unopened, partial(is_sought_by_any_script, inputs)
    )
    return records + explain(leftovers, NamesInUse(part, code, inputs.layout), inputs.request.run)


def _doubt(inputs: ProfileInputs, code: CodeUsage, part: ResolvedUsage) -> Uncertainty | None:
    """Why an absent value may be there all the same."""
    if _uses_vault(code, part):
        return Uncertainty.VAULT
    has_project_dir = PROJECT_DIR_VARIABLE in part.usage.environment.variables
    if has_project_dir and not inputs.layout.settings_paths:
        return Uncertainty.PROJECT_DIR
    if part.usage.sets_unknown_names and part.context.verifiable:
        return Uncertainty.CODE_SETS_IT
    return None


def _uses_vault(code: CodeUsage, part: ResolvedUsage) -> bool:
    uses_airflow = code.uses_airflow
    for setting in part.records(Setting):
        if setting.path[:-1] != ("providers",):
            continue
        if setting.path[-1] == "enable_airflow_secrets":
            uses_airflow = setting.node.value is not False
        elif setting.node.value is True or setting.node.unseen:
            return True
    return uses_airflow or code.registers_provider


def _with_files(inputs: ProfileInputs, required: RequiredKeys) -> RequiredKeys:
    """Add the file in which to write a missing value, and any unread file that has it."""
    file = ".dlt/config.toml"
    if required.value.secret:
        file = ".dlt/secrets.toml"
        if inputs.settings.is_workspace or inputs.layout.project_file:
            file = f".dlt/{inputs.request.name}.secrets.toml"
    value = required.value._replace(file=file, asked_at=required.search.affects)
    for fact, content in inputs.unread:
        if needs.is_found_in(content, required):
            value = value._replace(unread_files=fact)
            break
    return required._replace(value=value)


def _keys_in_unopened_files(inputs: ProfileInputs, part: ResolvedUsage) -> list[UnusedKey]:
    keys = []
    for key in keys_outside_settings_folder(inputs.layout, has_dotenv=part.usage.has_dotenv):
        if inputs.request.files.has(key.node.origin.path):
            keys.append(key)
    return keys


def _use_open_tables(part: ResolvedUsage, unused: Sequence[UnusedKey]) -> list[Fact]:
    """Every key in the table of a plugin or of an unseen source may be in use."""
    tables = {table.path for table in part.records(OpenTable)}
    records: list[Fact] = []
    for key in unused:
        if len(key.path) < 3 or tables.isdisjoint([key.path[:1], key.path[:2]]):
            continue
        section, name, origin = key.path[:-1], key.path[-1], key.node.origin
        search = Search((section,), origin)
        node, more = values.find_value(part.context.providers, name, {}, search)
        records += more
        if node:
            records += values.settings_of(key.path, node)
            records.append(ReceivedValues(section, {name: node}, origin, Sharing.KEEP_FIRST))
    return records
