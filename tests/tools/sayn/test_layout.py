import pytest

from tests.projects import within
from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
    sql_file,
)

IN_MEMORY = settings_file(warehouse="{type: sqlite, database: ':memory:'}")["settings.yaml"]
TASKS = "tasks: {refunds: {type: dummy}}"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tasks/more.yml", ["error ignored-setting: tasks/more.yml"]),
        ("settings.yml", ["warning ignored-setting: settings.yml"]),
        ("project.yml", ["warning ignored-setting: project.yml"]),
        ("tasks/core.yml", ["warning ignored-setting: tasks/core.yml"]),
        ("tasks/old/more.yaml", ["warning ignored-setting: tasks/old/more.yaml"]),
        ("tasks/more.example.yml", []),
        ("tasks/notes.md", []),
        ("mkdocs.yml", []),
    ],
)
def test_a_file_that_sayn_passes_over_is_reported(scratch, name, expected):
    scratch.write(CLEAN | {name: TASKS})
    scratch.expect(expected)


def test_an_excluded_folder_is_not_reported_but_its_sql_still_makes_tasks(scratch):
    scratch.write(
        CLEAN
        | project_file(
            "groups: {models: {type: sql, file_name: 'models/*.sql', materialisation: script}}"
        )
        | {
            "prodgate.toml": 'exclude = ["sql/**", "tasks/old/**"]',
            "sql/models/m.sql": "",
            "tasks/old/a.yaml": "",
        }
    )
    scratch.expect([])


def test_a_project_below_the_top_finds_its_own_files(scratch):
    files = CLEAN | project_file("groups: {models: {type: sql, file_name: 'models/*.sql'}}")
    scratch.write(within("données [1]", files | {"sql/models/m.sql": "{{ typo }}"}))
    scratch.expect(["error unresolved-variable: données [1]/sql/models/m.sql"])


def test_a_template_is_a_layer_only_when_it_is_named(scratch):
    scratch.write(CLEAN | {"sample_settings.yaml": IN_MEMORY}).expect([])
    scratch.expect(["error local-resource: sample_settings.yaml"], "sample_settings.yaml")


def test_a_settings_file_with_no_project_is_checked_by_itself(scratch):
    scratch.write({"deploy/live.yaml": IN_MEMORY})
    scratch.expect(["error local-resource: deploy/live.yaml"], "deploy/live.yaml")


@pytest.mark.parametrize("name", ["project.yml", "Project.yaml", "project.yaml.txt"])
def test_a_misnamed_project_file_is_named_as_the_cause(scratch, name):
    scratch.write({name: CLEAN["project.yaml"], "tasks/core.yaml": TASKS})
    (finding,) = scratch.expect([f"error ignored-setting: {name}"])
    assert finding["help"] == "rename it to project.yaml"


@pytest.mark.parametrize("text", ["", "# Nothing yet.\n"])
def test_an_emptied_project_file_beside_tasks_is_an_error(scratch, text):
    scratch.write({"project.yaml": text, "tasks/core.yaml": TASKS})
    (finding,) = scratch.expect(["error invalid-value: project.yaml"])
    assert "required_credentials" in finding["help"]


def test_tasks_and_settings_need_a_project_file(scratch):
    scratch.write(settings_file() | {".gitignore": "settings.yaml", "tasks/core.yaml": TASKS})
    (finding,) = scratch.expect(["error unresolved-binding: settings.yaml"])
    assert "`project.yaml` does not exist" in finding["message"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("settings.yaml.bak", "credentials: {a: {password: <<secret:password>>}}"),
        ("tasks/more.yaml", "tasks: {a: {type: dummy, parameters: {api_key: <<secret:api_key>>}}}"),
        (
            "sql/stage.sql",
            "CREATE STAGE s CREDENTIALS = (AWS_SECRET_KEY = '<<secret:aws_secret>>')",
        ),
        ("sql/fetch.sql", "SELECT fetch('<<secret:github>>')"),
    ],
)
def test_a_secret_is_found_in_any_exposed_file_of_the_project(scratch, name, text):
    scratch.write(CLEAN | {name: text})
    scratch.expect([f"error inline-secret: {name}"])


def test_columns_that_sound_secret_are_no_secrets(scratch):
    scratch.write(
        CLEAN
        | sql_file(
            "UPDATE users SET\n  password = crypt(fresh, gen_salt('blowfish')),\n"
            "  api_key = keys.value2"
        )
    )
    scratch.expect([])


@pytest.mark.parametrize(("start", "line_end"), [("", "\r\n"), ("\ufeff", "\n")])
def test_line_ends_and_a_byte_order_mark_change_nothing(scratch, start, line_end):
    for name, text in (CLEAN | sql_file("SELECT 1\nFROM {{ typo }}")).items():
        scratch.write({name: (start + text.replace("\n", line_end)).encode()})
    scratch.expect(["error unresolved-variable: FROM {{ typo }}"])
