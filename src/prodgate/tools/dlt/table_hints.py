"""Checks what code says of a table, such as its `write_disposition`, against dlt's own types."""

from collections.abc import Iterator, Sequence

from prodgate import schema_validation
from prodgate.model import Fact
from prodgate.tools.dlt.code.usage import TableHint
from prodgate.tools.dlt.versions import DltRelease

# Of a dictionary, dlt refuses a wrong value under these keys.
_CHECKED_KEYS = ("disposition", "strategy")


def table_hint_faults(release: DltRelease, hints: Sequence[TableHint]) -> Iterator[Fact]:
    for name, node in hints:
        # A resource of the `rest_api` source takes the same hints as any other.
        resource = release.rest_api_schema()["properties"]["resource_defaults"]
        schema = resource["properties"].get(name, {})
        if node.text:
            yield from schema_validation.check(node, schema)
        for key in _CHECKED_KEYS:
            if node.at(key).text:
                key_schema = schema.get("properties", {}).get(key, {})
                yield from schema_validation.check(node.at(key), key_schema)
