import pytest

from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import LOGIN, MISSING, URL, loading, providing, script, wording

NO_LOGIN = ["error missing-value: load.py"]
CREATED = "pipeline = dlt.pipeline('orders', destination='postgres')\n"
RUN = ".run([], table_name='rows')\n"
SINK = "@dlt.destination{}\ndef sink(items, table, token: str = dlt.secrets.value): pass"
BRANCHES = """
    import sys
    if sys.argv[1:]:
        pipeline = dlt.pipeline('orders', destination='postgres')
    else:
        pipeline = dlt.pipeline('orders', destination=dlt.destinations.duckdb(':memory:'))
    pipeline.run([])
"""


@pytest.mark.parametrize(
    "code",
    [
        f"def make(to): return dlt.pipeline('orders', destination=to)\nmake('postgres'){RUN}",
        f"def make(to='postgres'): return dlt.pipeline('orders', destination=to)\nmake(){RUN}",
        f"def to(): return dlt.destinations.postgres()\ndlt.pipeline('a', destination=to()){RUN}",
        f"dlt.pipeline(**{{'pipeline_name': 'orders', 'destination': 'postgres'}}){RUN}",
        f"import functools\nfunctools.partial(dlt.pipeline, destination='postgres')('a'){RUN}",
        f"import os\ndlt.pipeline('orders', destination=os.getenv('TO') or 'postgres'){RUN}",
        f"class Job:\n  to = 'postgres'\n  def go(self): dlt.pipeline(destination=self.to){RUN}"
        "Job().go()",
        f"for to in ['duckdb', 'postgres']: dlt.pipeline(f'orders_{{to}}', destination=to){RUN}",
        f"dlt.pipeline('orders', destination=getattr(dlt.destinations, 'postgres')){RUN}",
        f"{CREATED}def load(pipeline): pipeline{RUN}load(pipeline)",
        f"{CREATED}dlt.pipeline(){RUN}",
        "dlt.pipeline('orders').run([], table_name='rows', destination='postgres')",
        "from dlt.common.destination import Destination\n"
        f"dlt.pipeline('orders', destination=Destination.from_reference('postgres')){RUN}",
        "dlt.run([], table_name='rows', destination='postgres')",
    ],
)
def test_a_destination_is_followed_to_the_run_that_needs_its_login(scratch, code):
    findings = scratch.write(dlt() | script(code)).expect(NO_LOGIN, "--live")
    assert "`postgres`" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


@pytest.mark.parametrize(
    "code",
    [
        f"{CREATED}schedule(pipeline)",
        f"{CREATED}retry(pipeline.run)",
        f"{CREATED}pipeline.drop().sql_client()",
        f"def make():\n  {CREATED}  return pipeline",
        "dlt.attach('orders', destination='postgres').run([])",
    ],
)
def test_a_pipeline_that_connects_or_is_handed_on_needs_its_login(scratch, code):
    scratch.write(dlt() | script(code)).expect(NO_LOGIN, "--live")


@pytest.mark.parametrize(
    "code",
    [
        f"{CREATED}print(pipeline, pipeline.last_trace, pipeline.pipeline_name)",
        "dlt.pipeline('orders').extract([], table_name='rows')",
        f"dlt.pipeline('orders', destination='duckdb'){RUN}dlt.pipeline('orders'){RUN}",
    ],
)
def test_a_pipeline_that_does_not_load_or_remembers_its_destination_needs_nothing(scratch, code):
    scratch.write(dlt() | script(code)).expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


@pytest.mark.parametrize(
    "files",
    [
        script(f"{CREATED}pipeline.run([], credentials=fetch())"),
        loading("dlt.destinations.postgres(**settings())"),
        loading("dlt.destinations.filesystem('az://lake', {'azure_storage_account_name': 'acme'})"),
        loading("sink(token=fetch())", above=SINK.format("")),
        loading("sink(**settings())", above=SINK.format("")),
    ],
)
def test_code_may_pass_what_a_destination_needs(scratch, files):
    scratch.write(dlt() | files).expect([], "--live")


@pytest.mark.parametrize(
    "files",
    [
        loading(more="dev_mode='false'"),
        loading(data="[], refresh='drop_data'"),
        loading(more="**options()", above="def options(): return dict(dev_mode=True)"),
        loading("dlt.destinations.duckdb(duckdb.connect())", above="import duckdb"),
    ],
)
def test_development_settings_in_code_fail(scratch, files):
    assert [one["level"] for one in scratch.write(dlt() | files).findings("--live")] == ["error"]


def test_a_development_mode_in_a_branch_is_only_not_checked(scratch):
    code = "if trial(): dlt.pipeline('orders', destination='duckdb', dev_mode=True).run([])"
    scratch.write(dlt() | script(code)).expect(["warning not-checked: dev_mode"], "--live")


def test_a_variable_that_is_in_sight_decides_a_branch(scratch):
    scratch.write(dlt() | loading(more="dev_mode=os.getenv('ENV') != 'prod'", above="import os"))
    scratch.expect([], "--live", env={"ENV": "prod"})
    scratch.expect(["error not-production-mode: dev_mode"], "--live")


@pytest.mark.parametrize(
    "files",
    [
        script(BRANCHES),
        loading("'postgres' if remote() else 'duckdb'"),
        loading("TARGETS[choose()]", above="TARGETS = {'a': 'postgres', 'b': 'duckdb'}"),
    ],
)
def test_each_of_a_few_destinations_is_checked_but_none_is_certain(scratch, files):
    findings = scratch.write(dlt() | files).expect(["warning not-checked: load.py"], "--live")
    assert "`postgres`" in wording(findings)
    scratch.expect([], "--live", env=LOGIN)


def test_a_misspelt_destination_is_an_error_on_any_branch(scratch):
    scratch.write(
        dlt() | loading("target", above="target = 'duckdb'\nif remote(): target = 'postgress'")
    )
    scratch.expect(["error unresolved-binding: postgress"], "--live")


@pytest.mark.parametrize(
    "files",
    [
        loading("choose()"),
        loading("choose() or 'duckdb'"),
        script("def load(to='duckdb'): dlt.pipeline(destination=to).run([])\nschedule(load)"),
        loading("table['to']", above="table = {'to': 'duckdb'}\ntable.update(read())"),
        script("dlt.pipeline(**settings()).run([])"),
        loading("dlt.destination('crm', destination_callable=send)"),
    ],
)
def test_a_destination_that_cannot_be_known_fails_production(scratch, files):
    scratch.write(dlt() | files).expect(["error not-checked: load.py"], "--live")


def test_the_default_of_an_unseen_variable_is_checked_and_a_declared_one_is_unknown(scratch):
    files = loading("os.getenv('TARGET', 'postgres').lower()", above="import os")
    scratch.write(dlt(secrets="[runtime]") | files)
    assert "error missing-value load.py:3" in scratch.found()
    scratch.write({".dlt/secrets.toml": f"destination.postgres.credentials = '{URL}'"})
    scratch.expect(["warning not-checked: TARGET"])
    scratch.write(providing("TARGET")).expect(["error not-checked: TARGET"])


def test_a_variable_that_names_the_destination_is_needed_also_inside_a_branch(scratch):
    code = "import os\ndef load(): dlt.pipeline(destination=os.environ['TO']).run([])\n"
    code += "if due(): load()"
    assert "error missing-value load.py:3" in scratch.write(dlt() | script(code)).found("--live")


def test_an_argument_that_dlt_pipeline_does_not_take_is_refused(scratch):
    scratch.write(dlt() | loading(more="dataset='raw', progress='log'"))
    scratch.expect(["error unknown-key: dataset="], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == "TypeError"


@pytest.mark.parametrize(
    ("destination", "options", "variable"),
    [
        ("sink", "", "DESTINATION__SINK__TOKEN"),
        ("sink()", "(name='crm')", "DESTINATION__CRM__TOKEN"),
    ],
)
def test_the_arguments_of_a_custom_destination_are_its_fields(
    scratch, destination, options, variable
):
    scratch.write(dlt() | loading(destination, above=SINK.format(options)))
    assert variable in wording(scratch.expect(["error missing-value: def sink"], "--live"))
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING
    scratch.expect([], "--live", env={variable: "<<secret:api_key>>"})


def test_a_custom_destination_takes_its_fields_from_a_spec(scratch):
    spec = """
        from dlt.destinations.impl.destination.configuration import *
        class Spec(CustomDestinationClientConfiguration):
            region: str = None
        @dlt.destination(spec=Spec)
        def sink(items, table, region=dlt.config.value): pass
    """
    scratch.write(dlt() | loading("sink", above=spec))
    scratch.expect(["error missing-value: region: str"], "--live")


@pytest.mark.parametrize(
    ("before", "expected"), [("", ["error not-production-mode: refresh"]), (".drop()", [])]
)
def test_a_dropped_pipeline_forgets_its_refresh(scratch, before, expected):
    made = "dlt.pipeline('orders', destination='duckdb', refresh='drop_sources')"
    scratch.write(dlt() | {"load.py": f"import dlt\n{made}{before}{RUN}"})
    scratch.expect(expected, "--live")
