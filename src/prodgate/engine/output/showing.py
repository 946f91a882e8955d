"""A resolved profile as it may be shown: masked, flattened, and compared with another."""

import math
from typing import Any

from prodgate.engine.checks.sensitivity import SensitivityLookup, SensitivityOfKey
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
from prodgate.secrets import MASK, is_hidden, label_beside, mask_key, mask_text


def show_profile(project: str, of_key: SensitivityOfKey, profile: Profile) -> Resolved:
    """`project` is the project's folder, as reports give it."""
    masker = _ProfileMasker(of_key, profile)
    return Resolved(
        project=project,
        tool=profile.tool,
        profile=mask_text(profile.name),
        production=profile.production,
        reason=mask_text(profile.reason),
        loaded=profile.loaded,
        values=masker.masked(profile.values, ()),
        entries=[masker.entry(path) for path in masker.leaves],
        variables=_variable_states(profile),
    )


def diff_profiles(
    project: str, of_key: SensitivityOfKey, before: Profile, after: Profile
) -> Comparison:
    """Values are compared before they are masked, so a secret that differs is listed too."""
    old = _ProfileMasker(of_key, before)
    new = _ProfileMasker(of_key, after)
    differences = []
    for path in sorted(old.leaves.keys() | new.leaves.keys(), key=dotted):
        if path not in old.leaves:
            differences.append(Difference(mask_key(path), None, new.entry(path)))
        elif path not in new.leaves:
            differences.append(Difference(mask_key(path), old.entry(path), None))
        elif old.leaves[path].to_python() != new.leaves[path].to_python():
            differences.append(Difference(mask_key(path), old.entry(path), new.entry(path)))
    return Comparison(
        show_profile(project, of_key, before), show_profile(project, of_key, after), differences
    )


def _variable_states(profile: Profile) -> dict[str, str]:
    """Of several needs of one variable, the one that is missing counts."""
    states: dict[str, str] = {}
    for need in profile.facts(Need):
        for name in map(mask_text, need.variables):
            if states.get(name) != State.MISSING:
                states[name] = need.state.value
    return dict(sorted(states.items()))


class _ProfileMasker:
    """Turns the values of one profile into masked, plain data."""

    def __init__(self, of_key: SensitivityOfKey, profile: Profile) -> None:
        self._lookup = SensitivityLookup(of_key, [profile])
        self._values = profile.values
        self.leaves = {path: node for path, node in profile.values.leaves() if path}

    def entry(self, path: KeyPath) -> Entry:
        node = self.leaves[path]
        label = label_beside(self._values.descendant(path[:-1]), path[-1])
        overrode = []
        weaker = node.overrode
        while weaker:
            overrode.append((self.masked(weaker, path, label), weaker.origin.describe()))
            weaker = weaker.overrode
        value = self.masked(node, path, label)
        return Entry(mask_key(path), value, node.origin.describe(), tuple(overrode))

    def masked(self, node: Node, path: KeyPath, label: str = "") -> Any:
        if isinstance(node.value, dict):
            table = {}
            for key, child in node.value.items():
                table[mask_key((key,))] = self.masked(child, (*path, key), label_beside(node, key))
            return table
        if isinstance(node.value, list):
            items = []
            for index, item in enumerate(node.value):
                items.append(self.masked(item, path, label_beside(node, index)))
            return items
        if node.unseen:
            return node.value.value
        if not node.origin.is_default and is_hidden(
            node, self._lookup.of_resolved(node), path, label
        ):
            return MASK
        if isinstance(node.value, float) and not math.isfinite(node.value):
            return str(node.value)
        return node.value
