import pytest

from tests.tools.etlantic.projects import ABSENT, checked_profiles, profile, project

LAX = profile(plugin_allowlist={})
EMPTY_ALLOWLIST = "error empty-allowlist: plugin_allowlist"


def located(scratch, *options):
    return [
        f"{finding['rule']} {finding['file']}" for finding in scratch.findings("--live", *options)
    ]


@pytest.mark.parametrize("entry", ["live", " profiles/live.json", "./profiles/live.json"])
def test_an_entry_names_a_file_which_is_then_checked_once(scratch, entry):
    files = {"etlantic.toml": f'profiles.production = "{entry}"', "profiles/live.json": LAX}
    scratch.write(project(files=files | {"profiles/production.json": ABSENT}))
    assert (checked_profiles(scratch), located(scratch)) == (
        ["production"],
        ["empty-allowlist profiles/live.json"],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[project]\nname = "orders"', []),
        ('default_profile = "profiles/production.json"', []),
        ('default_profile = "test"', []),
        ('default_profile = "live"', ["error unknown-profile: default_profile"]),
        ('profiles.dev = { name = "dev", concurrency = 0 }', []),
        ('profiles.dev = "development"', []),
        ('profiles.dev = "conf/dev.json"', ["error unknown-profile: dev"]),
        (
            'profiles.dev = { security_mode = "development" }',
            ["error invalid-value: profiles.dev"],
        ),
        ("profiles.dev = 3", ["error invalid-value: dev"]),
        ("[profiles", ["error parse-error"]),
        ('profiles.dev = {\n  name = "dev",\n}', ["error parse-error"]),
    ],
)
def test_the_project_file_stops_production_only_where_it_stops_etlantic(scratch, text, expected):
    scratch.write(project(files={"etlantic.toml": text}))
    scratch.expect(expected, "--live", "--profile", "production")


def test_an_entry_cannot_name_a_yaml_file(scratch):
    scratch.write(
        project(
            files={"etlantic.toml": 'profiles.dev = "mine"', "profiles/mine.yaml": "name: mine"}
        )
    )
    (finding,) = scratch.findings("--live", "--profile", "production")
    assert "create profiles/mine.json" in finding["help"]


def test_show_takes_the_default_profile_even_by_its_path(scratch):
    scratch.write(project(files={"etlantic.toml": 'default_profile = "profiles/production.json"'}))
    assert scratch.values("--live")["name"] == "production"


@pytest.mark.parametrize(
    ("files", "loser"),
    [
        (
            {"etlantic.toml": 'profiles.production = "live.json"', "live.json": profile()},
            "profiles/production.json",
        ),
        ({"profiles/production.yaml": LAX}, "profiles/production.yaml"),
    ],
)
def test_a_file_that_is_outranked_is_pointed_out(scratch, files, loser):
    assert located(scratch.write(project(files=files))) == [f"ignored-setting {loser}"]


def test_a_yaml_profile_is_checked_and_told_that_etlantic_reads_json(scratch):
    scratch.write(
        project(files={"profiles/production.json": ABSENT, "profiles/production.yml": LAX})
    )
    scratch.expect(["warning ignored-setting", EMPTY_ALLOWLIST], "--live")


def test_samples_and_data_under_profiles_are_checked_only_when_named(scratch):
    others = {"sample": LAX, "alice": '{"name": "Alice", "city": "Lyon"}', "columns": "[1]"}
    scratch.write(
        project(
            files={f"profiles/{name}.json": text for name, text in others.items()}
            | {"profiles/notes.md": ""}
        )
    )
    assert checked_profiles(scratch) == ["production"]
    scratch.expect([EMPTY_ALLOWLIST], "--live", "--profile", "sample")


def test_a_profile_whose_only_key_is_misspelt_is_still_one(scratch):
    scratch.write(
        project(files={"profiles/production.json": '{"name": "production", "plugin_alowlist": {}}'})
    )
    assert "unknown-key profiles/production.json" in located(scratch)


@pytest.mark.parametrize(
    "path", ["conf/live.json", "conf/live.yaml", "profiles/production.json.example"]
)
def test_a_named_profile_is_checked_wherever_it_lies(scratch, path):
    scratch.write(project(files={path: profile(name="live", plugin_allowlist={})}))
    assert f"empty-allowlist {path}" in located(scratch, path)
    assert checked_profiles(scratch, "--profile", path) == ["live"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "etlantic==0.59.0"),
        ("etlantic.toml", ""),
        ("data/in.json", '[{"id": 1}]'),
        ("package.json", '{"name": "docs", "private": true}'),
        ("ci.yml", "name: ci\nconcurrency: deploy"),
    ],
)
def test_any_other_named_file_stands_for_its_project(scratch, path, text):
    scratch.write(project(files={path: text}, plugin_allowlist={}))
    assert located(scratch, path) == ["empty-allowlist profiles/production.json"]


def test_a_secret_is_found_in_a_profile_that_was_not_asked_for(scratch):
    leaky = profile(resources={"crm": "postgresql://etl:<<secret:password>>@db.internal/crm"})
    scratch.write(
        project(files={"etlantic.toml": 'profiles.dev = "conf/dev.json"', "conf/dev.json": leaky})
    ).stage()
    assert [found["file"] for found in scratch.findings("--profile", "production")] == [
        "conf/dev.json"
    ]


def test_a_broken_entry_stops_nothing_in_a_version_without_a_project_file(scratch):
    scratch.write(
        project(
            20,
            files={"etlantic.toml": 'profiles.dev = "absent"'},
            assets={"source": "json", "sink": "json"},
        )
    )
    scratch.expect([], "--live", "--profile", "production")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("", ["invalid-value profiles/production.json"]),
        ('profiles.production = "production"', ["invalid-value profiles/production.json"]),
        ('profiles.production = "profiles/production.json"', []),
    ],
)
def test_a_profile_may_be_a_link_only_where_an_entry_gives_its_path(scratch, entry, expected):
    scratch.write(project(files={"etlantic.toml": entry, "live.json": profile()}))
    (scratch.root / "profiles/production.json").unlink()
    (scratch.root / "profiles/production.json").symlink_to("../live.json")
    assert located(scratch, "--profile", "production") == expected
