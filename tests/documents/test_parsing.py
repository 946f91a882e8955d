from codecs import BOM_UTF8

import pytest

from prodgate.analysis.python import PYTHON
from prodgate.documents import Format
from tests.documents.reading import pointed_at, read, refusal

# Each holds `b`, whose value is on line 2.
SAMPLES = {
    Format.JSON: ('{"a": "é",\n "b": "ü"}\n', "2:7"),
    Format.TOML: ('a = "é"\nb = "ü"\n', "2:5"),
    Format.TOML_1_0: ('a = "é"\nb = "ü"\n', "2:5"),
    Format.YAML: ('a: é\nb: "ü"\n', "2:4"),
    Format.YAML_1_1: ('a: é\nb: "ü"\n', "2:4"),
    Format.DOTENV: ('a=é\nb="ü"\n', "2:3"),
}


@pytest.mark.parametrize("form", SAMPLES)
@pytest.mark.parametrize("mark", [b"", BOM_UTF8, BOM_UTF8 * 2])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_no_value_or_place(form, mark, line_end):
    text, place = SAMPLES[form]
    document = read(mark + text.replace("\n", line_end).encode(), form)
    assert (document.root.to_python(), document.faults) == ({"a": "é", "b": "ü"}, [])
    assert pointed_at(document, "b") == (place, '"ü"')


@pytest.mark.parametrize("form", [Format.JSON, Format.TOML, Format.TOML_1_0])
def test_a_strict_reader_refuses_a_byte_order_mark_but_keeps_the_values(form):
    text = SAMPLES[form][0]
    assert read(text, form, strict=True).faults == []
    assert (
        refusal(f"\ufeff{text}", form, strict=True)
        == "1:1 it starts with a byte order mark, which the tool refuses"
    )
    assert read(f"\ufeff{text}", form, strict=True).root.to_python() == {"a": "é", "b": "ü"}


def test_yaml_may_always_start_with_a_byte_order_mark():
    assert read("\ufeffa: 1", Format.YAML, strict=True).faults == []


@pytest.mark.parametrize("form", [*SAMPLES, Format.TEXT, Format.LOCK, PYTHON])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_wide_encoding_is_refused_and_still_searched(form, encoding):
    data = 'password = "text"\r\n'.encode(encoding)
    assert "save the file as UTF-8" in read(data, form).faults[0].fix
    assert [(node.origin.key, node.value) for node in read(data, form).scalars] == [
        (("password",), "text")
    ]


def test_a_stray_byte_is_located_in_characters():
    assert refusal("a: ü\r\nb: ü\0", Format.YAML) == "2:5 it holds a NUL character"
    assert refusal("a: 1".encode("utf-16-le"), Format.YAML) == "1:2 it is not UTF-8 text"
    assert refusal("a: ü\r\nb: ü".encode() + b"\xe9x", Format.YAML) == "2:5 it is not UTF-8 text"


@pytest.mark.parametrize(
    ("encoding", "code"), [("latin-1", "é = 1"), ("shift_jis", "name = '表'"), ("cp1251", "я = 1")]
)
def test_a_script_may_declare_another_encoding(encoding, code):
    text = f"# coding: {encoding}\n{code}\n"
    document = read(text.encode(encoding), PYTHON)
    assert (document.faults, document.source.text) == ([], text)


@pytest.mark.parametrize("text", ['token = "text"\n[open', 'token = "text"\ntoken = "text"'])
def test_a_file_that_does_not_parse_is_still_searched(text):
    document = read(text, Format.TOML)
    assert (document.root, document.parsed, document.scalars[0].value) == (None, False, "text")


@pytest.mark.parametrize("first_line", [b"", b"# coding: hex", b"# coding: unheard-of"])
def test_a_script_that_python_cannot_decode_is_refused(first_line):
    assert refusal(first_line + b"\n\n# caf\xe9\n", PYTHON) == "3:6 it is not UTF-8 text"
