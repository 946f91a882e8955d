import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    sql_file,
    task_file,
)


@pytest.mark.parametrize(
    ("condition", "is_true"),
    [
        ("region == 'eu' and limit >= 10", True),
        ("region != 'eu' or limit < 10", False),
        ("region in ['us', 'ca']", False),
        ("'c' not in tables", True),
        ("not limit", False),
        ("limit + -10", False),
        ("region is none", False),
        ("region | upper ~ limit == 'EU10'", True),
        ("tables | length > 2", False),
        ("tables[-1] == 'b'", True),
        ("schemas.logs == schemas['logs']", True),
        ("task.name['or' | length:] == 'ders'", True),
        ("task.name.split('d')[0] == 'ers'", False),
        ("(region if limit else 'us') == 'eu'", True),
        ("absent | default(false)", False),
    ],
)
def test_a_condition_that_the_parameters_settle_rules_out_one_branch(scratch, condition, is_true):
    scratch.write(
        CLEAN | sql_file(f"{{% if {condition} %}}{{{{ x }}}}\n{{% else %}}{{{{ y }}}}{{% endif %}}")
    )
    scratch.expect([f"error unresolved-variable: {'{% if' if is_true else '{% else'}"])


@pytest.mark.parametrize(
    "condition",
    [
        "start_dt > '2024'",
        "9 ** 9 ** 9",
        "region > 1",
        "tables[5]",
        "1 < limit < 5",
        "[tables]",
        "(schemas or 1).x",
    ],
)
def test_any_other_condition_leaves_both_branches_open(scratch, condition):
    scratch.write(
        CLEAN | sql_file(f"{{% if {condition} %}}{{{{ x }}}}\n{{% else %}}{{{{ y }}}}{{% endif %}}")
    )
    scratch.expect(["error unresolved-variable: {% if", "error unresolved-variable: {% else"])


@pytest.mark.parametrize("doubled", ["a ~ a", "a + a", "[a, a]", "a.replace('e', a)"])
def test_a_value_cannot_grow_without_limit(scratch, doubled):
    scratch.write(
        CLEAN | sql_file("{% set a = 'ee' %}" + f"{{% set a = {doubled} %}}" * 100 + "{{ a }}")
    )
    scratch.expect([])


def test_a_file_name_is_worked_out_from_the_tasks_name(scratch):
    scratch.write(
        CLEAN
        | task_file('{type: sql, file_name: "{{ task.group }}/{{ task.name[:-1] if limit }}.sql"}')
        | {"sql/core/order.sql": "{{ x }}"}
    )
    scratch.expect(["error unresolved-variable: sql/core/order.sql"])
