import pytest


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
def test_a_condition_that_the_parameters_settle_rules_out_one_branch(sayn, condition, is_true):
    sayn.sql(f"{{% if {condition} %}}{{{{ x }}}}\n{{% else %}}{{{{ y }}}}{{% endif %}}")
    assert sayn.found() == [f"error unresolved-variable sql/orders.sql:{1 if is_true else 2}"]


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
def test_any_other_condition_leaves_both_branches_open(sayn, condition):
    sayn.sql(f"{{% if {condition} %}}{{{{ x }}}}\n{{% else %}}{{{{ y }}}}{{% endif %}}")
    assert sayn.found() == [f"error unresolved-variable sql/orders.sql:{line}" for line in (1, 2)]


@pytest.mark.parametrize("doubled", ["a ~ a", "a + a", "[a, a]", "a.replace('e', a)"])
def test_a_value_cannot_grow_without_limit(sayn, doubled):
    assert (
        sayn.sql("{% set a = 'ee' %}" + f"{{% set a = {doubled} %}}" * 100 + "{{ a }}").found()
        == []
    )


def test_a_file_name_is_worked_out_from_the_tasks_name(sayn):
    sayn.task(
        '{type: sql, file_name: "{{ task.group }}/{% if limit %}{{ task.name[:-1] }}{% endif %}.sql"}'
    )
    assert sayn.write({"sql/core/order.sql": "{{ x }}"}).found() == [
        "error unresolved-variable sql/core/order.sql:1"
    ]
