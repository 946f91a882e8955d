import pytest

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
def test_a_task_that_sayn_cannot_make_is_one_error(sayn, properties, rule):
    assert sayn.task(properties).found() == [f"error {rule} tasks/core.yaml:2"]


def test_a_broken_task_does_not_also_fail_what_names_it(sayn):
    sayn.task("{type: query}", "  totals: {type: dummy, parents: [orders]}").profile(
        "default_run: -t orders"
    )
    assert sayn.found() == ["error invalid-value tasks/core.yaml:2"]


def test_a_task_name_is_unique_across_files(sayn):
    sayn.write({"tasks/more.yaml": "tasks: {Orders: {type: dummy}}"})
    assert sayn.found() == ["error duplicate-key tasks/more.yaml:1"]


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("models: {type: sql, file_name: '{{ task.group }}/*.sql'}", []),
        (
            "models: {type: sql, file_name: 'models/**/*.sql'}",
            ["error unresolved-variable sql/models/old/refunds.sql:1"],
        ),
        (
            "models: {type: sql, file_name: '{{ folder }}/*.sql'}",
            ["error unresolved-variable project.yaml:4"],
        ),
        (
            "models: {type: sql, file_name: '{{ task.name }}.sql'}",
            ["error unresolved-variable project.yaml:4"],
        ),
        (
            "models: {type: sql, file_name: 'model/*.sql'}",
            ["error unresolved-binding project.yaml:4"],
        ),
        (
            "models: {type: sql, file_name: '{{ tables | first }}/*.sql'}",
            ["warning not-checked project.yaml:4"],
        ),
        (
            "models: {type: sql, file_name: 'models/[a-z]*.sql'}",
            ["warning not-checked project.yaml:4"],
        ),
        ("models: {type: dummy}", ["error invalid-value project.yaml:4"]),
        ("models: {preset: gone}", ["error unresolved-binding project.yaml:4"]),
        ("core: {type: sql, file_name: 'models/*.sql'}", ["error duplicate-key project.yaml:4"]),
    ],
)
def test_a_group_makes_a_task_of_each_matching_file(sayn, group, expected):
    sayn.write(MODELS).project(f"groups: {{{group}}}").task("{type: dummy, parents: [revenue]}")
    assert sayn.found() == expected


def test_a_key_of_a_group_replaces_its_presets_whole(sayn):
    sayn.project(
        "presets: {base: {type: sql, parameters: {a: 1}}}\n"
        "groups: {models: {preset: base, file_name: 'models/*.sql', parameters: {b: 2}}}"
    )
    assert sayn.write({"sql/models/m.sql": "{{ b }}\n{{ a }}"}).found() == [
        "error unresolved-variable sql/models/m.sql:2"
    ]


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("{file_name: orders.sql, db: shop}", []),
        ("{file_name: orders.sql, db: gone}", ["warning not-checked tasks/core.yaml:3"]),
        ("{file_name: broken.sql}", ["warning not-checked sql/broken.sql:1"]),
        ('{file_name: "{{ tables | first }}"}', []),
        ("{preset: gone}", ["error unresolved-binding tasks/core.yaml:3"]),
    ],
)
def test_a_fault_that_only_a_data_test_meets_is_a_warning(sayn, test, expected):
    sayn.task("{type: dummy}", f"tests: {{check: {test}}}").write({"sql/broken.sql": "{{"})
    assert sayn.found() == expected


@pytest.mark.parametrize("link", ["sql", "sql/models", None])
def test_a_group_in_a_linked_or_ignored_folder_is_not_taken_for_empty(sayn, link):
    sayn.write(MODELS | {".gitignore": "settings.yaml" if link else "settings.yaml\nsql/models/"})
    root = sayn.project("groups: {models: {type: sql, file_name: 'models/*.sql'}}").saved().root
    if link:
        (root / link).rename(root / "elsewhere")
        (root / link).symlink_to(root / "elsewhere")
    assert sayn.scratch.stage().found() == ["warning not-checked project.yaml:4"]
