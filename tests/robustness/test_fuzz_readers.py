"""No bytes crash a reader, and what it accepts it reads as the format's own library does."""

import json

import pytest
import tomli
import yaml
from hypothesis import given
from hypothesis import strategies as st

from prodgate.analysis.python import PYTHON
from prodgate.documents import Format, parse
from prodgate.engine.output.snippets import masked_lines
from tests.robustness.fuzzing import as_toml, fuzz, trees

COMMON = [
    *"[]{},.\"'\\#=: \t\n\n\r-+_10ea/é😀\0\x85\u2028\ufeff",
    "true",
    "null",
    "2024-01-02",
    "\\u00e9",
    "\\ud800",
]
TOML_PIECES = [
    *["a = ", "\nb = ", "\n[a]\n", "\n[a.b]\n", "\n[[a]]\n", "\n[[a.b]]\n"],
    *['"' * 3, "'" * 3, "{}", "1\n"],
]
YAML_PIECES = [
    *["a: ", "\nb: ", "\n  ", "- ", "? ", "|\n ", "---\n", "0x"],
    *["&x ", "*x ", "<<: ", "!t ", "!!int "],
]
ENV_PIECES = ["A=", "\nB=", "export ", "'k'", "${A}", "${A:-", "$$"]
TEXT_PIECES = ["a = ", "export ", "-----BEGIN A-----\n", "://", "@", "--password ", "{{ "]
PIECES = {
    Format.JSON: ['{"a": ', '"b"', ', "a": ', "1e999", "NaN", "[1]"],
    Format.TOML: TOML_PIECES,
    Format.TOML_1_0: TOML_PIECES,
    Format.YAML: YAML_PIECES,
    Format.YAML_1_1: YAML_PIECES,
    Format.YAML_STREAM: YAML_PIECES,
    Format.DOTENV: ENV_PIECES,
    Format.COMPOSE_ENV: ENV_PIECES,
    Format.DOCKER_ENV: ENV_PIECES,
    Format.TEXT: TEXT_PIECES,
    Format.LOCK: TEXT_PIECES,
    PYTHON: [
        *["a = ", "f(", ")", "a[", "f'{", '"' * 3],
        *["def f():\n ", "import a\n", "lambda: ", "class A: "],
    ],
}

TEXT = st.text(st.sampled_from([piece for piece in COMMON if len(piece) == 1]), max_size=6)
TABLES = st.dictionaries(
    TEXT, trees(TEXT, TEXT | st.integers() | st.booleans() | st.floats(allow_nan=False))
)
# How to write a table in each format, and how to read one scalar back from the text of its span.
CODECS = {
    Format.JSON: (lambda table: json.dumps(table, indent="\t", ensure_ascii=False), json.loads),
    Format.TOML: (as_toml, lambda text: tomli.loads(f"v = {text}")["v"]),
    Format.YAML_1_1: (
        lambda table: yaml.safe_dump(table, allow_unicode=True, default_style='"'),
        yaml.safe_load,
    ),
}


def soup(form):
    return st.lists(st.sampled_from(PIECES[form]) | st.sampled_from(COMMON), max_size=25).map(
        "".join
    )


@pytest.mark.parametrize("form", PIECES, ids=lambda form: getattr(form, "name", "PYTHON"))
@fuzz(quick=40)
@given(data=st.data(), strict=st.booleans())
def test_any_bytes_give_values_or_a_located_fault(form, data, strict):
    document = parse(
        "file", data.draw(soup(form).map(str.encode) | st.binary(max_size=12)), form, strict=strict
    )
    assert document.parsed or document.faults
    origins = [item.origin for item in [*document.scalars, *document.faults]]
    for start, end in [*(origin.span for origin in origins), *document.comments]:
        assert 0 <= start <= end <= len(document.source.text)
    lines = range(1, document.source.text.count("\n") + 2)
    assert list(masked_lines(document, lines)) == list(lines)


@pytest.mark.parametrize("form", CODECS, ids=lambda form: form.name)
@fuzz(quick=30)
@given(table=TABLES)
def test_the_text_at_each_span_is_that_value_or_key(form, table):
    write, read_back = CODECS[form]
    document = parse("file", write(table).encode(), form)
    assert document.root.to_python() == table
    for node in document.scalars:
        origin, text = node.origin, document.source.text
        assert read_back(text[origin.start : origin.end]) == node.value
        assert (
            not origin.name_end
            or read_back(text[origin.name_start : origin.name_end]) == origin.key[-1]
        )


@fuzz(quick=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["{} = 1", "[{}]", "[[{}]]", "{} = [{{a = 1}}]"]),
            st.text("ab", max_size=3),
        )
    )
)
def test_toml_tables_in_any_order_are_all_located(lines):
    text = "\n".join(line.format(".".join(key)) for line, key in lines if key)
    document = parse("file", text.encode(), Format.TOML)
    if document.parsed:
        assert [text[slice(*node.origin.span)] for node in document.scalars] == ["1"] * text.count(
            "1"
        )
    else:
        (fault,) = document.faults
        assert text[slice(*fault.origin.span)].endswith(fault.name)
