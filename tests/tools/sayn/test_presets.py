import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
    sql_file,
    task_file,
)

QUERY = "{type: sql, file_name: orders.sql, materialisation: script, db: shop}"


@pytest.mark.parametrize(
    ("shared", "own", "task", "expected"),
    [
        (f"{{base: {QUERY}}}", "{}", "{preset: base}", []),
        ("{base: {type: sql, db: gone}}", f"{{base: {QUERY}}}", "{preset: base}", []),
        (f"{{base: {QUERY}}}", "{base: {preset: base, db: warehouse}}", "{preset: base}", []),
        (f"{{base: {QUERY}, child: {{preset: base}}}}", "{}", "{preset: child}", []),
        (
            "{base: {type: sql, file_name: orders.sql, materialisation: script, db: gone}}",
            "{}",
            "{preset: base, db: shop}",
            [],
        ),
        ("{unused: {type: sql, db: gone}}", "{}", QUERY, []),
        (
            "{base: {type: sql, file_name: orders.sql, materialisation: script, db: gone}}",
            "{}",
            "{preset: base}",
            ["# addition"],
        ),
        (f"{{Base: {QUERY}}}", "{}", "{preset: Base}", ["orders:"]),
        ("{}", "{}", "{preset: null}", ["orders:"]),
        ("{}", "{unused: {preset: gone}}", QUERY, ["unused"]),
        ("{base: {preset: own}}", f"{{own: {QUERY}}}", "{preset: base}", ["# addition"]),
    ],
)
def test_a_preset_is_looked_up_in_the_task_file_and_then_the_project(
    scratch, shared, own, task, expected
):
    scratch.write(CLEAN | project_file(f"presets: {shared}") | task_file(task, f"presets: {own}"))
    scratch.expect([f"error unresolved-binding: {place}" for place in expected])


@pytest.mark.parametrize(
    "presets", ["{a: {preset: a}}", "{a: {preset: b}, b: {preset: a}, c: {preset: a}}"]
)
def test_a_cycle_is_one_error_even_if_unused(scratch, presets):
    scratch.write(CLEAN | project_file(f"presets: {presets}"))
    scratch.expect(["error invalid-value: # addition"])


def test_maps_merge_and_lists_join(scratch):
    base = "{type: sql, materialisation: script, tags: [one], parameters: {a: 1}}"
    task = "{preset: base, file_name: orders.sql, tags: [two], parameters: {b: 2}}"
    scratch.write(CLEAN | project_file(f"presets: {{base: {base}}}") | task_file(task))
    scratch.write(sql_file("{{ a }} {{ b }}") | settings_file("default_run: -t tag:one tag:two"))
    scratch.expect([])


def test_the_third_preset_of_a_chain_is_lost(scratch):
    presets = "{top: {parameters: {a: 1}}, middle: {preset: top}, low: {preset: middle}}"
    task = "{preset: low, type: sql, file_name: orders.sql, materialisation: script}"
    scratch.write(
        CLEAN | project_file(f"presets: {presets}") | task_file(task) | sql_file("{{ a }}")
    )
    scratch.expect(["error unresolved-variable: {{ a }}", "warning ignored-setting: presets"])
