import pytest

from prodgate.documents import Format
from tests.documents.reading import refusal

BARE_TEMPLATE = "a template has no quotes, so YAML takes its `{` for the start of a map"
CONFLICT = "{0}\n<<<<<<< HEAD\n{0}\n=======\n{0}\n>>>>>>> topic\n"


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        (Format.TOML, "a = \u201cb\u201d", "1:5 a quotation mark is curly"),
        (Format.JSON, '{"a": \u201cb\u201d}', "1:7 a quotation mark is curly"),
        (Format.TOML, "a\u00a0= 1", "1:2 a space is non-breaking or invisible"),
        (Format.JSON, '{\n\u00a0"a": 1}', "2:1 a space is non-breaking or invisible"),
        (Format.YAML, "a: 1\nb:\u00a02\nc: 3", "2:1 a space is non-breaking or invisible"),
        (Format.YAML, "```yaml\na: 1\n```", "1:1 it starts with a Markdown code fence"),
        (Format.TOML, r'a = "C:\data"', "1:8 a backslash starts no valid escape"),
        (Format.TOML, r'a = "C:\Users\me"', "1:8 a backslash starts no valid escape"),
        (Format.JSON, r'["C:\data"]', "1:5 a backslash starts no valid escape"),
        (Format.JSON, r'["C:\users"]', "1:5 a backslash starts no valid escape"),
        (Format.YAML, r'a: "C:\Users"', "1:7 a backslash starts no valid escape"),
        (Format.YAML, "a: {{ env_var('A', 'b') }}/c", f"1:4 {BARE_TEMPLATE}"),
        (Format.YAML, "a:\n  - {% if b %}c{% endif %}", f"2:5 {BARE_TEMPLATE}"),
        (Format.JSON, r'["\\"1]', "1:6 it is not valid JSON"),
        (Format.TOML, CONFLICT.format("a = 1"), "2:1 it has an unresolved merge conflict"),
        (Format.YAML, CONFLICT.format("a: 1"), "2:1 it has an unresolved merge conflict"),
        (Format.JSON, CONFLICT.format("["), "2:1 it has an unresolved merge conflict"),
        (Format.DOTENV, CONFLICT.format("A=1"), "2:1 it has an unresolved merge conflict"),
    ],
)
def test_a_common_slip_is_named(form, text, expected):
    assert refusal(text, form) == expected
