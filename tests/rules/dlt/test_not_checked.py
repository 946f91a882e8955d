import pytest

from tests.projects import dlt, within
from tests.tools.dlt.samples import LOGIN, URL, loading, providing, wording

NO_CODE = {".dlt/config.toml": "[load]\nworkers = 4\n"}
UNKNOWN = loading("pick()", above="from house import pick")


def stating(*destinations):
    return {"prodgate.toml": f"[profile.production]\ndestinations = {list(destinations)}\n"}


def test_a_project_without_a_pipeline_fails_and_says_how_to_answer(scratch):
    scratch.write(NO_CODE)
    findings = scratch.expect(["error not-checked: config.toml"])
    assert 'destinations = ["postgres"]` under `[profile.production]`' in wording(findings)
    assert "suppress" in wording(findings)


def test_a_configured_destination_is_no_pipeline(scratch):
    scratch.write(NO_CODE)
    scratch.expect(["error not-checked: config.toml"], "--live", env=LOGIN)


def test_outside_production_it_is_a_warning(scratch):
    scratch.write(NO_CODE)
    scratch.expect(["warning not-checked: config.toml"], "--profile", "dev")


@pytest.mark.parametrize("files", [NO_CODE, dlt() | UNKNOWN], ids=["no pipeline", "unknown"])
def test_stated_destinations_are_checked(scratch, files):
    scratch.write(files | stating("postgres"))
    scratch.expect(["error missing-value: destinations"], "--live")
    scratch.expect([], "--live", env=LOGIN)


def test_a_misspelt_stated_destination(scratch):
    scratch.write(dlt() | UNKNOWN | stating("postgress"))
    scratch.expect(["error unresolved-binding: destinations"])


def test_a_stated_destination_is_not_demanded_of_a_known_pipeline(scratch):
    scratch.write(dlt() | stating("postgres"))
    scratch.expect([], "--live")


def test_an_unknown_destination_fails(scratch):
    scratch.write(dlt() | UNKNOWN)
    scratch.expect(["error not-checked: pick()"])


def test_an_unknown_staging_destination_is_a_warning(scratch):
    scratch.write(dlt() | loading("'bigquery'", "staging=pick()", above="from house import pick"))
    scratch.expect(["warning not-checked: pick()"])


def test_a_pipeline_that_gets_its_destination_out_of_sight_fails(scratch):
    code = "import dlt\nfrom house import start\n\nstart(dlt.pipeline('orders'))\n"
    scratch.write(dlt() | {"load.py": code})
    scratch.expect(["error not-checked: dlt.pipeline"])


def test_a_destination_that_only_a_declared_pattern_could_give_fails(scratch):
    scratch.write(dlt() | loading("None") | providing("*"))
    scratch.expect(["error not-checked: dlt.pipeline"])


def test_a_stated_destination_gives_the_type_of_a_named_one(scratch):
    config = """
        [profile.production]
        provides = ["DESTINATION__WH__DESTINATION_TYPE"]
        destinations = ["postgres"]
    """
    scratch.write(dlt(destination="wh") | {"prodgate.toml": config})
    findings = scratch.expect(["error missing-value: dlt.pipeline"])
    assert "DESTINATION__WH__CREDENTIALS" in wording(findings)
    scratch.expect([], env={"DESTINATION__WH__CREDENTIALS": URL})


def test_a_computed_development_mode_is_a_warning(scratch):
    scratch.write(dlt() | loading(more="dev_mode=trial()", above="from house import trial"))
    scratch.expect(["warning not-checked: dev_mode"])


def test_the_default_of_an_unseen_variable_is_not_known_to_be_production(scratch):
    scratch.write(dlt() | loading("os.getenv('TARGET', 'duckdb')", above="import os"))
    findings = scratch.expect(["error not-checked: TARGET"])
    assert "`TARGET` chooses, apart from its default" in wording(findings)
    scratch.expect([], "--live")
    scratch.write(stating("postgres"))
    scratch.expect(["error unverified-values: destinations"])


def test_the_default_of_an_option_is_a_warning(scratch):
    above = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument('--target', default='duckdb')
    """
    scratch.write(dlt() | loading("parser.parse_args().target", above=above))
    scratch.expect(["warning not-checked: --target"])


def test_a_default_that_needs_a_login_asks_for_declarations_first(scratch):
    scratch.write(dlt() | loading("os.getenv('TARGET') or 'postgres'", above="import os"))
    scratch.expect(["error unverified-values: TARGET"])
    scratch.expect(["warning not-checked: TARGET"], env=LOGIN)
    scratch.write(providing(*LOGIN))
    scratch.expect([])


def test_leftover_settings_around_the_real_project_are_no_production(scratch):
    scratch.write(NO_CODE | within("ingest", dlt()))
    scratch.expect([])


def test_a_computed_name_does_not_hide_a_destination_that_needs_no_settings(scratch):
    above = "from house import pick"
    named = "dlt.destinations.{}(destination_name=pick())"
    scratch.write(dlt("") | loading(named.format("duckdb"), above=above))
    scratch.expect([], "--live")
    scratch.write(loading(named.format("postgres"), above=above))
    scratch.expect(["error not-checked: destination_name"], "--live")
    scratch.expect(["error not-checked: destination_name"], "--live", env=LOGIN)


@pytest.mark.parametrize("ending", ["<<<<<<< HEAD\n=======\n>>>>>>> main\n", "def broken(:\n"])
def test_a_pipeline_script_that_does_not_parse_is_one_error(scratch, ending):
    scratch.write(dlt() | {"load.py": dlt()["load.py"] + ending})
    scratch.expect(["error parse-error: load.py"])


@pytest.mark.parametrize("read", ["dlt.config['app.target']", "dlt.config.get('app.target')"])
def test_a_destination_from_the_settings_is_checked(scratch, read):
    scratch.write(dlt("[app]\ntarget = 'postgres'\n") | loading(read))
    scratch.expect(["error missing-value: target"], "--live")
    scratch.expect([], "--live", env=LOGIN)
    scratch.expect([], "--live", env={"APP__TARGET": "duckdb"})
    scratch.expect(["error not-checked: app.target"], "--live", env={"APP__TARGET": "lantern"})


def test_a_destination_from_a_declared_variable_is_unknown(scratch):
    scratch.write(dlt() | loading("dlt.config['app.target']") | providing("APP__TARGET"))
    scratch.expect(["error not-checked: app.target"])
