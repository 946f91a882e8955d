import pytest

from prodgate.documents.limits import MAX_BYTES
from tests.projects import CLEAN, dlt, within

LOGIN = 'password = "<<secret:password>>"\n'
DOTENV = {".env": "API_KEY=<<secret:api_key>>\n"}


def test_a_dotenv_file_above_many_projects_is_reported_once(scratch):
    scratch.write(within("a", CLEAN) | within("b", CLEAN) | DOTENV).stage()
    scratch.expect(["error inline-secret: API_KEY"])


def test_a_token_pasted_into_our_own_configuration_is_found(scratch):
    scratch.write(
        CLEAN | {"prodgate.toml": 'profile.production.provides = ["<<secret:github>>"]'}
    ).stage()
    scratch.expect(["error inline-secret: provides"])


def test_an_ignored_or_excluded_file_is_left_alone(scratch):
    config = {".gitignore": ".env\n", "prodgate.toml": 'exclude = ["old/**"]'}
    scratch.write(CLEAN | DOTENV | within("old", DOTENV) | config).stage().expect([])


def test_a_file_too_large_to_search_is_said_to_be_unchecked(scratch):
    scratch.write(CLEAN | {".env": b"#" * (MAX_BYTES + 1)}).stage()
    scratch.expect(["warning not-checked: .env"])


def test_a_file_too_large_for_its_tool_is_one_finding(scratch):
    scratch.write(dlt() | {".dlt/config.toml": b"#" * (MAX_BYTES + 1)}).stage()
    scratch.expect(["error parse-error: .dlt/config.toml"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements/prod.txt", "-i https://ci:<<secret:password>>@pypi.example.com/simple"),
        (
            "profiles/old/eu.json",
            '{"resources": {"db": "postgresql://etl:<<secret:password>>@db/shop"}}',
        ),
    ],
)
def test_settings_and_dependencies_are_searched_in_their_subfolders(name, text, scratch):
    scratch.write(CLEAN | {name: text}).stage().expect([f"error inline-secret: {name}"])


@pytest.mark.parametrize(
    ("files", "searched"),
    [
        ({"client/login.py": LOGIN}, True),
        ({"vendor/login.py": LOGIN}, True),
        ({"vendor/client/login.py": LOGIN}, False),
        ({"lib/client/login.py": LOGIN, "lib/c-1.dist-info/RECORD": "client/login.py,,"}, False),
        ({"lib/login.py": LOGIN, "lib/c-1.dist-info/RECORD": "client/login.py,,"}, True),
    ],
)
def test_a_copy_of_somebody_elses_package_is_not_searched(scratch, files, searched):
    scratch.write(CLEAN | files).stage().expect(["error inline-secret: password"] * searched)


def test_a_value_in_a_shared_file_is_a_secret_for_the_one_project_that_types_it_so(scratch):
    source = "import dlt\n@dlt.resource\ndef rows(pin: str = dlt.secrets.value): yield 1\n"
    second = dlt() | {"load.py": source + 'dlt.pipeline("b", destination="duckdb").run(rows())'}
    shared = {
        "prodgate.toml": '[profile.production]\nenv-files = ["shared.env"]',
        "shared.env": "SOURCES__PIN=Summer2024!",
    }
    scratch.write(within("a", dlt()) | within("b", second) | shared).stage()
    scratch.expect(["error inline-secret: SOURCES__PIN"], "--select", "inline-secret")


@pytest.mark.parametrize("url", ["https://api.example.com/v1?key={}", "https://{}@example.com/"])
@pytest.mark.parametrize(("word", "is_secret"), [("VelvetOtter58!", True), ("Sheet1Name", False)])
def test_a_chosen_password_in_an_address_is_found(scratch, url, word, is_secret):
    scratch.write(dlt(f'[sources.crm]\nbase_url = "{url.format(word)}"\n')).stage()
    scratch.expect(["error inline-secret: base_url"] * is_secret, "--select", "inline-secret")
