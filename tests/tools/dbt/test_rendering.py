import pytest

from tests.tools.dbt.projects import PASSWORD, dbt, fixed, postgres


@pytest.mark.parametrize(
    ("key", "template", "value", "expected"),
    [
        ("port", "{{ env_var('V') | int }}", "6432", 6432),
        ("port", "{{ env_var('V') | as_number }}", "6432", 6432),
        ("port", "{{ env_var('V') | as_native }}", "6432", 6432),
        ("port", "{{ env_var('UNSET', 6432) }}", "", 6432),
        ("port", "{% if true %}{{ env_var('V') | int }}{% endif %}", "6432", 6432),
        ("autocommit", "{{ env_var('V') | as_bool }}", "True", True),
        ("autocommit", "{{ env_var('V') | lower == 'true' }}", "TRUE", True),
        ("schema", "{{ env_var('V') | as_text }}", "007", "007"),
        ("schema", "{{ 7 }}", "", "7"),
        ("schema", "x_{{ env_var('V', 'd') }}", "", "x_"),
        ("schema", "{{ env_var('UNSET', default=env_var('V')) }}", "core", "core"),
        ("schema", "{{ 'a' if true else env_var('UNSET') }}", "", "a"),
        ("schema", "{{ var('schema', 'core') }}", "", "core"),
    ],
)
def test_a_template_gives_the_value_that_dbt_gives(scratch, key, template, value, expected):
    scratch.write(dbt(postgres(**{key: f'"{template}"'})))
    env = PASSWORD | {"V": value}
    scratch.expect([], "--live", env=env)
    assert scratch.values("--live", env=env)["target"][key] == expected


@pytest.mark.parametrize(
    ("key", "written", "value", "expected"),
    [
        ("port", "\"{{ env_var('V') }}\"", "1", "error invalid-value"),
        ("port", "\"5{{ env_var('V') | int }}\"", "1", "error invalid-value"),
        ("port", "\"{{ env_var('V') | int }}\"", "many", "error invalid-value"),
        ("port", "\"{{ env_var('V') | as_number }}\"", "", "error invalid-value"),
        ("port", "\"{{ env_var('DBT_ENV_SECRET_V') }}\"", "1", "error invalid-value"),
        ("port", "\"{{ env_var('DBT_ENV_SECRET_V') | as_number }}\"", "1", "error invalid-value"),
        ("autocommit", "\"{{ env_var('V') | as_bool }}\"", "true", "error invalid-value"),
        ("role", "\"{{ env_var('DBT_ENV_SECRET_V') | lower }}\"", "a", "error invalid-value"),
        ("role", '"' + "{{ env_var('DBT_ENV_SECRET_V') }}" * 2 + '"', "a", "error invalid-value"),
        ("role", "\"{{ env_var('UNSET', none) }}\"", "", "error missing-value"),
        ("role", "\"{{ env_var('UNSET') | default('a') }}\"", "", "error missing-value"),
        ("role", "\"{{ env_var('V', env_var('UNSET')) }}\"", "a", "error missing-value"),
        ("host", "\"{{ env_var('V') }}\"", "", "error missing-value"),
        ("role", '"{{ target.name }}"', "", "error unresolved-variable"),
        ("role", '"${{ secrets.ROLE }}"', "", "error unresolved-variable"),
        ("role", "\"{{ var('role') }}\"", "", "error unresolved-variable"),
        ("role", "\"{{ env_var('V') | nosuch }}\"", "a", "error unresolved-variable"),
        ("role", "\"{ env_var('V') }\"", "a", "error unresolved-variable"),
        ("role", "\"{{ env_var('V') \"", "a", "error parse-error"),
        ("role", '"{{ ' + "(" * 3000 + ' }}"', "", "error parse-error"),
        ("role", "!env V", "a", "error parse-error"),
        ("role", "\"{{ local_md5(env_var('V')) }}\"", "a", "warning not-checked"),
        ("role", '"{{ env_var(invocation_id) }}"', "a", "warning not-checked"),
    ],
    ids=lambda value: value[:50],
)
def test_a_template_that_cannot_work_is_one_finding(scratch, key, written, value, expected):
    scratch.write(dbt(postgres(**{key: written})))
    env = PASSWORD | {"V": value, "DBT_ENV_SECRET_V": value}
    scratch.expect([f"{expected}: {key}:"], "--live", env=env)


@pytest.mark.parametrize("password", ["a{{b", "a{%b"])
def test_a_password_that_is_no_template_is_only_a_secret(scratch, password):
    scratch.write(dbt(postgres(password=f'"{password}<<secret:password>>"')))
    scratch.expect(["error inline-secret: password"])


def test_a_name_inside_a_password_is_never_printed(scratch):
    scratch.write(dbt(postgres(password='"a{{CopperMaple43}}b"')))
    assert "CopperMaple" not in scratch.run("validate").stdout


def test_a_secret_variable_is_masked_under_any_key(scratch):
    scratch.write(dbt(postgres(role="\"x{{ env_var('DBT_ENV_SECRET_ROLE') }}\"")))
    shown = scratch.run("show", "--live", env=PASSWORD | {"DBT_ENV_SECRET_ROLE": "reader"}).stdout
    assert "target.role" in shown
    assert "reader" not in shown


def test_a_default_counts_only_once_a_source_of_variables_is_in_sight(scratch):
    scratch.write(dbt("type: duckdb\npath: \"{{ env_var('DB', ':memory:') }}\""))
    scratch.expect([])
    scratch.write({"prodgate.toml": "[profile.prod]\nprovides = ['OTHER']"})
    scratch.expect(["error local-resource: path"])


def test_an_integer_default_fails_once_the_variable_is_declared(scratch):
    scratch.write(dbt("type: duckdb\npath: a.db\nthreads: \"{{ env_var('N', 4) }}\""))
    scratch.expect([])
    scratch.write({"prodgate.toml": "[profile.prod]\nprovides = ['N']"})
    scratch.expect(["error invalid-value: threads"])


@pytest.mark.parametrize(
    ("key", "written", "repaired"),
    [
        ("port", "\"{{ env_var('V') }}\"", "\"{{ env_var('V') | int }}\""),
        ("autocommit", "\"{{env_var('V')}}\"", "\"{{env_var('V') | lower == 'true'}}\""),
        ("port", "'5432'", "5432"),
        ("autocommit", "'True'", "true"),
        ("role", "{{ env_var('V') }}", "\"{{ env_var('V') }}\""),
        ("type", "postgresql", "postgres"),
    ],
)
def test_a_fix_repairs_the_value(scratch, key, written, repaired):
    scratch.write(dbt(postgres(**{key: written})))
    env = PASSWORD | {"V": "5432"}
    assert f" {key}: {repaired}\n" in fixed(scratch, "profiles.yml", env=env)
    scratch.expect([], env=env)
