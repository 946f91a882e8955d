"""A resolved profile as it may be shown: masked, flattened, and compared with another."""

import math
from typing import Any

from prodgate.engine.project import OpenProject
from prodgate.engine.sensitivity import Sensitivities
from prodgate.model import (
    Comparison,
    Difference,
    Entry,
    KeyPath,
    Need,
    Node,
    Profile,
    Resolved,
    State,
    dotted,
)
from prodgate.secrets import MASK, is_hidden, mask_text


class _Masker:
    def __init__(self, project: OpenProject, profile: Profile) -> None:
        self.field_of = Sensitivities(project, [profile])

    def plain(self, node: Node, path: KeyPath) -> Any:
        if isinstance(node.value, dict):
            return {
                mask_text(key): self.plain(child, (*path, key)) for key, child in node.value.items()
            }
        if isinstance(node.value, list):
            return [self.plain(item, path) for item in node.value]
        if node.unseen:
            return node.value.value
        is_default = node.origin.source is None and node.origin.variable is None
        if not is_default and is_hidden(node, self.field_of(node), path):
            return MASK
        return (
            str(node.value)
            if isinstance(node.value, float) and not math.isfinite(node.value)
            else node.value
        )

    def entry(self, path: KeyPath, node: Node) -> Entry:
        weaker, overrode = node.overrode, []
        while weaker:
            overrode.append((self.plain(weaker, path), weaker.origin.describe()))
            weaker = weaker.overrode
        return Entry(
            mask_text(dotted(path)), self.plain(node, path), node.origin.describe(), tuple(overrode)
        )


def resolved(project: OpenProject, profile: Profile) -> Resolved:
    masker = _Masker(project, profile)
    entries = [masker.entry(path, node) for path, node in profile.values.leaves() if path]
    variables: dict[str, str] = {}
    # Of several needs of one variable, the one that is missing counts.
    for need in sorted(profile.facts(Need), key=lambda need: need.state is State.MISSING):
        variables |= {mask_text(name): need.state.value for name in need.variables}
    identity = (
        project.shown_root,
        profile.tool,
        mask_text(profile.name),
        profile.production,
        profile.loaded,
    )
    return Resolved(
        *identity, masker.plain(profile.values, ()), entries, dict(sorted(variables.items()))
    )


def compared(project: OpenProject, before: Profile, after: Profile) -> Comparison:
    """Secrets are compared as they are, so that one that differs is listed although both sides are masked."""
    sides = [
        (dict(profile.values.leaves()), _Masker(project, profile)) for profile in (before, after)
    ]
    differences = []
    for path in sorted(filter(None, sides[0][0].keys() | sides[1][0].keys()), key=dotted):
        one, other = (leaves.get(path) for leaves, _ in sides)
        if one is None or other is None or one.to_python() != other.to_python():
            entries = [
                masker.entry(path, leaves[path]) if path in leaves else None
                for leaves, masker in sides
            ]
            differences.append(Difference(mask_text(dotted(path)), *entries))
    return Comparison(resolved(project, before), resolved(project, after), differences)
