import pytest

from tests.tools.dbt.projects import dbt, fixed, profiles

MODELS = {
    "models/marts/revenue.py": "",
    "models/marts/customers_v2.sql": "select 1",
    "models/old/gone.sql": "select 1",
    ".dbtignore": "models/old/\n",
}


@pytest.mark.parametrize(
    "project",
    [
        "models:\nseeds:\non-run-start: select 1",
        "require-dbt-version: '>=1.0.0,<3.0.0-rc1'",
        "vars: {unused: \"{{ var('other') }}\"}",
        "models: {shop: {+enabled: \"{{ (target.type == 'duckdb') | as_bool }}\"}}",
        "models: {shop: {+schema: \"{{ var('a', target.role) }}\"}}",
        "models: {shop: {marts: {revenue: {+tags: a}, customers: {v2: {+tags: a}}}}}",
        "models: {shop: {+meta: {a: {b: 1}}}}",
        "vars: {a: 1}\nmodels: {shop: {+post-hook: \"{{ var('a') }} {{ this }}\"}}",
    ],
)
def test_a_working_project_file_passes(scratch, project):
    scratch.write(dbt(project=project) | MODELS).expect([], "--live")


@pytest.mark.parametrize(
    ("project", "expected"),
    [
        ("model_paths: [models]", "error unknown-key: model_paths"),
        ("model-paths: models", "error invalid-value: model-paths"),
        ("version: '1.0'\nversion: '2.0'", "warning duplicate-key: 2.0"),
        ("require-dbt-version: '>=1.5'", "error invalid-value: require"),
        ("require-dbt-version: '>=1.5.0, <2.0.0'", "error invalid-value: require"),
        (
            "vars: {a: 1}\nmodels: {+schema: \"{{ var('a') }}\"}",
            "error unresolved-variable: +schema",
        ),
        ("on-run-end: \"grant {{ env_var('ROLE') }}\"", "error missing-value: on-run-end"),
        ("query-comment: \"{{ env_var('JOB') }}\"", "error missing-value: query-comment"),
        ("models: {shop: {mart: {+tags: a}}}", "warning ignored-setting: mart"),
        ("models: {shop: {old: {+tags: a}}}", "warning ignored-setting: old"),
        ("models:\n  shop: {+tags: a}\n  marts: {+tags: a}", "warning ignored-setting: marts"),
    ],
)
def test_a_faulty_project_file_is_one_finding(scratch, project, expected):
    scratch.write(dbt(project=project) | MODELS).expect([expected], "--live")


def test_a_misspelt_folder_is_renamed(scratch):
    scratch.write(dbt(project="models: {shop: {mart: {+tags: a}}}") | MODELS)
    assert "{marts: " in fixed(scratch, "dbt_project.yml")


def test_a_linked_folder_may_hold_any_model(scratch):
    scratch.write(dbt(project="models: {shop: {linked: {a: {+tags: a}}}}") | {"other/a.sql": ""})
    (scratch.root / "models/linked").symlink_to("../other")
    scratch.stage().expect([])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"packages.yml": "packages: [{package: a/b}]"}, ["error invalid-pin: a/b"]),
        ({"dependencies.yml": "packages: [{git: a.git}]"}, ["warning invalid-pin: a.git"]),
        ({"packages.yml": "packages: [{git: a.git}]", "package-lock.yml": ""}, []),
        ({"packages.yml": "packages: [{git: a.git, revision: v1}]"}, []),
        (
            {"packages.yml": "packages: [{local: \"{{ env_var('DBT_ENV_SECRET_A') }}\"}]"},
            ["error missing-value: local"],
        ),
        ({"dependencies.yml": "packages: [{local: \"{{ env_var('A') }}\"}]"}, []),
        (
            {"selectors.yml": "selectors: \"{{ env_var('A') }}\""},
            ["error missing-value: selectors"],
        ),
        ({"packages.yml": "packages: [\n"}, ["error parse-error: packages.yml"]),
    ],
)
def test_the_files_beside_the_project_file_are_checked(scratch, files, expected):
    scratch.write(dbt() | files).expect(expected, "--live")


@pytest.mark.parametrize(
    ("requirement", "project", "expected"),
    [
        ("dbt-core==1.7.4", "data_tests: {}", ["error legacy-key: data_tests"]),
        ("dbt-core>=1.5,<1.7", "flags: {}", ["error legacy-key: flags"]),
        ("dbt-postgres==1.7.4", "data_tests: {}", ["error legacy-key: data_tests"]),
        ("dbt-core>=1.5", "data_tests: {}", []),
        ("dbt-core==1.9.0", "require-dbt-version: 1.9.0", []),
        ("dbt-core==1.9.0", "require-dbt-version: 1.8.0\nflags: {version_check: false}", []),
        ("dbt==2.0.0", "", ["warning not-checked: dbt"]),
        ("dbt-core>=2", "", ["warning not-checked: dbt"]),
    ],
)
def test_the_pinned_version_decides(scratch, requirement, project, expected):
    scratch.write(dbt(project=project) | {"requirements.txt": f"{requirement}\ndbt-duckdb"})
    scratch.expect(expected)


def test_a_variable_switches_the_version_check_off(scratch):
    scratch.write(dbt(project="require-dbt-version: '>1.9.0'"))
    scratch.write({"requirements.txt": "dbt-core==1.9.0\ndbt-duckdb"})
    scratch.expect(["error invalid-value: require"])
    scratch.expect([], env={"DBT_VERSION_CHECK": "false"})


def test_an_old_version_ignores_the_variable_that_names_the_target(scratch):
    scratch.write(dbt() | {"requirements.txt": "dbt-core==1.7.0\ndbt-duckdb"})
    scratch.expect(["warning ignored-setting: prod:"], env={"DBT_TARGET": "other"})


def test_vars_yml_counts_from_1_12_on_and_excludes_the_projects_own_vars(scratch):
    scratch.write(dbt(sql="{{ var('days') }}") | {"vars.yml": "vars: {days: 3}"}).expect([])
    scratch.write(dbt(project="vars: {days: 4}")).expect(["error duplicate-key: vars"])
    scratch.write(dbt(sql="{{ var('days') }}"))
    scratch.write({"requirements.txt": "dbt-core==1.11.0\ndbt-duckdb"})
    scratch.expect(["error unresolved-variable: days"])


def test_flags_cannot_also_be_given_in_their_old_place(scratch):
    old_place = {"profiles.yml": profiles() + "config: {use_colors: false}"}
    scratch.write(dbt() | old_place).expect([])
    scratch.write(dbt(project="flags: {fail_fast: true}") | old_place)
    scratch.expect(["error duplicate-key: flags"])


@pytest.mark.parametrize("pattern", ["!", "[[a]", "[z-a]"])
def test_an_odd_pattern_in_dbtignore_hides_nothing(scratch, pattern, recwarn):
    scratch.write(dbt(sql="{{ var('x') }}") | {".dbtignore": pattern})
    scratch.expect(["error unresolved-variable: orders.sql"])
    assert not recwarn


def test_a_misspelt_config_is_a_warning_and_is_renamed(scratch):
    project = """
        models:
          shop:
            +materialised: table
            +partition_by: {feild: day}
            +meta: {tag: a}
            +labels: {a: b}
            +copy_grants: true
            +query_tag: nightly
    """
    scratch.write(dbt(project=project)).expect(["warning unknown-key: +materialised"])
    assert "+materialized" in fixed(scratch, "dbt_project.yml")


def test_a_folder_that_a_template_names_is_said_to_be_unchecked(scratch):
    project = """
        model-paths: ["{{ env_var('MODELS', 'models') }}"]
        models: {shop: {orders: {+materialized: table}}}
    """
    scratch.write(dbt(project=project)).expect(["warning not-checked: model-paths"])


def test_the_older_spelling_of_model_paths_is_read(scratch):
    scratch.write(dbt(project="source-paths: [sql]") | {"sql/a.sql": "{{ var('x') }}"})
    scratch.expect(["error unresolved-variable: sql/a.sql"])
    scratch.write(dbt(project="model-paths: [models]\nsource-paths: [sql]"))
    scratch.expect(["error duplicate-key: source-paths"])
