"""Compares the files that assets are bound to with the profile's `safe_io.approved_roots`."""

import posixpath
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import PurePosixPath

from prodgate.model import Computed, Fact, Fault, Node
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.catalog import FILE_PROVIDERS
from prodgate.tools.etlantic.facts import AssetBinding, EtlanticFault, LoadedProfile, UnknownPart


class Containment(Enum):
    """Where a path lies, relative to a folder."""

    INSIDE = auto()
    OUTSIDE = auto()
    UNKNOWN = auto()  # it depends on the working folder or the home folder


def files_outside_roots(loaded: LoadedProfile) -> Iterator[Fact]:
    """The files that no root covers, and those for which that depends on the machine."""
    release = loaded.version.within(releases.SAFE_IO_IS_ENFORCED)
    roots = loaded.values.at("safe_io", "approved_roots")
    if not release or not roots.items:
        return
    for name, binding in loaded.bindings.items():
        location = _path_of(binding, roots.items[0])
        if not location.text:
            continue
        answers = {_containment(location.text, root) for root in roots.items}
        if answers == {Containment.OUTSIDE}:
            yield Fault(EtlanticFault.OUTSIDE_ROOTS, location.origin, release=release)
        elif Containment.INSIDE not in answers:
            yield Computed(name, location.origin, detail=UnknownPart.APPROVED_ROOTS)


def _path_of(binding: AssetBinding, first_root: Node) -> Node:
    if binding.provider.value in FILE_PROVIDERS:
        return binding.location
    folder = binding.node.at("root")
    if binding.provider.value == "local-files" and folder.text and first_root.text:
        return Node(posixpath.join(first_root.text, folder.text), folder.origin)
    return Node(None)


def _containment(location: str, root: Node) -> Containment:
    if not isinstance(root.value, str):
        return Containment.UNKNOWN
    path_start, path = _split(location)
    folder_start, folder = _split(root.text)
    if folder_start == "/" and not folder:
        return Containment.INSIDE
    if path_start == folder_start:
        return _from_same_start(path, folder)
    if path_start == "/" and folder_start == ".":
        # Whatever the working folder is, the path must go through the root's own folders.
        named = "/".join(part for part in folder if part != "..")
        if named and f"/{named}/" not in f"/{'/'.join(path)}/":
            return Containment.OUTSIDE
    return Containment.UNKNOWN


def _from_same_start(path: tuple[str, ...], folder: tuple[str, ...]) -> Containment:
    folder_steps_up = folder.count("..")
    if folder_steps_up > path.count(".."):
        if folder_steps_up == len(folder):
            return Containment.INSIDE
        return Containment.UNKNOWN
    if folder_steps_up == path.count("..") and path[: len(folder)] == folder:
        return Containment.INSIDE
    return Containment.OUTSIDE


def _split(path: str) -> tuple[str, tuple[str, ...]]:
    """Where a path starts (`/`, `.`, a home folder or a drive), and its parts from there."""
    parts = PurePosixPath(posixpath.normpath(path.replace("\\", "/"))).parts
    if parts and (parts[0].startswith(("/", "~")) or parts[0].endswith(":")):
        return parts[0], parts[1:]
    return ".", parts
