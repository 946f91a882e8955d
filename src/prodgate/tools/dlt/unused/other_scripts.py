"""What the other scripts of a project read, which one run may well leave unread."""

from collections.abc import Collection
from functools import partial

from prodgate.model import Node
from prodgate.tools.dlt.code.usage import CodeUsage
from prodgate.tools.dlt.facts import variable_name
from prodgate.tools.dlt.project.inputs import ProfileInputs, read_inputs
from prodgate.tools.dlt.providers.file_index import FileIndex, Leaf
from prodgate.tools.dlt.resolve.usage import resolve_code
from prodgate.tools.dlt.unused.names_in_use import NamesInUse
from prodgate.tools.dlt.unused.unused_keys import UnusedKey, table_names
from prodgate.tools.protocol import ProfileRequest
from prodgate.workspace import Environment, RunFiles

# To go through this many tables again for each run costs less than to follow every script.
_FEW_TABLES = 30


def is_sought_by_any_script(inputs: ProfileInputs, key: UnusedKey) -> bool:
    """Whether a key that this request does not read is for another script of the project."""
    if not (inputs.request.run or inputs.request.scripts):
        return False
    if key.variable and key.variable != variable_name(key.path):
        return False
    for part in _names_of_whole_project(inputs):
        if part.is_sought(key.path) or (not key.variable and part.is_in_read_table(key.path)):
            return True
    return False


def leaves_to_examine(
    inputs: ProfileInputs, owners: Collection[str], content: FileIndex
) -> list[Leaf]:
    """The values of some files, without the tables that only other scripts than a run's read."""
    if inputs.request.run is None or len(content.leaves_by_owner) <= _FEW_TABLES:
        return content.leaves
    cache_key = (_unclaimed_owners, inputs.layout, inputs.request.name, content)
    unclaimed = inputs.request.files.snapshot.cached(
        cache_key, partial(_unclaimed_owners, inputs, content)
    )
    leaves: list[Leaf] = []
    for owner in sorted({*unclaimed, *owners}):
        leaves += content.leaves_by_owner.get(owner, ())
    return leaves


def _unclaimed_owners(inputs: ProfileInputs, content: FileIndex) -> set[str]:
    """The names of the tables in which no script looks."""
    owners = set(content.leaves_by_owner)
    for part in _names_of_whole_project(inputs):
        owners -= table_names(part.records)
    return owners | {""}


def _names_of_whole_project(inputs: ProfileInputs) -> list[NamesInUse]:
    cache_key = (_resolve_whole_project, inputs.layout, inputs.request.name)
    return inputs.request.files.snapshot.cached(cache_key, partial(_resolve_whole_project, inputs))


def _resolve_whole_project(inputs: ProfileInputs) -> list[NamesInUse]:
    """What all the scripts ask for, with no run's variables or files."""
    layout = inputs.layout
    files = RunFiles(layout.files.snapshot)
    request = ProfileRequest(inputs.request.name, Environment({}), files, options=Node({}))
    # Every profile has the same code, and following it is slow.
    code = files.snapshot.cached((CodeUsage, layout), partial(inputs.code.usage, request))
    parts = resolve_code(read_inputs(layout, inputs.code, request), code)
    return [NamesInUse(part, code) for part in parts]
