import contextlib
import json
import runpy
import sys

import pytest

from prodgate.tools.dlt.versions import NEWEST, DltRelease, history, release_of
from prodgate.workspace import Snapshot, View
from tests.scratch import REPOSITORY

SCRIPT = runpy.run_path(str(REPOSITORY / "scripts" / "update_dlt_schema.py"))


def chosen(scratch, requirements):
    scratch.write({"requirements.txt": requirements})
    with contextlib.closing(Snapshot(str(scratch.root), View.LIVE)) as snapshot:
        return release_of(snapshot, "")


@pytest.mark.parametrize(
    ("requirements", "minor"),
    [
        ("dlt[postgres]==1.12.3", 12),
        ("dlt==1.12.40", 12),
        ("dlt==1.18.0a1", 18),
        ("dlt==1.5.*", 5),
        ("dlt==1", 0),
        ("dlt~=1.12.0", 12),
        ("dlt>=1.0,<1.18", 17),
        ("dlt<=1.18", 18),
        ("dlt>=1.12.2,<1.13", 12),
        ("dlt>=1.3\ndlt[duckdb]<1.10", 9),
    ],
)
def test_a_pin_or_an_upper_bound_chooses_the_release(scratch, requirements, minor):
    release = chosen(scratch, requirements)
    assert (release.minor, release.pinned, not release.uncovered) == (minor, True, True)


@pytest.mark.parametrize(
    "requirements",
    [
        "",
        "dlt",
        "dlt>=0.3.5",
        "dlt~=1.12",
        "dlt>=1.4,<2",
        "dlt-plus==0.7.0",
        "dlt==1.5.0; python_version < '3.10'\ndlt==1.20.0; python_version >= '3.10'",
    ],
)
def test_otherwise_the_newest_release_is_assumed(scratch, requirements):
    release = chosen(scratch, requirements)
    assert (release.minor, release.pinned, not release.uncovered) == (NEWEST.minor, False, True)


@pytest.mark.parametrize(
    ("requirements", "nearest"),
    [
        ("dlt==0.4.2", 0),
        ("dlt<1", 0),
        ("dlt~=0.5.1", 0),
        ("dlt==1.999.0", NEWEST.minor),
        ("dlt>=2,<3", NEWEST.minor),
    ],
)
def test_an_unknown_version_is_taken_for_the_nearest_release(scratch, requirements, nearest):
    release = chosen(scratch, requirements)
    assert (release.minor, release.pinned, not release.uncovered) == (nearest, False, False)


def test_a_field_that_a_release_lacks_is_traced_to_the_releases_that_have_it():
    old = DltRelease(12)
    assert old.other_releases_with("destination", "ducklake").versions == "dlt 1.17 and later"
    assert old.other_releases_with("normalize", "loader_file_format").versions == "dlt 1.0 to 1.9"
    assert old.other_releases_with("load", "workers") is None
    assert old.other_releases_with("load", "wokers") is None


@pytest.mark.parametrize("minor", range(NEWEST.minor + 1))
def test_every_release_is_described(minor):
    release = DltRelease(minor)
    assert "workers" in release.section("load")["properties"]
    assert release.built_in_sources()["sql_database"]["signature"][0] == "credentials"
    assert "psycopg2-binary" in release.dependencies()["dlt[postgres]"]
    assert release.destinations()["postgres"]["x-staging-file-formats"] == []
    assert "client" in release.rest_api_schema()["required"]


@pytest.mark.parametrize(
    ("destination", "last_minor", "field"),
    [
        ("snowflake", 20, "username"),
        ("databricks", 5, "http_path"),
        ("athena", 21, "query_result_bucket"),
        ("sqlalchemy", 0, "database"),
    ],
)
def test_older_releases_require_more_fields(destination, last_minor, field):
    before = DltRelease(last_minor).required_fields(destination)
    after = DltRelease(last_minor + 1).required_fields(destination)
    assert field in before.credentials + before.settings
    assert field not in after.credentials + after.settings


def test_the_newest_documents_are_what_the_installed_dlt_gives():
    minor, documents = SCRIPT["describe"](sys.executable)
    assert minor == NEWEST.minor
    for name, document in documents.items():
        assert document == history.document(name, minor)


@pytest.mark.parametrize("name", SCRIPT["NAMES"])
def test_the_script_writes_back_the_history_that_was_read(name, tmp_path, monkeypatch):
    monkeypatch.setitem(SCRIPT["write"].__globals__, "SCHEMAS", tmp_path)
    SCRIPT["write"](name, [history.document(name, minor) for minor in range(NEWEST.minor + 1)])
    for written in tmp_path.iterdir():
        bundled = REPOSITORY / "schemas" / written.name
        assert json.loads(written.read_text()) == json.loads(bundled.read_text())
