"""Spoils one file of a whole project, at any key. No command may crash."""

import ast
import json
import tempfile
from pathlib import PurePosixPath

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from prodgate.analysis.python import PYTHON
from prodgate.documents import Format, parse
from tests.acceptance.loading import CASES, command_of
from tests.made_up import Secrets
from tests.robustness.fuzzing import LONG_RUN, as_toml, fuzz, trees
from tests.scratch import Scratch

AWKWARD_NAMES = ["", " ", ".", "..", "/", "*", "[", "\0", "\x1b[2J\n::error::", "\ud800", "²", "İß"]
TEMPLATES = ["{", "{}", "{a.b[0]!r:x}", "${A}", "${A:-", "{env.A}", "%s", "${{", "${{ a[ }}"]
JINJA = ["{{ a }}", "{{", "{% if %}", "{{ src() }}", "{{ 1 / 0 }}", "{{ env_var() }}"]
ADDRESSES = ["a.b", "a:b", "://", "a://[", "a://b:c@d:e/?f", "a://b:@@", "../../a", "!include ."]
COMMAND_LINES = ["python", "python -m", "cd", "cat <<", "a | $(", "dbt --target", "docker run -e"]
DOCKERFILE_LINES = ["\nFROM\n", "\nCOPY\n", "\nENV =\n", "\nCMD [\n", "\nCMD [1]\n", " \\\n"]
OTHER_TEXT = ["9" * 5000, "[1]", '{"a": 1}', "null", "==", ">=1,<"]
AWKWARD_TEXT = (
    AWKWARD_NAMES + TEMPLATES + JINJA + ADDRESSES + COMMAND_LINES + DOCKERFILE_LINES + OTHER_TEXT
)
KNOWN_KEYS = ["name", "type", "credentials", "profiles", "prod", "provider", "destination", "0"]
DEPLOYMENT_KEYS = ["env", "run", "uses", "with", "command", "extends", "target", "outputs"]
KEYS = st.sampled_from(KNOWN_KEYS + DEPLOYMENT_KEYS + AWKWARD_NAMES)
LEAVES = st.sampled_from(
    [None, True, False, 0, -1, 10**30, 1.5, float("inf"), float("nan"), [], {}]
)
VALUES = trees(KEYS, LEAVES | st.sampled_from(AWKWARD_TEXT))
EXPRESSIONS = [
    *["None", "1", "''", "'.'", "[]", "{}", "{1: []}", "[[]]", "b'x'", "..."],
    *["f()", "f'{a}'", "-1j", "(*a,)", "{**a}", "lambda: 0"],
]
WRONG_TYPES = [None, True, -1, 1.5, "", "text", [], [None, [1], {"a": 1}], {}, {"a": {"b": None}}]
FORMATS = {
    ".json": Format.JSON,
    ".toml": Format.TOML,
    ".yaml": Format.YAML,
    ".yml": Format.YAML_1_1,
}
COMMANDS = [
    ("validate", "--format", "text"),
    ("validate", "--format", "sarif"),
    ("show",),
    ("show", "--format", "json"),
]


def with_secrets(case):
    secrets = Secrets(case["id"])
    filled = {}
    for part in ("files", "env"):
        filled[part] = {name: secrets.fill(str(text)) for name, text in case.get(part, {}).items()}
    return case | filled


BY_ID = {case["id"]: with_secrets(case) for case in CASES}
# The first word of a case's id, such as `dlt` or `runs`.
FAMILIES = sorted({name.partition("-")[0] for name in BY_ID})


def entries_below(holder, path=()):
    """Each container below `holder`, with each of its keys and that key's path."""
    keys = range(len(holder))
    if isinstance(holder, dict):
        keys = list(holder)
    for key in keys:
        yield holder, key, (*path, key)
        if isinstance(holder[key], dict | list):
            yield from entries_below(holder[key], (*path, key))


def spoil_tree(draw, tree):
    """Replaces, deletes, renames or adds a value, up to three times."""
    top = [tree]
    for _ in range(draw(st.integers(1, 3))):
        everywhere = list(entries_below(top))
        holder, key, _ = draw(st.sampled_from(everywhere))
        value = json.loads(
            json.dumps(draw(VALUES | st.sampled_from([other[at] for other, at, _ in everywhere])))
        )
        change = draw(st.sampled_from(["replace", "replace", "delete", "rename", "add"]))
        if change == "replace" or not isinstance(holder, dict):
            holder[key] = value
        elif change == "delete":
            del holder[key]
        elif change == "rename":
            holder[draw(KEYS)] = holder.pop(key)
        else:
            holder[draw(KEYS)] = value
    return top[0]


def spoil_script(draw, text):
    tree = ast.parse(text)
    readable = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    chosen = draw(st.sampled_from(readable or [None]))
    replacement = ast.parse(
        draw(st.sampled_from([*EXPRESSIONS, *map(ascii, AWKWARD_TEXT)])), mode="eval"
    ).body

    class Replace(ast.NodeTransformer):
        def visit(self, node):
            if node is chosen:
                return replacement
            return self.generic_visit(node)

    try:
        return ast.unparse(Replace().visit(tree))
    except ValueError:  # Not everything can stand inside an f-string.
        return text


def spoil_text(draw, text):
    start = draw(st.integers(0, len(text)))
    return (
        text[:start] + draw(st.sampled_from(AWKWARD_TEXT)) + text[start + draw(st.integers(0, 9)) :]
    )


def spoil(draw, name, text):
    suffix = PurePosixPath(name).suffix
    if suffix == ".py" and parse(name, text.encode(), PYTHON).parsed:
        return spoil_script(draw, text)
    root = root_of(name, text)
    if root is None or draw(st.integers(0, 9)) == 9:
        return spoil_text(draw, text)
    return written(name, spoil_tree(draw, root.to_python()))


def root_of(name, text):
    return parse(name, text.encode(), FORMATS.get(PurePosixPath(name).suffix, Format.TEXT)).root


def written(name, tree):
    if name.endswith(".toml") and isinstance(tree, dict):
        return as_toml(tree)
    return json.dumps(tree, indent=1)


def check(case, files, variables):
    with tempfile.TemporaryDirectory() as folder:
        contents = {name: text.encode(errors="replace") for name, text in files.items()}
        command = command_of(case | {"env": variables}, Scratch(folder).write(contents))
        for arguments in COMMANDS:
            run = command(*arguments)
            assert "failed: " not in run.stderr
            assert "\x1b" not in run.stdout + run.stderr
            assert run.stdout or (run.status == 2 and run.stderr)


@pytest.mark.parametrize("family", FAMILIES)
@fuzz(quick=6)
@given(data=st.data())
def test_a_spoilt_project_is_reported_on_without_a_crash(family, data):
    case = BY_ID[data.draw(st.sampled_from([name for name in BY_ID if name.startswith(family)]))]
    files, variables = dict(case["files"]), dict(case["env"])
    name = data.draw(st.sampled_from([*files, *variables]))
    if name in files:
        files[name] = spoil(data.draw, name, files[name])
    else:
        variables[name] = ascii(spoil(data.draw, "variable.yaml", variables[name]))[1:-1].replace(
            "\\n", ""
        )
    note(f"{name}: {(files | variables)[name]!a}")
    check(case, files, variables)


def every_key():
    """Each key of each kind of file once, with the first case that has it."""
    found = {}
    for case in BY_ID.values():
        for name, text in case["files"].items():
            root = root_of(name, text)
            if root is None:
                continue
            for index, (_, _, path) in enumerate(entries_below([root.to_python()])):
                found.setdefault((PurePosixPath(name).name, path), (case["id"], name, index))
    return list(found.values())


KEYS_TO_SPOIL = every_key()
if not LONG_RUN:
    KEYS_TO_SPOIL = KEYS_TO_SPOIL[::300]


@pytest.mark.parametrize(("case_id", "name", "index"), KEYS_TO_SPOIL)
def test_a_key_takes_every_wrong_type_without_a_crash(case_id, name, index):
    case = BY_ID[case_id]
    top = [root_of(name, case["files"][name]).to_python()]
    holder, key, _ = list(entries_below(top))[index]
    for value in WRONG_TYPES:
        holder[key] = value
        check(case, case["files"] | {name: written(name, top[0])}, case["env"])
