import pytest

from prodgate.documents.limits import MAX_BYTES
from tests.projects import CLEAN, dlt, within

DOTENV = {".env": "API_KEY=<<secret:api_key>>\n"}


def test_a_dotenv_file_above_many_projects_is_reported_once(scratch):
    scratch.write(within("a", CLEAN) | within("b", CLEAN) | DOTENV).stage()
    assert scratch.found() == ["error inline-secret .env:1"]


def test_a_token_pasted_into_our_own_configuration_is_found(scratch):
    scratch.write(
        CLEAN | {"prodgate.toml": 'profile.production.provides = ["<<secret:github>>"]'}
    ).stage()
    assert scratch.found() == ["error inline-secret prodgate.toml:1"]


def test_an_ignored_or_excluded_file_is_left_alone(scratch):
    config = {".gitignore": ".env\n", "prodgate.toml": 'exclude = ["old/**"]'}
    assert scratch.write(CLEAN | DOTENV | within("old", DOTENV) | config).stage().found() == []


def test_a_file_too_large_to_search_is_said_to_be_unchecked(scratch):
    scratch.write(CLEAN | {".env": b"#" * (MAX_BYTES + 1)}).stage()
    assert scratch.found() == ["warning not-checked .env:1"]


def test_a_file_too_large_for_its_tool_is_one_finding(scratch):
    scratch.write(dlt() | {".dlt/config.toml": b"#" * (MAX_BYTES + 1)}).stage()
    assert scratch.found() == ["error parse-error .dlt/config.toml:1"]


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
    assert scratch.write(CLEAN | {name: text}).stage().found() == [f"error inline-secret {name}:1"]
