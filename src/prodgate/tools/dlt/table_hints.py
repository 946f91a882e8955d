"""Checks what code says of a table, such as its `write_disposition`, against dlt's own types."""

from collections.abc import Iterator, Sequence

from prodgate import schema_validation
from prodgate.model import Fact, Node
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.code.usage import TableHint
from prodgate.tools.dlt.versions import NEWEST, DltRelease

# Of a dictionary, dlt refuses a wrong value under these keys.
_CHECKED_KEYS = ("disposition", "strategy")


def table_hint_faults(release: DltRelease, hints: Sequence[TableHint]) -> Iterator[Fact]:
    for name, node in hints:
        # The `rest_api` of early releases has no `file_format`, although their resources do.
        schema = _hint_schemas(release).get(name) or _hint_schemas(NEWEST)[name]
        yield from _check_choice(node, schema)
        for key in _CHECKED_KEYS:
            yield from _check_choice(node.at(key), schema.get("properties", {}).get(key, {}))


def _hint_schemas(release: DltRelease) -> Schema:
    """A resource of the `rest_api` source takes the same hints as any other."""
    schemas: Schema = release.rest_api_schema()["properties"]["resource_defaults"]["properties"]
    return schemas


def _check_choice(node: Node, schema: Schema) -> Sequence[Fact]:
    choices = schema.get("then", {}).get("enum")
    # Nearly every project has a hint, and a right one is not worth loading the validator.
    if not node.text or not choices or node.text in choices:
        return []
    return schema_validation.check(node, schema)
