import pytest

from tests.projects import dlt
from tests.tools.dlt.samples import FIELDS, LOGIN

PROJECT_FILE = """\
pipelines: {orders: {source: rest_api, destination: wh, dataset_name: raw}}
sources: {rest_api: {client: {}, resources: []}}
destinations:
  wh:
    type: duckdb
    credentials: %s
profiles: {prod: {}}
"""


def fixed(scratch, path, *options, env=None):
    """The text of a file after its fixes, which must leave no finding."""
    scratch.run("validate", "--fix", "--unsafe-fixes", *options, env=env)
    scratch.expect([], *options, env=env)
    return (scratch.root / path).read_text()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[load]\nwokers = 4  # tuned\n", "[load]\nworkers = 4  # tuned\n"),
        ("[runtme]\nlog_level = 'INFO'\n", "[runtime]\nlog_level = 'INFO'\n"),
        (
            "[destinations.postgres]\ncreate_indexes = false\n",
            "[destination.postgres]\ncreate_indexes = false\n",
        ),
        ("[load]\nraise_on_failed_jobs = false\n", "[load]\nraise_on_failed_jobs = true\n"),
        ('[schema]\nnaming = "snakecase"\n', '[schema]\nnaming = "snake_case"\n'),
    ],
)
def test_a_fix_in_the_config_file(scratch, before, after):
    scratch.write(dlt(before, destination="postgres"))
    assert fixed(scratch, ".dlt/config.toml", env=LOGIN) == after


def test_a_key_moves_to_its_section(scratch):
    scratch.write(dlt("[runtime]\nworkers = 4\n\n[load]\nraise_on_max_retries = 5\n"))
    assert "workers = 4" in fixed(scratch, ".dlt/config.toml").partition("[load]")[2]


def test_a_misspelt_field_of_a_login_is_renamed(scratch):
    secrets = "[destination.postgres.credentials]\n" + FIELDS.replace("database", "databse")
    scratch.write(dlt(secrets=secrets, destination="postgres"))
    assert 'database = "analytics"' in fixed(scratch, ".dlt/secrets.toml")


def test_a_variable_in_an_env_file_is_renamed(scratch):
    scratch.write(dlt() | {"prod.env": "LOAD_WORKERS=4\n"})
    assert fixed(scratch, "prod.env", "--env-file", "prod.env") == "LOAD__WORKERS=4\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("${tmp_dir}shop.db", '"{local_dir}/shop.db"'),
        ("'${tmp_dir}shop.db'", "'{local_dir}/shop.db'"),
        ("data/${current_profile}.db", "data/{current_profile}.db"),
    ],
)
def test_the_old_syntax_of_a_variable_is_respelt(scratch, before, after):
    scratch.write({"dlt.yml": PROJECT_FILE % before, "requirements.txt": "dlt-plus==0.17.0"})
    assert fixed(scratch, "dlt.yml") == PROJECT_FILE % after


def test_no_fix_is_safe_because_each_changes_what_production_does(scratch):
    scratch.write(dlt("[load]\nwokers = 4\n"))
    scratch.run("validate", "--fix")
    scratch.expect(["warning unknown-key: wokers"])
