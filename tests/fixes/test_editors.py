"""Each row is a text, a change, and the exact text after it. None means that there is no fix."""

import pytest

from prodgate.model import (
    AppendLine,
    DeleteKey,
    MoveKey,
    Origin,
    RenameKey,
    ReplaceText,
    SetValue,
    Source,
)
from tests.fixes.changes import OpenFile, path_of


def rename(key, name):
    return lambda file: RenameKey(file.at(key), name)


def move(key, new_key):
    return lambda file: MoveKey(file.at(key), path_of(new_key))


def set_value(key, value):
    return lambda file: SetValue(file.at(key), value)


def delete(key):
    return lambda file: DeleteKey(file.at(key))


def replace(old, new):
    return lambda file: ReplaceText(file.at_text(old), new)


def rename_word(old, new):
    return lambda file: RenameKey(file.at_text(old, variable=old), new)


def on_text(kind, text, key, *arguments):
    return lambda file: kind(file.at_text(text, key=(key,)), *arguments)


TOML = [
    ("[a]\nold   = 1  # why\n", rename("a.old", "new"), "[a]\nnew   = 1  # why\n"),
    ("a . 'old' . c = 1", rename("a.old", "new"), "a . 'new' . c = 1"),
    ("old = 1", rename("old", "a b"), '"a b" = 1'),
    ("[old.x]\nk = 1\n[b]\n[old.y]\n", rename("old", "new"), "[new.x]\nk = 1\n[b]\n[new.y]\n"),
    ("[new.x]\nk = 1\n[old.y]\nk = 2", rename("old", "new"), "[new.x]\nk = 1\n[new.y]\nk = 2"),
    ("[new.x]\nk = 1\n[old.x]\nk = 2", rename("old", "new"), None),
    ("old = 1\nnew = 2", rename("old", "new"), None),
    ("[[a]]\nk = 1\n[[a]]\nold = 1", rename("a.1.old", "k"), "[[a]]\nk = 1\n[[a]]\nk = 1"),
    ("[[old]]\nk = 1\n[[old]]", rename("old", "new"), "[[new]]\nk = 1\n[[new]]"),
    ("a = { old = 1 }", rename("a.old", "new"), "a = { new = 1 }"),
    ("a = { b.old = 1 }", rename("a.b.old", "new"), None),
    ("a = { k = 1 }", move("a.k", "a.b.k"), "a = { b.k = 1 }"),
    ("k = 1\na = { b = 2 }", move("k", "a.k"), "a = { b = 2, k = 1 }"),
    ("a = { k = 1, b = 2 }\n[c]\n", move("a.k", "c.k"), "a = { b = 2 }\n[c]\nk = 1\n"),
    ("[pg.login]\nk = 1", move("pg", "to.pg"), "[to.pg.login]\nk = 1"),
    ("k = 1\nb = 2\n", move("k", "a.k"), "a.k = 1\nb = 2\n"),
    ("[a]\nk = 1\n", move("a.k", "b.k"), "[b]\nk = 1\n"),
    ("[a]\nx = 1\nb.c.k = 2\n", move("a.b", "b"), "[a]\nx = 1\n\n[b.c]\nk = 2\n"),
    ("[a]\nk = 1\nx = 2", move("a.k", "b.k"), "[a]\nx = 2\n\n[b]\nk = 1\n"),
    (
        "k = 1  # why\n[a]\n  x = 2  # so\n",
        move("k", "a.k"),
        "# why\n[a]\n  x = 2  # so\n  k = 1\n",
    ),
    ("[b]\nx = 1\n\n[a]\nk = 2\n", move("a.k", "b.k"), "[b]\nx = 1\nk = 2\n"),
    ("[a]\nk = 1\nx = 2\n", move("a.k", "k"), "k = 1\n[a]\nx = 2\n"),
    ("k = 1\na = 2", move("k", "a.k"), None),
    ("k = 1", move("k", "k.k"), None),
    ("k = [\n 1, # one\n]\n[a]\n", move("k", "a.k"), None),
    ("k = 'a'  # why", set_value("k", "b"), "k = 'b'  # why"),
    ("k = true", set_value("k", False), "k = false"),
    ("k = {}", set_value("k", {"a-b": ">=1", "c": [1]}), 'k = { a-b = ">=1", c = [1] }'),
    ("[a]\n\n[b]\n", set_value("a", {"k": 1}), "[a]\nk = 1\n\n[b]\n"),
    ("[a]\nx = 1\n", set_value("a", {"k": 1}), None),
    ("[a]\nx = 1\n", set_value("a.k", 2), "[a]\nx = 1\nk = 2\n"),
    ("", set_value("a.k", 2), "[a]\nk = 2\n"),
    ("k = 1", set_value("k", None), None),
    ("k = 1", set_value("k", 1), None),
    ("a = 1\nk = 2\nb = 3", delete("k"), "a = 1\nb = 3"),
    ("[[a]]\nk = 1\n\n[[a]]\nk = 2\n\n[b]\n", delete("a.1"), "[[a]]\nk = 1\n\n[b]\n"),
    ("a = [{ k = 1 }, { k = 2 }]", delete("a.0"), "a = [{ k = 2 }]"),
    ("a = [\n  1,\n  2,\n]", delete("a.1"), "a = [\n  1,\n]"),
    ("a = [\n  1, # one,\n  2\n]", delete("a.1"), None),
    ("k = 1  # remove me\n", replace("# remove me", ""), "k = 1\n"),
    ("  # remove me\nk = 1\n", replace("# remove me", ""), "k = 1\n"),
    ('k = "abc"', replace("abc", 'a"c'), None),
]
JSON = [
    ('{"old" : 1}', rename("old", "new"), '{"new" : 1}'),
    ('{"old": 1, "new": 2}', rename("old", "new"), None),
    ('{"old": 1, "old": 2}', rename("old", "new"), None),
    ('{"k": 1}', move("k", "a.k"), '{"a": {"k": 1}}'),
    ('{"k": 1, "a": {}}', move("k", "a.k"), '{"a": {"k": 1}}'),
    ('{"a": {"k": 1}, "b": {"x": 2}}', move("a.k", "b.c.k"), '{"b": {"x": 2, "c": {"k": 1}}}'),
    ('{"k": {}}', set_value("k", {"é": 1}), '{"k": {"é": 1}}'),
    ('{\n\t"a": [\n\t]\n}', set_value("k", 1), '{\n\t"a": [\n\t],\n\t"k": 1\n}'),
    ('{"a": 1}', set_value("a.k", 1), None),
    ('{\n  "k": 1,\n  "a": 2\n}', delete("k"), '{\n  "a": 2\n}'),
    ('{\n  "a": 2,\n  "k": 1\n}', delete("k"), '{\n  "a": 2\n}'),
    ('{\n  "k": 1\n}', delete("k"), "{}"),
    ('{"a": 1}', delete("k"), None),
]
YAML = [
    ("a:\n  old: 1  # why\n", rename("a.old", "new"), "a:\n  new: 1  # why\n"),
    ("'old': 1", rename("old", "new"), "'new': 1"),
    ("old: 1", rename("old", "on"), '"on": 1'),
    ("old: 1\n---\nnew: 2\n", rename("old", "new"), "new: 1\n---\nnew: 2\n"),
    ("a: &a\n  old: 1\nb: *a\n", rename("a.old", "new"), None),
    ("a: &a\n  old: 1\nb: *a\n", rename("b.old", "new"), None),
    ("a: &a {new: 1}\nb:\n  <<: *a\n  old: 2\n", rename("b.old", "new"), None),
    ("env: {OLD: 1}\nrun: echo $OLD\n", rename("env.OLD", "NEW"), None),
    ("a:\n  k:\n    x: 1\n", move("a.k", "a.b.k"), "a:\n  b:\n    k:\n      x: 1\n"),
    ("k:\n  x: 1\na:\n    b: 2\n", move("k", "a.k"), "a:\n    b: 2\n    k:\n      x: 1\n"),
    ("a:\n  k: 1\nb:\n", move("a.k", "b.c.k"), "b:\n  c:\n    k: 1\n"),
    ("k: 1\na: {b: 2}\n", move("k", "a.k"), "a: {b: 2, k: 1}\n"),
    ("k:\n  x: 1\na: {b: 2}\n", move("k", "a.k"), None),
    ("k: a  # why", set_value("k", "b"), "k: b  # why"),
    ("k: a", set_value("k", "no"), 'k: "no"'),
    ("k:\nb: 1", set_value("k", {"a": ">=1"}), 'k: {"a": ">=1"}\nb: 1'),
    ("k:\n- 1\nb: 1", set_value("k", 2), "k: 2\nb: 1"),
    ("a: &a 1\nk: *a\n", set_value("k", 2), None),
    ("a: &a 1\nk: *a\n", set_value("a", 2), None),
    ("- a: 1  # why\n- b: 2\n", set_value("0.k", 3), "- a: 1  # why\n  k: 3\n- b: 2\n"),
    ("a: 1", set_value("a.k", 3), None),
    ("a: 1\nk:\n  - 2\n# kept\nb: 3\n", delete("k"), "a: 1\n# kept\nb: 3\n"),
    ("a:\n  k: 1\nb: 2\n", delete("a.k"), "a: {}\nb: 2\n"),
    ("a:\n  - 1\n  - 2\n", delete("a.0"), "a:\n  - 2\n"),
    ("a: [1, 2]", delete("a.1"), "a: [1]"),
    ("- k: 1\n  a: 2\n", delete("0.k"), None),
    ("run: OLD=1 go\nNEW: 2\n", rename_word("OLD", "NEW"), "run: NEW=1 go\nNEW: 2\n"),
    ("env:\n  - OLD=1\n  - NEW=2\n", rename_word("OLD", "NEW"), None),
]
DOTENV = [
    ("export OLD='1' # why\n# NEW=2\n", rename("OLD", "NEW"), "export NEW='1' # why\n# NEW=2\n"),
    ("OLD=1\nNEW=2\n", rename("OLD", "NEW"), None),
    ("OLD=1\nB=${OLD}\n", rename("OLD", "NEW"), None),
    ("OLD=1\n", move("OLD", "NEW"), "NEW=1\n"),
    ("OLD=1\n", move("OLD", "A.NEW"), None),
    ('DEV_MODE="true"\n', set_value("DEV_MODE", False), 'DEV_MODE="false"\n'),
    ("DEV_MODE=true\n", set_value("DEV_MODE", "a b"), None),
    ("A=1\nexport DEV_MODE=true\n", delete("DEV_MODE"), "A=1\n"),
]
PYTHON = [
    ("f('é', old=1)  # why", on_text(RenameKey, "1", "old", "new"), "f('é', new=1)  # why"),
    ("f(old=1, new=2)", on_text(RenameKey, "1", "old", "new"), None),
    ("f(old=1)", on_text(RenameKey, "1", "old", "a-b"), None),
    ("a = {'old': 1}", on_text(RenameKey, "'old'", "old", "new"), "a = {'new': 1}"),
    ('a["old"]', on_text(RenameKey, '"old"', "old", "new"), 'a["new"]'),
    ("f(k=True)", on_text(SetValue, "True", "k", False), "f(k=False)"),
    ("f(k={})", on_text(SetValue, "{}", "k", {"a": [">=1"]}), 'f(k={"a": [">=1"]})'),
    ("f(k=g())", on_text(SetValue, "g()", "k", 1), None),
    ("f(a={})", on_text(SetValue, "{}", "absent", 1), None),
    ("f(1, k=True)", on_text(DeleteKey, "True", "k"), "f(1)"),
    ("f(\n    k=True,\n    a=1,\n)", on_text(DeleteKey, "True", "k"), "f(\n    a=1,\n)"),
    ("k = True", on_text(DeleteKey, "True", "k"), None),
    ("f(a)", replace("a", "("), None),
]
ROWS = {"a.toml": TOML, "a.json": JSON, "a.yaml": YAML, ".env": DOTENV, "a.py": PYTHON}


def rows():
    for name, table in ROWS.items():
        for before, change, after in table:
            yield pytest.param(name, before, change, after, id=f"{name} {before!r}")


@pytest.mark.parametrize(("name", "before", "change", "after"), list(rows()))
def test_a_change_gives_exactly_this_text(name, before, change, after, scratch):
    file = OpenFile(scratch, name, before)
    assert file.after(change(file)) == after


@pytest.mark.parametrize(("name", "before", "change", "after"), list(rows()))
def test_a_byte_order_mark_and_crlf_stay(name, before, change, after, scratch):
    def as_on_windows(text):
        return "\ufeff" + text.replace("\n", "\r\n") if "\n" in before else "\ufeff" + text

    file = OpenFile(scratch, name, as_on_windows(before))
    assert file.after(change(file)) == (after and as_on_windows(after))


@pytest.mark.parametrize(
    ("before", "after"), [("", "x\n"), ("a", "a\nx\n"), ("a\r\n", "a\r\nx\r\n"), ("a\nx\n", None)]
)
def test_a_line_is_appended_once(before, after, scratch):
    assert OpenFile(scratch, ".gitignore", before).after(AppendLine(".gitignore", "x")) == after


@pytest.mark.parametrize("secret", ["<<secret:password>>", "CopperMaple43!"])
@pytest.mark.parametrize(
    "change", [move("pasword", "a.password"), delete("pasword"), set_value("pasword", "x")]
)
def test_a_secret_is_never_moved_or_deleted(secret, change, scratch):
    file = OpenFile(scratch, "a.toml", f'pasword = "{secret}"\n[a]\nk = 1\n')
    assert file.repair(change(file)) is None


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        ("a.toml", 'password = "correct horse battery"\n', "password"),
        ("a.toml", '[a]\nurl = "postgres://a:<<secret:password>>@db/b"\n', "a"),
        (".env", "LOGIN=maplecopper\n", "LOGIN"),
    ],
)
def test_a_secret_of_any_shape_is_not_deleted(name, text, key, scratch):
    file = OpenFile(scratch, name, text)
    assert file.repair(delete(key)(file)) is None


def test_no_part_of_a_secret_is_replaced_and_none_is_written(scratch):
    file = OpenFile(scratch, "a.toml", 'password = "Copper@Maple43"\nk = 1\n')
    assert file.repair(replace("@", "%40")(file)) is None
    assert file.repair(set_value("k", scratch.secrets.make("api_key"))(file)) is None


@pytest.mark.parametrize("data", [b"old = 1 # caf\xe9\n", b"old = 1\n\0"])
def test_a_file_that_is_not_utf_8_text_is_not_edited(data, scratch):
    file = OpenFile(scratch, "a.toml", "old = 1\n")
    scratch.write({"a.toml": data})
    assert file.repair(AppendLine("a.toml", "k = 1")) is None


def test_the_key_of_a_secret_is_renamed_without_its_value(scratch):
    file = OpenFile(scratch, "a.toml", '[old]\npasword = "<<secret:password>>"\n')
    (edit,) = file.repair(rename("old.pasword", "password")(file)).edits
    assert (edit.line, edit.column, edit.end_column, edit.text) == (2, 1, 8, "password")


def test_only_text_that_is_in_the_file_is_edited(scratch):
    file = OpenFile(scratch, "a.toml", "old = 1\n")
    default, shell = Origin(key=("old",)), file.at("old")._replace(from_shell=True)
    other_text = file.at("old")._replace(source=Source("a.toml", "old = 2\n"))
    for origin in (default, shell, other_text):
        assert file.repair(RenameKey(origin, "new")) is None


def test_changes_that_overlap_are_refused(scratch):
    file = OpenFile(scratch, "a.toml", "old = 1\n")
    assert file.repair(rename("old", "new")(file), delete("old")(file)) is None
