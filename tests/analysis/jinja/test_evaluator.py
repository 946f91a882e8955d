import pytest

from prodgate.analysis.jinja import UNKNOWN, Context, Function, Syntax, Template
from prodgate.analysis.jinja.comparisons import find_comparisons
from prodgate.analysis.jinja.evaluator import Evaluator
from prodgate.model import Origin, Source

SYNTAX = Syntax(("jinja2.ext.do", "jinja2.ext.loopcontrols"), ("snapshot",), ("test",))
LIBRARY = """
{% macro ask(name, loud=false) %}{{ need(name) }}{% if loud %}{{ need('loud') }}{% endif %}
{% endmacro %}
{% macro add_to(items) %}{% do items.append(1) %}{% endmacro %}
{% macro forever(n) %}{{ forever(n + 1) }}{{ forever(n + 2) }}{% endmacro %}
"""


def file(text):
    return Template(text, Origin(Source("a.sql", text)), is_file=True)


def evaluate(text):
    library = file(LIBRARY)
    inner = file("{{ need('inner') }}{{ inner() }}")
    names = {
        "need": Function("need"),
        "return": Function("return", exits=True),
        "inner": Function("inner", lambda call: inner),
        "mode": "prod",
    }
    context = Context(
        names,
        filters={"twice": lambda value: value * 2},
        syntax=SYNTAX,
        find_macro=lambda name: library,
        knows_all_names=False,
    )
    return Evaluator(context).evaluate(file(text))


def needs(text):
    """Each name given to `need`, with a question mark if the call is not certain."""
    found = []
    for call in evaluate(text).calls:
        if call.name == "need":
            found.append(call.argument(0, "name").value + ("" if call.certain else "?"))
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ need('a') }} {{ need(name='b') }} {# {{ need('c') }} #}", ["a", "b"]),
        ("{% if mode == 'dev' %}{{ need('a') }}{% else %}{{ need('b') }}{% endif %}", ["b"]),
        ("{% if x %}{{ need('a') }}{% elif need('b') %}{% endif %}", ["b?", "a?"]),
        ("{{ x or need('a') }} {{ need('b') if x }} {{ mode or need('c') }}", ["a?", "b?"]),
        ("{% if x is defined %}{{ need('a') }}{% endif %}", ["a?"]),
        ("{% for i in [1] %}{{ need('a') }}{% else %}{{ need('b') }}{% endfor %}", ["a"]),
        ("{% for i in x %}{{ need('a') }}{% endfor %}", ["a?"]),
        ("{% for i in [1] %}{% if x %}{% break %}{% endif %}{{ need('a') }}{% endfor %}", ["a?"]),
        ("{{ return(1) }}{{ need('a') }}{% do need('b') %}", []),
        ("{% if x %}{{ return(1) }}{% endif %}{{ need('a') }}", ["a?"]),
        ("{{ ask('a') }}{{ ask('a') }}{{ ask(name='b', loud=true) }}", ["a", "b", "loud"]),
        ("{% if x %}{{ ask('a') }}{% endif %}{{ ask('a') }}", ["a?", "a"]),
        ("{% set l = [] %}{{ add_to(l) }}{% if not l %}{{ need('a') }}{% endif %}", ["a?"]),
        ("{{ forever(1) }}{{ need('a') }}", ["a"]),
        ("{{ inner() }}", ["inner"]),
        ("{% snapshot s %}{{ need('a') }}{% endsnapshot %}", ["a"]),
        ("{% test t(model) %}{{ need('a') }}{% endtest %}", []),
    ],
)
def test_calls_are_recorded_with_whether_they_are_certain(text, expected):
    assert needs(text) == expected


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("{{ '5' | int }}", [5]),
        ("a{{ mode | twice }}", ["a", "prodprod"]),
        ("{% set a = 1 %}{% if a %}{{ a }}{% endif %}", [1]),
        ("{{ need(*x) }}", [UNKNOWN]),
    ],
)
def test_the_output_keeps_the_type_of_each_printed_value(text, output):
    assert evaluate(text).output == output


def test_a_call_is_located_at_a_whole_word_of_its_line():
    text = "one\nb {{ need('ab', 'b') }}"
    origin = evaluate(text).calls[0].position.origin_of("b")
    assert origin.start == text.rindex("b")


def test_comparisons_are_found_in_every_branch():
    text = "{% if t.name == 'a' or 'b' != t['name'] %}\n"
    text += "{{ t.name in ('c', x) }}{{ u == 'd' }}{% endif %}"
    found = find_comparisons(file(text), SYNTAX, "t.name")
    assert [(one.text, one.position.line) for one in found] == [("a", 1), ("b", 1), ("c", 2)]
    assert find_comparisons(file("{{"), SYNTAX, "t.name") == []
