"""Whether a profile's `safe_io` lets a run open the files that its assets are bound to."""

import posixpath
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from prodgate.model import Mismatch, Need, Node, State
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.assets import FILE_PROVIDERS, Binding
from prodgate.tools.etlantic.releases import Version


def safe_io_facts(
    policy: Node, bound: Mapping[str, Binding], version: Version
) -> Iterator[Need | Mismatch]:
    """Once there is a policy, files outside its roots are refused. `local-files` does not run without one."""
    release, roots = version.has(releases.SAFE_IO_IS_ENFORCED), policy.at("approved_roots")
    if not release or policy.unseen:
        return
    files = [
        binding.location for binding in bound.values() if binding.provider.value in FILE_PROVIDERS
    ]
    providers = {binding.provider.text for binding in bound.values()}
    lists_files = "local-files" in providers and version.has(releases.HAS_CONNECTORS)
    if not roots.value and (lists_files or (files and policy.table)):
        fix = 'a run opens no file outside them: list its folders, as in `"safe_io": {"approved_roots": ["."]}`'
        yield Need(
            "`safe_io.approved_roots`", roots.origin, (), State.MISSING, fix, release=release
        )
    for location in files if roots.items else ():
        if location.text and all(_is_outside(location.text, root.text) for root in roots.items):
            fix = "add its folder to `safe_io.approved_roots`"
            yield Mismatch(
                location.origin, "inside one of the approved roots", fix, release=release
            )


def _is_outside(location: str, root: str) -> bool:
    """Certainly outside: the working folder is unknown, so only paths that start from the same place compare."""
    path, folder = (PurePosixPath(posixpath.normpath(text)) for text in (location, root))
    is_plain = bool(root) and not any(mark in location + root for mark in ("~", "..", "\\", ":"))
    return (
        is_plain and path.is_absolute() == folder.is_absolute() and not path.is_relative_to(folder)
    )
