"""Finds projects: by their marker files, or by the pipelines in scripts that lie under no marker."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from prodgate.engine.config import Config
from prodgate.tools.protocol import Tool
from prodgate.tools.registry import TOOLS
from prodgate.workspace import ProjectFiles, Snapshot, ancestors, is_test

_FALLBACK_MARKERS = ("pyproject.toml", "requirements.txt")


class Place(NamedTuple):
    """A project, and what of it was asked for. One that is `alone` is a single named file."""

    tool: Tool
    root: str
    named: str | None = None
    targets: tuple[str, ...] = ()
    alone: bool = False


class Finder:
    def __init__(self, snapshot: Snapshot, config_of: Callable[[str], Config]) -> None:
        self.snapshot, self.config_of = snapshot, config_of
        self._roots: dict[str, list[Tool]] = {}
        self._fallbacks: set[tuple[Tool, str]] = set()

    def tools_at(self, folder: str) -> list[Tool]:
        if folder not in self._roots:
            self._roots[folder] = [tool for tool in TOOLS if tool.is_root(self.snapshot, folder)]
        return self._roots[folder]

    def in_folder(self, folder: str) -> list[Place]:
        """The projects below a folder; if there are none, the nearest above it."""
        marked = [
            Place(tool, below)
            for below in self.snapshot.walk(folder)
            for tool in self.tools_at(below)
        ]
        places = [*marked, *(place for tool in TOOLS for place in self._unmarked(tool, folder))]
        kept = [
            place
            for place in places
            if not self._is_excluded(place.root, f"{place.root}/".lstrip("/"))
        ]
        return kept if places else self._above(folder)

    def of_file(self, path: str, as_profile: bool = False) -> list[Place]:
        """The project that owns a file; with none around it, the file by itself if its content tells its tool."""
        folder, text = posixpath.dirname(path), self.snapshot.peek(path) or ""
        recognised = [tool for tool in TOOLS if tool.recognises(path, text, as_profile)]
        owners = [
            Place(tool, root, path)
            for tool in recognised or TOOLS
            if (root := self._owner(tool, path)) is not None
        ]
        nearest = max((len(place.root) for place in owners), default=0)
        alone = [Place(tool, folder, path, alone=True) for tool in recognised[:1]]
        return [place for place in owners if len(place.root) == nearest][
            : 1 if recognised else None
        ] or alone

    def files_of(self, place: Place) -> list[str]:
        """The files of a project: those below its root that no nearer root of the same tool owns."""
        if place.alone:
            return [str(place.named)]
        is_excluded = self.config_of(place.root).matcher(
            self.config_of(place.root).texts("exclude")
        )
        files = self._files_below(place.tool, place.root, self._fallbacks)
        return [path for path in files if path == place.named or not is_excluded(path)]

    def _files_below(
        self, tool: Tool, top: str, also_roots: set[tuple[Tool, str]]
    ) -> Iterator[str]:
        for folder in self.snapshot.walk(
            top, lambda f: tool in self.tools_at(f) or (tool, f) in also_roots
        ):
            prefix = f"{folder}/" if folder else ""
            yield from (prefix + name for name in sorted(self.snapshot.names(folder)))

    def _is_excluded(self, root: str, path: str) -> bool:
        config = self.config_of(root)
        return bool(config.root.table) and config.matcher(config.texts("exclude"))(path)

    def _above(self, folder: str) -> list[Place]:
        for above in ancestors(folder):
            if places := [Place(tool, above) for tool in self.tools_at(above)]:
                return places
            if above != folder and self._has_fallback_marker(above):
                unmarked = (place for tool in TOOLS for place in self._unmarked(tool, above))
                if places := [place for place in unmarked if place.root == above]:
                    return places
        return []

    def _marked_above(self, tool: Tool, folder: str) -> str | None:
        return next((above for above in ancestors(folder) if tool in self.tools_at(above)), None)

    def _owner(self, tool: Tool, path: str) -> str | None:
        folder = posixpath.dirname(path)
        if (root := self._marked_above(tool, folder)) is not None:
            return root
        root = self._fallback(folder, folder)
        in_use = self._has_pipeline(tool, path) or any(
            place.root == root for place in self._unmarked(tool, root)
        )
        return root if in_use else None

    def _has_fallback_marker(self, folder: str) -> bool:
        return not self.snapshot.names(folder).isdisjoint(_FALLBACK_MARKERS)

    def _fallback(self, folder: str, searched: str) -> str:
        return next(filter(self._has_fallback_marker, ancestors(folder)), searched)

    def _unmarked(self, tool: Tool, searched: str) -> Iterator[Place]:
        if tool.script_marker is None or self._marked_above(tool, searched) is not None:
            return
        roots = set()
        for path in self._files_below(tool, searched, set()):
            if path.endswith(".py") and not is_test(path, searched):
                root = self._fallback(posixpath.dirname(path), searched)
                if (
                    root not in roots
                    and self._has_pipeline(tool, path)
                    and not self._is_excluded(root, path)
                ):
                    roots.add(root)
                    self._fallbacks.add((tool, root))
                    yield Place(tool, root)

    def _has_pipeline(self, tool: Tool, path: str) -> bool:
        text = self.snapshot.peek(path) or "" if path.endswith(".py") else ""
        if (
            tool.script_marker is None
            or tool.name not in text
            or tool.script_marker.word not in text
        ):
            return False
        project_files = ProjectFiles(self.snapshot, posixpath.dirname(path), [path], path)
        module = project_files.module(path)
        if module is None:
            return bool(
                re.search(rf"(?m)^[ \t]*+(?:from|import) (?:[\w.]++, ?)*{tool.name}\b", text)
            )
        return tool.script_marker.defines_pipeline(module, project_files.code)
