import pytest

from tests.projects import dlt, within
from tests.tools.dbt.projects import DUCKDB, dbt, fixed, postgres, profiles, without_profiles

ONLY_DEV = {"profiles.yml": profiles("dev", dev=DUCKDB)}


def production_targets(scratch, *options, **how):
    checked = scratch.json("validate", *options, **how)["checked"]
    return [one["profile"] for one in checked if one["production"] and one["tool"] == "dbt"]


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        (["dev", "pr", "PROD", "prd_eu", "dev_production"], ["PROD", "prd_eu"]),
        (["dev", "ci", "live"], ["live"]),
        (["dev", "dev_production"], []),
    ],
)
def test_production_is_told_by_the_names_of_all_targets(scratch, targets, expected):
    text = profiles("dev", **dict.fromkeys(targets, DUCKDB))
    assert production_targets(scratch.write(dbt() | {"profiles.yml": text})) == expected


def test_the_file_with_a_production_target_is_preferred_and_then_the_nearest(scratch):
    def with_path(path):
        return profiles(prod=f"type: duckdb\npath: {path}")

    scratch.write(within("shop", without_profiles() | within("ci", ONLY_DEV)))
    scratch.write({"deploy/profiles.yml": with_path("far.db")})
    assert scratch.values()["target"]["path"] == "far.db"
    scratch.write({"shop/a/b/profiles.yml": with_path("near.db")})
    assert scratch.values()["target"]["path"] == "near.db"
    assert scratch.values("deploy/profiles.yml")["target"]["path"] == "far.db"


def test_a_named_profiles_file_is_checked_without_a_project(scratch):
    other = "other:\n  outputs:\n    dev: {type: duckdb}\n"
    scratch.write({"profiles.yml": other + profiles(prod="type: duckdb")})
    scratch.expect(["error local-resource: prod:"], "profiles.yml")


def test_a_password_in_a_profiles_file_that_is_not_in_use_is_still_found(scratch):
    leaky = profiles(prod=postgres(password="<<secret:password>>"))
    scratch.write(dbt() | {"ci/profiles.yml": leaky})
    scratch.expect(["error inline-secret: ci/profiles.yml"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"profiles.yml": ""}, "error unknown-profile: profile: shop"),
        ({"profiles.yml": "shop:\n  target: prod"}, "error unknown-profile: shop:"),
        ({"profiles.yml": profiles("prdo")}, "error unknown-profile: target: prdo"),
        ({"profiles.yml": "shop:\n  outputs:\n    prod:\n"}, "error missing-value: prod:"),
        ({"profiles.yml": "shop: [\n"}, "error parse-error: profiles.yml"),
        ({"dbt_project.yml": "name: shop"}, "error unknown-profile: dbt_project.yml"),
        ({"dbt_project.yml": "name: [\n"}, "error parse-error: dbt_project.yml"),
    ],
)
def test_a_profile_that_cannot_be_loaded_is_one_finding(scratch, files, expected):
    scratch.write(dbt() | files).expect([expected])


def test_a_misspelt_default_target_is_fixed(scratch):
    scratch.write(dbt() | {"profiles.yml": profiles("prdo")})
    assert "target: prod\n" in fixed(scratch, "profiles.yml")


@pytest.mark.parametrize(
    "files", [without_profiles(), dbt() | ONLY_DEV, {"dbt_project.yml": "name: shop"}]
)
def test_an_unseen_production_is_a_warning_except_under_live(scratch, files):
    scratch.write(files).expect(["warning not-checked: "])
    assert "Passed" not in scratch.run("validate").stdout
    scratch.expect(["error not-checked: "], "--live")


def test_a_production_target_under_another_profile_is_named(scratch):
    text = profiles("dev", dev=DUCKDB) + profiles().replace("shop", "shop_live")
    scratch.write(dbt() | {"profiles.yml": text})
    (finding,) = scratch.expect(["warning not-checked: outputs"])
    assert "`shop_live`" in finding["help"]
    assert production_targets(scratch, env={"DBT_PROFILE": "shop_live"}) == ["prod"]


def test_profiles_yaml_is_not_read(scratch):
    scratch.write(without_profiles() | {"profiles.yaml": profiles()})
    scratch.expect(["warning ignored-setting: profiles.yaml", "warning not-checked: profile:"])


def test_without_a_target_variables_count_once_they_are_meant_for_dbt(scratch):
    scratch.write(without_profiles(sql="{{ env_var('DBT_A') }}"))
    scratch.write({"prodgate.toml": "[profile.production]\nprovides = ['OTHER']"})
    scratch.expect(["warning not-checked: profile:"])
    scratch.write({"prodgate.toml": "[profile.production]\nprovides = ['DBT_OTHER']"})
    scratch.expect(["warning not-checked: profile:", "error missing-value: DBT_A"])


def test_a_package_is_checked_only_through_the_project_that_installs_it(scratch):
    package = {
        "dbt_project.yml": "name: utils\nprofile: shop",
        "models/a.sql": "{{ env_var('A') }}",
    }
    scratch.write(within("utils", package) | within("shop", dbt()))
    scratch.write({"shop/packages.yml": "packages:\n  - local: ../utils"})
    scratch.write(within("ci", ONLY_DEV))
    scratch.expect([], "--live")


@pytest.mark.parametrize(
    "files",
    [
        without_profiles(sql="{{ env_var('DBT_A') }}"),
        dbt() | ONLY_DEV,
        dbt() | {"profiles.yml": profiles("prd", prd=DUCKDB)},
    ],
)
def test_another_tools_repository_keeps_passing_with_a_healthy_project(scratch, files):
    declared = {"prodgate.toml": "[profile.production]\nprovides = ['SOURCES__CRM__TOKEN']"}
    scratch.write(dlt() | declared | within("transform", files)).stage()
    assert scratch.run("validate", "--committed").status == 0


def test_variables_are_demanded_beside_another_tool_too(scratch):
    scratch.write(dlt() | within("transform", dbt(postgres()))).stage()
    scratch.expect(["error unverified-values: PG_PASSWORD"], "--committed")
    assert "Passed" not in scratch.run("validate", "--committed").stdout
    scratch.run("init")
    scratch.stage().expect([], "--committed")
    scratch.write({"transform/models/new.sql": "{{ env_var('NEW') }}"}).stage()
    scratch.expect(["error missing-value: NEW"], "--committed")


def test_show_lists_the_variables_that_nothing_declares_beside_another_tool(scratch):
    target = "type: duckdb\npath: \"{{ env_var('DBT_PATH') }}\""
    scratch.write(within("shop", dbt(target)) | {"load/.dlt/config.toml": ""})
    shown = scratch.run("show", "--profile", "prod").stdout
    assert 'target.path = "<unset>"' in shown
    assert "missing   DBT_PATH" in shown
