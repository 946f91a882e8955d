import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    sql_file,
)

FILES = {
    "sql/local.sql": "{{ local }}",
    "sql/loop.sql": "{% if limit > 50 and start_dt %}{% include 'sql/loop.sql' %}{% endif %}",
    "sql/macros.sql": "{% set size = 3 %}{% macro good() %}{{ region }}{% endmacro %}\n"
    "{% macro bad() %}{{ lost }}{% endmacro %}",
    "sql/base.sql": "{% set base = 1 %}{{ child }}{% block body %}{% endblock %}",
}


@pytest.mark.parametrize(
    "sql",
    [
        "{{ region }} {{ task.name }} {{ task.group }}",
        "{{ start_dt }} {{ end_dt }} {{ range(2) | list }}",
        "{# {{ x }} #} {% raw %}{{ x }}{% endraw %}",
        "{{ x | default(1) }} {{ x | d }} {{ region | default(x) }} {{ x | default(1, true) }}",
        "{% if x is defined %}{{ x }}{% endif %}",
        "{{ x if x is defined }} {{ 1 if x is undefined else x }}",
        "{% if x is defined and x %}{% endif %}",
        "{% if start_dt and x is defined %}{{ x }}{% endif %}",
        "{% if x is not defined %}{% set x = 1 %}{% endif %}{{ x }}",
        "{% if start_dt %}{% set x = 1 %}{% else %}{% set x = 2 %}{% endif %}{{ x }}",
        "{% if region == 'eu' %}{% elif x %}{% else %}{{ x }}{% endif %}",
        "{% set unused = x %}{% set a, b = 1, 2 %}{% set c %}{{ a + b }}{% endset %}{{ c }}",
        "{% for a in tables if a %}{{ a }}{{ loop.index }}{% else %}{% endfor %}",
        "{% for a in [] %}{{ x }}{% endfor %}",
        "{% with a = 1 %}{% filter upper %}{{ a }}{% endfilter %}{% endwith %}",
        "{% macro never() %}{{ x }}{% endmacro %}",
        "{% macro m(a, b=1) %}{{ caller(a + b) }}{% endmacro %}"
        "{% call(c) m(1) %}{{ c }}{% endcall %}",
        "{% macro m(a) %}{{ m(0) if a }}{% endmacro %}{{ m(1) }}",
        "{% set ns = namespace(n=0) %}{% set ns.n = 1 %}{{ ns.n }}",
        "{{ schemas.logs }} {{ schemas.get('x') }}",
        "{{ schemas.x | default(1) }} {{ schemas.items() }}",
        "{% set _ = schemas.update({'x': 1}) %}{{ schemas.x }}",
        "{% set local = 1 %}{% include 'sql/local.sql' %}{% include '/sql/loop.sql' %}",
        "{% include 'sql/gone.sql' ignore missing %}",
        "{% import 'sql/macros.sql' as lib %}{{ lib.good() }}{{ lib.size }}",
        "{% from 'sql/macros.sql' import good as g, bad %}{{ g() }}",
        "{% extends 'sql/base.sql' %}{% set child = 1 %}"
        "{% block body %}{{ base }}{{ super() }}{% endblock %}",
    ],
)
def test_a_template_that_jinja_would_render_passes(scratch, sql):
    scratch.write(CLEAN | FILES | sql_file(sql))
    scratch.expect([])


@pytest.mark.parametrize(
    "sql",
    [
        "-- {{ x }}",
        "{{ x | default(1) }} {{ x }}",
        "{{ other | default(x) }}",
        "{% if x is defined %}{% endif %}{{ x }}",
        "{% if x %}{% endif %}",
        "{% if start_dt %}{{ x }}{% endif %}",
        "{{ x if start_dt else 1 }}",
        "{{ start_dt and x }}",
        "{% set a = x %}{{ a }}",
        "{% for x in tables %}{% endfor %}{{ x }}",
        "{% for a in [] %}{% else %}{{ x }}{% endfor %}",
        "{% with a = x %}{{ a }}{% endwith %}",
        "{% macro m() %}{{ x }}{% endmacro %}{{ m() }}",
        "{{ x.append(1) }}",
        "{{ x() }}",
        "{{ schemas.x }}",
        "{{ schemas['x'] }}",
        "{{ task.x }}",
        "{{ region | x }}",
        "{% from 'sql/macros.sql' import x %}{{ x() }}",
    ],
)
def test_a_name_that_jinja_would_miss_is_an_error_at_its_place(scratch, sql):
    scratch.write(CLEAN | FILES | sql_file(f"SELECT 1\n{sql}"))
    (finding,) = scratch.expect([f"error unresolved-variable: {sql}"])
    assert sql[finding["column"] - 1] == "x"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("{% include 'sql/local.sql' %}", "error unresolved-variable: sql/local.sql"),
        (
            "{% set local = 1 %}{% import 'sql/local.sql' as lib %}",
            "error unresolved-variable: sql/local.sql",
        ),
        (
            "{% import 'sql/macros.sql' as lib %}{{ lib.bad() }}",
            "error unresolved-variable: sql/macros.sql",
        ),
        ("{% include 'local.sql' %}", "error unresolved-binding: sql/orders.sql"),
        ("{% include '../../outside.sql' %}", "error unresolved-binding: sql/orders.sql"),
        (
            "{% from 'sql/gone.sql' import m %}{{ m() }}",
            "error unresolved-binding: sql/orders.sql",
        ),
        ("{{ config(db=tables) }}", "error not-checked: sql/orders.sql"),
        ("{% include start_dt %}", "warning not-checked: sql/orders.sql"),
        ("SELECT 1\n{% if region %}", "error parse-error: sql/orders.sql"),
        ("SELECT 1 {# open", "error parse-error: sql/orders.sql"),
        (b"SELECT '\xe9'", "error parse-error: sql/orders.sql"),
        pytest.param("{{ " + "(" * 5000 + " }}", "error parse-error: sql/orders.sql", id="deep"),
        pytest.param(
            "{{ 1" + " + 1" * 5000 + " }}", "error parse-error: sql/orders.sql", id="long"
        ),
    ],
)
def test_a_fault_in_or_about_a_file_is_one_finding(scratch, sql, expected):
    scratch.write(CLEAN | FILES | sql_file(sql))
    scratch.expect([expected])


def test_a_nested_key_is_named_in_full(scratch):
    scratch.write(
        CLEAN
        | project_file(parameters="parameters: {a: {b: {logs: 1}}}\n")
        | sql_file("{{ a['b'].log }}")
    )
    (finding,) = scratch.findings()
    assert "`a.b.log`" in finding["message"]
    assert "`a.b.logs`" in finding["help"]


def test_a_parameter_in_mixed_case_gets_the_name_that_sayn_gives_it(scratch):
    scratch.write(
        CLEAN | project_file(parameters="parameters: {MinTotal: 1}\n") | sql_file("{{ MinTotal }}")
    )
    (finding,) = scratch.findings()
    assert "`mintotal`" in finding["help"]
