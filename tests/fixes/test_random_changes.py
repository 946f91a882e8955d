"""Past a file's first fixes, edits are not parsed again one by one. They must be right as made."""

import json
import random

import pytest
import yaml

from prodgate.fixes.edits import CannotFix, replaced
from prodgate.fixes.files import editor_for
from prodgate.model import DeleteKey, MoveKey, RenameKey, SetValue

KEYS = "abcde"


def random_table(rng, depth=0):
    table = {}
    for key in rng.sample(KEYS, rng.randint(1, 3)):
        choices = [rng.randint(0, 9), True, [1, 2], {}]
        if depth < 2:
            choices += [random_table(rng, depth + 1)] * 4 + [[random_table(rng, 2), {"a": 1}]]
        table[key] = rng.choice(choices)
    return table


def inline_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline_toml, value)) + "]"
    return json.dumps(value)


def as_toml(table, rng, path=()):
    pairs, sections = [], []
    for key, value in table.items():
        header = ".".join((*path, key))
        style = rng.choice(["inline", "dotted", "section", "section"])
        if isinstance(value, dict) and style == "section":
            sections.append(f"[{header}]\n{as_toml(value, rng, (*path, key))}")
        elif isinstance(value, dict) and value and style == "dotted":
            pairs += [f"{key}.{inner} = {inline_toml(item)}\n" for inner, item in value.items()]
        elif isinstance(value, list) and isinstance(value[0], dict) and style == "section":
            sections += [f"[[{header}]]\n{as_toml(item, rng, (*path, key))}" for item in value]
        else:
            pairs.append(f"{key} = {inline_toml(value)}{rng.choice(['', '  # why'])}\n")
    return "".join(pairs) + rng.choice(["", "\n"]).join(sections)


def as_yaml(table, rng):
    flow = rng.choice([False, False, None, True])
    return yaml.dump(table, default_flow_style=flow, indent=rng.choice([2, 4]), sort_keys=False)


def as_json(table, rng):
    return json.dumps(table, indent=rng.choice([None, 2]))


def nodes_below(node):
    for child in (*node.table.values(), *node.items):
        yield child
        yield from nodes_below(child)


def random_change(root, rng):
    node = rng.choice(list(nodes_below(root)))
    path = tuple(rng.choices(KEYS, k=rng.randint(1, 3)))
    return rng.choice(
        [
            RenameKey(node.origin, rng.choice(KEYS)),
            MoveKey(node.origin, path),
            MoveKey(node.origin, (*node.origin.key[:-1], *path)),
            DeleteKey(node.origin),
            SetValue(node.origin, rng.choice([7, "x", {"k": [1]}])),
            SetValue(node.at(*path).origin, 7),
        ]
    )


@pytest.mark.parametrize(
    ("name", "write"), [("a.toml", as_toml), ("a.yaml", as_yaml), ("a.json", as_json)]
)
def test_the_edited_text_holds_the_changed_data(name, write):
    made = 0
    for seed in range(600):
        rng = random.Random(seed)
        text = write(random_table(rng), rng)
        editor = editor_for(name, rng.choice([text, text.rstrip()]))
        change = random_change(editor.document.root, rng)
        try:
            replacements = editor.replacements(change)
        except CannotFix:
            continue
        made += 1
        after = replaced(editor.text, replacements)
        assert editor.accepts(after, [change]), f"{change}\n{editor.text}\n----\n{after}"
        assert after.count("# why") == text.count("# why")
    assert made > 300
