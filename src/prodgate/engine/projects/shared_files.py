"""Deals out the files that several projects share, so that each is searched once for each policy.

A file above a project's root, such as a `.env`, may serve a thousand projects. Those with the same
tool and configuration would all judge it alike, so the first of them stands for the others.
"""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from prodgate.engine.projects.plan import ProjectTask
from prodgate.workspace import ancestors


class SharedFiles(NamedTuple):
    """The shared files that one project searches."""

    paths: list[str]  # those directly in the folders above its root
    configuration: bool  # whether also its configuration, and the env files that it gets


def deal_shared_files(tasks: Iterable[ProjectTask]) -> list[SharedFiles]:
    """One share for each task."""
    folders_by_policy: dict[tuple[object, ...], set[str]] = {}
    shares = []
    for task in tasks:
        snapshot = task.repository.snapshot
        config = task.repository.configs.of(task.root.folder)
        policy = (snapshot.root, config, task.root.tool.name)
        share = SharedFiles([], configuration=policy not in folders_by_policy)
        dealt = folders_by_policy.setdefault(policy, set())
        for folder in ancestors(task.root.folder):
            if folder != task.root.folder and folder not in dealt:
                dealt.add(folder)
                names = sorted(snapshot.names(folder))
                share.paths.extend(posixpath.join(folder, name) for name in names)
        shares.append(share)
    return shares
