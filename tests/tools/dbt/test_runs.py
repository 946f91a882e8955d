import pytest

from tests.projects import within
from tests.tools.dbt.projects import DUCKDB, dbt, profiles, without_profiles, workflow

NEEDS_A_VAR = dbt(sql="{{ var('day') }}")
TWO_TARGETS = {
    "profiles.yml": profiles(
        "dev", dev=DUCKDB, prod="type: duckdb\npath: \"{{ env_var('PROD_DB') }}\""
    )
}
PROD_DB = "PROD_DB: 'md:dw'"


def runs(scratch):
    return [(run["project"], run["profile"]) for run in scratch.json("validate")["runs"]]


@pytest.mark.parametrize(
    ("command", "variables", "targets"),
    [
        ("dbt build", "", ["dev"]),
        ("dbt --log-format json run -t prod -s tag:a b", "", ["prod"]),
        ("dbt source freshness --target=prod", "", ["prod"]),
        ("dbt docs generate", "DBT_TARGET: prod", ["prod"]),
        ("dbt run", "DBT_TARGET: dev, DBT_ENGINE_TARGET: prod", ["prod"]),
        ("dbt deps && dbt ls -s run && dbt docs serve && dbt run --help", "", []),
    ],
)
def test_a_command_that_connects_is_a_run_of_its_target(scratch, command, variables, targets):
    scratch.write(dbt() | TWO_TARGETS | workflow(command, variables))
    assert runs(scratch) == [(".", target) for target in targets]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd shop && dbt build", []),
        ("dbt build --project-dir shop --profiles-dir shop", []),
        ("DBT_PROJECT_DIR=shop DBT_PROFILES_DIR=shop dbt build", []),
        ("dbt build --project-dir shop", ["error missing-value: dbt build"]),
        ("dbt build --profiles-dir shop", ["error ignored-setting: dbt build"]),
        ("cd shop && dbt build --profiles-dir ci", ["error missing-value: dbt build"]),
        ("cd shop && dbt build --profile other", ["error unknown-profile: dbt build"]),
        ("cd shop && dbt build --empty", ["error not-production-mode: dbt build"]),
        ("cd shop && dbt build --full-refresh", []),
    ],
)
def test_a_run_finds_its_files_as_dbt_does(scratch, command, expected):
    scratch.write(within("shop", dbt()) | workflow(command)).expect(expected)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("dbt build", ["error unresolved-variable: orders.sql"]),
        ("dbt build --vars '{other: 1}'", ["error unresolved-variable: orders.sql"]),
        ("dbt build --vars '{day: 1}'", []),
        ('dbt build --vars "{day: $(date)}"', []),
        ("dbt build --select other", []),
        ("dbt seed", []),
    ],
)
def test_a_run_must_pass_the_vars_of_the_models_that_it_builds(scratch, command, expected):
    scratch.write(NEEDS_A_VAR | workflow(command)).expect(expected)


@pytest.mark.parametrize("arguments", ['--target "$(cat t)"', "$(cat options)"])
def test_an_unknown_target_is_said_so_and_production_stands_in(scratch, arguments):
    scratch.write(dbt() | TWO_TARGETS | workflow(f"dbt build {arguments}", PROD_DB))
    scratch.expect(["warning not-checked: outputs"])
    assert runs(scratch) == [(".", "prod")]


def test_a_run_needs_the_variable_and_the_target_of_the_default(scratch):
    scratch.write(dbt() | {"profiles.yml": profiles("\"{{ env_var('STAGE') }}\"")})
    scratch.write(workflow("dbt build", "STAGE: prod")).expect([])
    scratch.write(workflow("dbt build", "STAGE: live")).expect(["error unknown-profile: target:"])
    scratch.write(workflow("dbt build"))
    scratch.expect(["error missing-value: dbt build"])


def test_a_profile_without_a_default_needs_the_command_to_name_a_target(scratch):
    scratch.write(dbt() | {"profiles.yml": profiles().replace("  target: prod\n", "")}).expect([])
    scratch.write(workflow("dbt build")).expect(["error unknown-profile: shop:"])


def test_a_profiles_file_that_a_step_writes_is_checked_there(scratch):
    command = f"cat > profiles.yml <<'END'\n{profiles(prod='type: duckdb')}END\ndbt build"
    scratch.write(without_profiles() | workflow(command))
    scratch.expect(["error local-resource: daily.yml"])


def test_a_profiles_file_that_is_written_from_a_secret_is_not_checked(scratch):
    command = 'mkdir ~/.dbt; echo "$P" > ~/.dbt/profiles.yml\ndbt build --target prod'
    scratch.write(without_profiles() | workflow(command, "P: '${{ secrets.P }}'"))
    scratch.expect(["warning not-checked: profile:"])


def test_a_run_that_is_not_complete_may_have_a_file_of_its_own(scratch):
    scratch.write(without_profiles() | {"ci/profiles.yml": profiles("dev", dev=DUCKDB)})
    scratch.write(workflow("source /etc/dbt.sh\ndbt build --target prod"))
    assert scratch.run("validate").status == 0


def test_a_dotenv_file_that_a_step_writes_supplies_variables(scratch):
    command = 'echo "$E" > .env\ndbt build --target prod'
    scratch.write(dbt() | TWO_TARGETS | workflow(command, "E: '${{ secrets.E }}'")).expect([])


def test_an_operation_needs_the_variables_of_its_macro(scratch):
    scratch.write(dbt() | {"macros/a.sql": "{% macro grant() %}{{ env_var('R') }}{% endmacro %}"})
    scratch.write(workflow("dbt run-operation grant")).expect(["error missing-value: grant"])
