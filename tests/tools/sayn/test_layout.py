import pytest

TASKS = "tasks: {refunds: {type: dummy}}"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tasks/more.yml", ["error ignored-setting tasks/more.yml:1"]),
        ("settings.yml", ["error ignored-setting settings.yml:1"]),
        ("project.yml", ["error ignored-setting project.yml:1"]),
        ("tasks/old/more.yaml", ["warning ignored-setting tasks/old/more.yaml:1"]),
        ("tasks/more.example.yml", []),
        ("tasks/notes.md", []),
        ("mkdocs.yml", []),
    ],
)
def test_a_file_that_sayn_passes_over_is_reported(sayn, name, expected):
    assert sayn.write({name: TASKS}).found() == expected


def test_an_excluded_folder_is_not_reported_but_its_sql_still_makes_tasks(sayn):
    sayn.project(
        "groups: {models: {type: sql, file_name: 'models/*.sql', materialisation: script}}"
    )
    sayn.write(
        {
            "prodgate.toml": 'exclude = ["sql/**", "tasks/old/**"]',
            "sql/models/m.sql": "",
            "tasks/old/a.yaml": "",
        }
    )
    assert sayn.found() == []


def test_a_project_below_the_top_finds_its_own_files(sayn):
    sayn.project("groups: {models: {type: sql, file_name: 'models/*.sql'}}").write(
        {"sql/models/m.sql": "{{ typo }}"}
    )
    sayn.files = {f"données [1]/{name}": text for name, text in sayn.files.items()}
    assert sayn.found() == ["error unresolved-variable données [1]/sql/models/m.sql:1"]


def test_a_template_is_a_layer_only_when_it_is_named(sayn):
    sayn.credential("{type: sqlite, database: ':memory:'}")
    sayn.write({"sample_settings.yaml": sayn.files["settings.yaml"]}).profile()
    assert sayn.found() == []
    assert sayn.found("sample_settings.yaml") == ["error local-resource sample_settings.yaml:6"]


def test_a_settings_file_with_no_project_is_checked_by_itself(sayn):
    sayn.profile("default_run: -x group:extract").write(
        {"tasks/core.yaml": None, "project.yaml": None}
    )
    sayn.write(
        {
            "deploy/live.yaml": sayn.files["settings.yaml"].replace("main.db", "':memory:'"),
            "settings.yaml": None,
        }
    )
    assert sayn.found("deploy/live.yaml") == ["error local-resource deploy/live.yaml:6"]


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
def test_a_secret_is_found_in_any_exposed_file_of_the_project(sayn, name, text):
    assert sayn.write({name: text}).found() == [f"error inline-secret {name}:1"]


def test_columns_that_sound_secret_are_no_secrets(sayn):
    sayn.sql(
        "UPDATE users SET\n  password = crypt(fresh, gen_salt('blowfish')),\n  api_key = keys.value2"
    )
    assert sayn.found() == []


@pytest.mark.parametrize(
    "saved", [lambda text: text.replace("\n", "\r\n"), lambda text: f"\ufeff{text}"]
)
def test_line_ends_and_a_byte_order_mark_change_nothing(sayn, saved):
    sayn.sql("SELECT 1\nFROM {{ typo }}")
    sayn.write(
        {name: saved(text).encode() for name, text in sayn.files.items() if name != ".gitignore"}
    )
    assert sayn.found() == ["error unresolved-variable sql/orders.sql:2"]
