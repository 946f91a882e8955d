import pytest

from prodgate.documents import Format, limits
from tests.documents.reading import read, refusal

DEEP = "it is nested more than 100 levels deep"
LONG = "a number has more than 1,000 digits"
KEY = "a key has more than 1,000 characters"
# Each makes a text of a given depth or length; then the limit, and the refusal past it.
SHAPES = {
    "JSON lists": (Format.JSON, lambda n: "[" * n + "1" + "]" * n, 100, DEEP),
    "JSON objects": (Format.JSON, lambda n: '{"a":' * n + "1" + "}" * n, 100, DEEP),
    "YAML lists": (Format.YAML, lambda n: "[" * n + "1" + "]" * n, 100, DEEP),
    "YAML blocks": (Format.YAML, lambda n: "- " * n + "1", 100, DEEP),
    "YAML keys": (Format.YAML, lambda n: "? " * n + "1", 100, DEEP),
    "TOML lists": (Format.TOML, lambda n: "a = " + "[" * n + "]" * n, 100, DEEP),
    "TOML tables": (Format.TOML, lambda n: "a = {" * n + "}" * n, 100, DEEP),
    "TOML keys": (Format.TOML_1_0, lambda n: ".".join("a" * n) + " = 1", 100, DEEP),
    "TOML headers": (Format.TOML, lambda n: f"[{'.'.join('a' * n)}]", 100, DEEP),
    "JSON numbers": (Format.JSON, lambda n: "1" * n, 1000, LONG),
    "TOML numbers": (Format.TOML, lambda n: "a = 0x" + "f" * (n - 2), 1000, LONG),
    "YAML numbers": (Format.YAML, lambda n: "0x" + "f" * (n - 2), 1000, LONG),
    "YAML fractions": (Format.YAML, lambda n: "." + "1" * (n - 1), 1000, LONG),
    "YAML 1.1 numbers": (Format.YAML_1_1, lambda n: "1" * n, 1000, LONG),
    "JSON names": (Format.JSON, lambda n: f'{{"{"k" * n}": 1}}', 1000, KEY),
    "TOML names": (Format.TOML, lambda n: f"{'k' * n} = 1", 1000, KEY),
    "YAML names": (Format.YAML, lambda n: f"? {'k' * n}\n: 1", 1000, KEY),
    "dotenv names": (Format.DOTENV, lambda n: f"{'k' * n}=1", 1000, KEY),
}


@pytest.mark.parametrize(("form", "text_of", "limit", "reason"), SHAPES.values(), ids=SHAPES)
def test_a_file_is_read_up_to_a_limit_and_refused_past_it(form, text_of, limit, reason):
    assert read(text_of(limit), form).faults == []
    assert refusal(text_of(limit + 1), form).endswith(reason)
    assert refusal(text_of(100_000), form).endswith(reason)


@pytest.mark.parametrize(
    ("form", "head", "line", "tail"),
    [
        (Format.JSON, "[", "1,", "1]"),
        (Format.YAML, "a:", "- 1", ""),
        (Format.TOML, "a = [", "1,", "]"),
        (Format.TOML, "[[a]]", "[[a]]", ""),
        (Format.DOTENV, "A=1", "A=1", ""),
    ],
)
def test_too_many_values_are_refused_at_the_first_one_too_many(form, head, line, tail, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 50)
    (fault,) = read("\n".join([head, *[line] * 100, tail]), form).faults
    assert fault.reason == "it holds more than 50 values"
    assert fault.origin.describe() in ("file:50", "file:51")


@pytest.mark.parametrize("form", Format)
def test_too_many_bytes_or_lines_are_refused_unread(form):
    assert (
        refusal(b"#" * (form.most_bytes + 1), form)
        == f"1:1 it is larger than {form.most_bytes // 10**6} MB"
    )
    assert refusal(b"\r" * 200_001, form) == "1:1 it has more than 200,000 lines"


@pytest.mark.parametrize("use", ["[{0}, {0}, {0}, {0}]", "{{<<: [{0}, {0}, {0}, {0}]}}"])
def test_aliases_are_counted_as_they_would_expand(use):
    lines = ["a0: &a0 {k: v}", *(f"a{n + 1}: &a{n + 1} " + use.format(f"*a{n}") for n in range(40))]
    assert refusal("\n".join(lines), Format.YAML).partition(":")[0] == "9"


def test_aliases_of_a_long_text_count_its_length():
    text = f"a: &a {'x' * 1_000_000}\nb: [*a, *a, *a, *a]"
    assert (
        refusal(text, Format.YAML) == "2:13 its aliases expand to more than 100,000 values or 4 MB"
    )


def test_aliases_add_their_depth():
    lines = ["a0: &a0 x", *(f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(100))]
    assert read("\n".join(lines[:-1]), Format.YAML).faults == []
    assert refusal("\n".join(lines), Format.YAML) == f"101:14 {DEEP}"
