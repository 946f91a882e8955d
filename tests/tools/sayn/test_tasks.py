import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
    task_file,
)

PRESET = "presets: {script: {type: sql, materialisation: script}}\n"
MODELS = {"sql/models/revenue.sql": "SELECT 1", "sql/models/old/refunds.sql": "{{ typo }}"}


@pytest.mark.parametrize(
    ("properties", "rule"),
    [
        ("{file_name: orders.sql}", "invalid-value"),
        ("{type: query}", "invalid-value"),
        ("{type: test, file_name: orders.sql}", "invalid-value"),
        ("{type: sql}", "invalid-value"),
        ("{type: sql, file_name: {{ task.name }}}", "invalid-value"),
        ("{type: copy, source: {table: a}, destination: {table: a}}", "invalid-value"),
        ("{type: sql, file_name: order.sql}", "unresolved-binding"),
        ("{type: dummy, parents: [refunds]}", "unresolved-binding"),
    ],
)
def test_a_task_that_sayn_cannot_make_is_one_error(scratch, properties, rule):
    scratch.write(CLEAN | task_file(properties))
    scratch.expect([f"error {rule}: orders:"])


def test_a_broken_task_does_not_also_fail_what_names_it(scratch):
    scratch.write(
        CLEAN
        | task_file("{type: query}", "  totals: {type: dummy, parents: [orders]}")
        | settings_file("default_run: -t orders")
    )
    scratch.expect(["error invalid-value: orders:"])


def test_a_task_name_is_unique_across_files(scratch):
    scratch.write(CLEAN | {"tasks/more.yaml": "tasks: {Orders: {type: dummy}}"})
    scratch.expect(["error duplicate-key: tasks/more.yaml"])


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("models: {preset: script, file_name: '{{ task.group }}/*.sql'}", []),
        (
            "models: {preset: script, file_name: 'models/**/*.sql'}",
            ["error unresolved-variable: sql/models/old/refunds.sql"],
        ),
        (
            "models: {preset: script, file_name: '{{ folder }}/*.sql'}",
            ["error unresolved-variable: # addition"],
        ),
        (
            "models: {preset: script, file_name: '{{ task.name }}.sql'}",
            ["error unresolved-variable: # addition"],
        ),
        (
            "models: {preset: script, file_name: 'model/*.sql'}",
            ["error unresolved-binding: # addition"],
        ),
        (
            "models: {preset: script, file_name: '{{ start_dt }}/*.sql'}",
            ["error not-checked: # addition"],
        ),
        (
            "models: {preset: script, file_name: 'models/[a-z]*.sql'}",
            [],
        ),
        ("models: {type: dummy}", ["error invalid-value: # addition"]),
        ("models: {preset: gone}", ["error unresolved-binding: # addition"]),
        ("core: {preset: script, file_name: 'models/*.sql'}", ["error duplicate-key: # addition"]),
    ],
)
def test_a_group_makes_a_task_of_each_matching_file(scratch, group, expected):
    scratch.write(
        CLEAN
        | MODELS
        | project_file(f"{PRESET}groups: {{{group}}}")
        | task_file("{type: dummy, parents: [revenue]}")
    )
    scratch.expect(expected)


def test_a_key_of_a_group_replaces_its_presets_whole(scratch):
    presets = "presets: {base: {type: sql, parameters: {a: 1}}}\n"
    groups = "groups: {models: {preset: base, file_name: 'models/*.sql', parameters: {b: 2}}}"
    scratch.write(CLEAN | project_file(presets + groups) | {"sql/models/m.sql": "{{ b }}\n{{ a }}"})
    scratch.expect(["error unresolved-variable: {{ a }}"])


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("{file_name: orders.sql, db: shop}", []),
        ("{file_name: orders.sql, db: gone}", ["warning not-checked: tests:"]),
        ("{file_name: broken.sql}", ["warning not-checked: sql/broken.sql"]),
        ('{file_name: "{{ tables | first }}"}', []),
        ("{preset: gone}", ["error unresolved-binding: tests:"]),
    ],
)
def test_a_fault_that_only_a_data_test_meets_is_a_warning(scratch, test, expected):
    scratch.write(
        CLEAN | task_file("{type: dummy}", f"tests: {{check: {test}}}") | {"sql/broken.sql": "{{"}
    )
    scratch.expect(expected)


@pytest.mark.parametrize("link", ["sql", "sql/models", None])
def test_a_group_in_a_linked_or_ignored_folder_is_not_taken_for_empty(scratch, link):
    groups = "groups: {models: {preset: script, file_name: 'models/*.sql'}}"
    root = scratch.write(CLEAN | MODELS | project_file(PRESET + groups)).root
    if link:
        (root / link).rename(root / "elsewhere")
        (root / link).symlink_to(root / "elsewhere")
    else:
        scratch.write({".gitignore": "settings.yaml\nsql/models/"})
    scratch.stage().expect(["error not-checked: groups:"])
