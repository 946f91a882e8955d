"""Asset addresses that ETLantic misreads or cannot use. They are `invalid-value` findings."""

from collections.abc import Iterator

from prodgate.model import Problem
from prodgate.tools.etlantic.facts import AssetBinding, LoadedProfile, catalog

from .._common import must_be
from ._help import loaded_check


@loaded_check("invalid-value")
def unusable_address(loaded: LoadedProfile) -> Iterator[Problem]:
    for binding in loaded.bindings.values():
        if binding.provider.value in catalog.FILE_PROVIDERS:
            yield from _file_path_problems(binding)


@loaded_check("invalid-value")
def sink_that_only_reads(loaded: LoadedProfile) -> Iterator[Problem]:
    for binding in loaded.bindings.values():
        if loaded.uses and binding.writes and binding.provider.value == "local-files":
            help = "`local-files` only reads: use `json` or `csv`"
            yield must_be(binding.provider.origin, "a provider that can write", help)


def _file_path_problems(binding: AssetBinding) -> Iterator[Problem]:
    path = binding.location.text
    origin = binding.location.origin
    # A table with a connector's keys keeps its location. Any other is parsed as a URL.
    is_parsed = len(binding.node.table) <= 2
    if "://" in path:
        help = f"`{binding.provider.text}` opens only local files: give the path alone"
        yield must_be(origin, "a path, with no second `://`", help)
    elif is_parsed and ("#" in path or "?" in path):
        help = "ETLantic drops everything from that character on, and opens another file"
        yield must_be(origin, "a path without `#` or `?`", f"take it out: {help}")
    elif path.endswith("/"):
        yield must_be(origin, "the path of a file, not of a folder", "add the file's name")
    elif path.startswith(" "):
        help = "delete the space: it would become part of a folder's name"
        yield must_be(origin, "a path that does not start with a space", help)
