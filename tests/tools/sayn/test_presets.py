import pytest

QUERY = "{type: sql, file_name: orders.sql, materialisation: script, db: shop}"


@pytest.mark.parametrize(
    ("shared", "own", "task", "expected"),
    [
        (f"{{base: {QUERY}}}", "{}", "{preset: base}", []),
        ("{base: {type: sql, db: gone}}", f"{{base: {QUERY}}}", "{preset: base}", []),
        (f"{{base: {QUERY}}}", "{base: {preset: base, db: warehouse}}", "{preset: base}", []),
        (f"{{base: {QUERY}, child: {{preset: base}}}}", "{}", "{preset: child}", []),
        (
            "{base: {type: sql, file_name: orders.sql, db: gone}}",
            "{}",
            "{preset: base, db: shop}",
            [],
        ),
        ("{unused: {type: sql, db: gone}}", "{}", QUERY, []),
        (
            "{base: {type: sql, file_name: orders.sql, db: gone}}",
            "{}",
            "{preset: base}",
            ["project.yaml:4"],
        ),
        (f"{{Base: {QUERY}}}", "{}", "{preset: Base}", ["tasks/core.yaml:2"]),
        ("{}", "{}", "{preset: null}", ["tasks/core.yaml:2"]),
        ("{}", "{unused: {preset: gone}}", QUERY, ["tasks/core.yaml:3"]),
        ("{base: {preset: own}}", f"{{own: {QUERY}}}", "{preset: base}", ["project.yaml:4"]),
    ],
)
def test_a_preset_is_looked_up_in_the_task_file_and_then_the_project(
    sayn, shared, own, task, expected
):
    sayn.project(f"presets: {shared}").task(task, f"presets: {own}")
    assert sayn.found() == [f"error unresolved-binding {place}" for place in expected]


@pytest.mark.parametrize(
    "presets", ["{a: {preset: a}}", "{a: {preset: b}, b: {preset: a}, c: {preset: a}}"]
)
def test_a_cycle_is_one_error_even_if_unused(sayn, presets):
    assert sayn.project(f"presets: {presets}").found() == ["error invalid-value project.yaml:4"]


def test_maps_merge_and_lists_join(sayn):
    sayn.project(
        "presets: {base: {type: sql, file_name: orders.sql, materialisation: script, tags: [one], parameters: {a: 1}}}"
    )
    sayn.task("{preset: base, tags: [two], parameters: {b: 2}}").sql("{{ a }} {{ b }}")
    assert sayn.profile("default_run: -t tag:one tag:two").found() == []


def test_the_third_preset_of_a_chain_is_lost(sayn):
    sayn.project(
        f"presets:\n  top: {{parameters: {{a: 1}}}}\n  middle: {{preset: top}}\n  low: {QUERY[:-1]}, preset: middle}}"
    )
    found = sayn.task("{preset: low}").sql("{{ a }}").found()
    assert sorted(found) == [
        "error unresolved-variable sql/orders.sql:1",
        "warning ignored-setting project.yaml:7",
    ]
