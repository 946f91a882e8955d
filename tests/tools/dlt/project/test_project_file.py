from tests.tools.dlt.samples import URL, shown, wording

SOURCE = """
import dlt

@dlt.source
def shop(region: str = dlt.config.value): return []

other = shop.clone()
"""


def project_file(source="type: sources.shop.shop, region: eu", destination="type: duckdb", more=""):
    """A dlt.yml with one source, one destination and one pipeline."""
    lines = [
        f"sources: {{shop: {{{source}}}}}",
        f"destinations: {{wh: {{{destination}}}}}",
        "pipelines: {orders: {source: shop, destination: wh, dataset_name: raw}}",
        more or "profiles: {prod: }",
    ]
    return {"dlt.yml": "\n".join(lines) + "\n", "sources/shop.py": SOURCE}


def with_region(text):
    return project_file(f"type: shop.shop, region: '{text}'")


def pinned(requirement):
    return {"requirements.txt": requirement}


INCLUDE = "profiles:\n  prod: !include conf/prod.yml"


def test_a_profile_in_another_file(scratch):
    scratch.write(
        project_file(more=INCLUDE)
        | {"conf/prod.yml": "load: !include load.yml\nx-tags: [a]", "conf/load.yml": "workers: 2"}
    )
    scratch.expect([], "--live", "--profile", "production")
    values = scratch.values("--live", "--profile", "production")
    assert shown(values, "load.workers") == 2


def test_an_include_that_is_absent(scratch):
    scratch.write(project_file(more=INCLUDE))
    scratch.expect(["error parse-error: prod:"], "--live")


def test_an_include_that_leaves_the_repository(scratch):
    scratch.write(project_file(more="load: !include ../load.yml"))
    scratch.expect(["error parse-error: load:"], "--live")


def test_includes_that_loop(scratch):
    scratch.write(project_file(more=INCLUDE) | {"conf/prod.yml": "load: !include prod.yml"})
    scratch.expect(["error parse-error: load: !include prod.yml"], "--live")


def test_the_default_profile_needs_no_entry(scratch):
    scratch.write(project_file(more="project: {default_profile: prod}"))
    scratch.expect([], "--live")


def test_a_pinned_profile_that_does_not_exist(scratch):
    scratch.write(project_file() | {".dlt/profile-name": "staging"})
    scratch.expect(["error unknown-profile: staging"], "--live")


def test_an_unknown_key_of_the_project_stops_it(scratch):
    scratch.write(
        project_file(source="type: nothing", more="project: {owner: me}\nprofiles: {prod: }")
    )
    scratch.expect(["error unknown-key: project:"], "--live")


def test_a_variable_cannot_override_a_pipeline(scratch):
    scratch.write(project_file())
    env = {"DATASET_NAME": "other"}
    scratch.expect([], "--live", "--profile", "production", env=env)
    values = scratch.values("--live", "--profile", "production", env=env)
    assert shown(values, "pipelines.orders.dataset_name") == "raw"


def test_a_pipeline_without_a_source(scratch):
    scratch.write(
        project_file(
            more="profiles: {prod: {pipelines: {more: {destination: wh, dataset_name: a}}}}"
        )
    )
    scratch.expect(["error invalid-value: profiles:"], "--live")


def test_a_type_comes_from_the_yaml_alone(scratch):
    scratch.write(
        project_file(destination="create_indexes: true")
        | {".dlt/config.toml": "[destination.wh]\ndestination_type = 'duckdb'"}
    )
    findings = scratch.expect(["error unresolved-binding: pipelines:"], "--live")
    assert "give it a `type` under `destinations`" in wording(findings)


def test_a_misplaced_key_is_named_as_yaml_has_it(scratch):
    scratch.write(project_file(destination="type: postgres, host: db"))
    findings = scratch.expect(
        ["warning ignored-setting: destinations:"], "--live", env={"CREDENTIALS": URL}
    )
    assert "move it to `destinations.wh.credentials.host`" in wording(findings)


def test_the_singular_is_overwritten(scratch):
    scratch.write(project_file(more="profiles: {prod: {destination: {wh: {credentials: a.db}}}}"))
    scratch.expect(["error ignored-setting: profiles:"], "--live")


def test_a_profile_has_no_inheritance(scratch):
    scratch.write(project_file(more="profiles: {prod: {extends: dev}}"))
    scratch.expect(["error ignored-setting: profiles:"], "--live")


def test_a_destination_that_nothing_uses(scratch):
    scratch.write(project_file(more="profiles: {prod: {destinations: {wh2: {type: mssql, a: 1}}}}"))
    scratch.expect([], "--live")


def test_a_dataset_limits_its_destinations(scratch):
    scratch.write(project_file(more="datasets: {raw: {destination: [lake]}}\nprofiles: {prod: }"))
    scratch.expect(["error invalid-value: pipelines:"], "--live")


def test_built_in_names_may_be_forbidden(scratch):
    scratch.write(
        project_file(
            more=(
                "project: {allow_undefined_entities: false}\n"
                "profiles: {prod: {pipelines: {orders: {destination: duckdb}}}}"
            )
        )
    )
    scratch.expect(["error unresolved-binding: profiles:"], "--live")


def test_a_source_named_after_its_module(scratch):
    scratch.write(project_file(source=""))
    scratch.expect(["error missing-value: sources:"], "--live")


def test_a_source_in_a_project_that_is_a_package(scratch):
    scratch.write(project_file(source="type: crm.shop") | {"acme/sources/crm.py": SOURCE})
    scratch.expect(["error missing-value: sources:"], "--live")


def test_a_built_in_source(scratch):
    scratch.write(project_file(source="type: dlt.sources.sql_database.sql_database"))
    scratch.expect(["error missing-value: sources:"], "--live")


def test_a_built_in_sources_nested_variable(scratch):
    scratch.write(
        project_file(
            source="type: rest_api, resources: [a], client: {auth: {token: '{env.TOKEN}'}}"
        )
    )
    scratch.expect(["error unresolved-variable: sources:"], "--live")


def test_a_function_that_its_module_lacks(scratch):
    scratch.write(project_file(source="type: sources.shop.store"))
    scratch.expect(["error unresolved-binding: sources:"], "--live")


def test_a_module_that_sources_lacks(scratch):
    scratch.write(project_file(source="type: sources.store.shop"))
    scratch.expect(["error unresolved-binding: sources:"], "--live")


def test_a_type_that_is_nothing(scratch):
    scratch.write(project_file(source="type: sql_databse"))
    findings = scratch.expect(["error unresolved-binding: sources:"], "--live")
    assert "`sql_database`?" in wording(findings)


def test_a_source_that_code_makes(scratch):
    scratch.write(project_file(source="type: sources.shop.other"))
    scratch.expect(["warning not-checked: sources:"], "--live")


def test_an_installed_source_still_has_its_values_judged(scratch):
    scratch.write(project_file(source="type: acme.crm, region: '{env.REGION}'"))
    scratch.expect(
        ["warning not-checked: sources:", "error unresolved-variable: sources:"], "--live"
    )


def test_dlthub_no_longer_reads_the_file(scratch):
    scratch.write(project_file() | pinned("dlthub==0.31.0"))
    scratch.expect(["error legacy-key: sources:"], "--live")


def test_an_environment_variable(scratch):
    scratch.write(with_region("{env.AREA}-1"))
    env = {"AREA": "eu"}
    scratch.expect([], "--live", "--profile", "production", env=env)
    values = scratch.values("--live", "--profile", "production", env=env)
    assert shown(values, "sources.shop.region") == "eu-1"


def test_the_projects_variables(scratch):
    scratch.write(with_region("{current_profile}/{table_name}"))
    scratch.expect([], "--live", "--profile", "production")
    values = scratch.values("--live", "--profile", "production")
    assert shown(values, "sources.shop.region") == "prod/{table_name}"


def test_a_variable_without_env(scratch):
    scratch.write(with_region("{AREA}"))
    findings = scratch.expect(["error unresolved-variable: sources:"], "--live")
    assert "`{env.AREA}`" in wording(findings)


def test_an_unmatched_brace(scratch):
    scratch.write(with_region("a{"))
    scratch.expect(["error invalid-value: sources:"], "--live")


def test_json_text(scratch):
    scratch.write(with_region('{"a": 1}'))
    scratch.expect(["error invalid-value: sources:"], "--live")


def test_an_unset_variable_that_nothing_uses(scratch):
    scratch.write(project_file(more="profiles: {prod: {sources: {old: {key: '{env.KEY}'}}}}"))
    scratch.expect([], "--live")


def test_the_old_syntax_under_an_old_pin(scratch):
    scratch.write(with_region("${AREA}/${tmp_dir}{x}") | pinned("dlt-plus==0.6.2a0"))
    env = {"AREA": "eu"}
    scratch.expect([], "--live", "--profile", "production", env=env)
    values = scratch.values("--live", "--profile", "production", env=env)
    assert shown(values, "sources.shop.region") == "eu/_storage/{x}"


def test_the_old_syntax_without_a_pin(scratch):
    scratch.write(with_region("${data_dir}"))
    findings = scratch.expect(["warning legacy-key: sources:"], "--live", "--profile", "production")
    assert "write `{data_dir}`" in wording(findings)
    values = scratch.values("--live", "--profile", "production")
    assert shown(values, "sources.shop.region") == "_data/prod"


def test_the_old_syntax_under_a_new_pin(scratch):
    scratch.write(with_region("${AREA}") | pinned("dlt-plus==0.17.0"))
    findings = scratch.expect(["error legacy-key: sources:"], "--live")
    assert "write `{env.AREA}`" in wording(findings)
