from tests.tools.dlt.cases import LOGIN, MISSING, RESOLVES, Case, declaring, each, loading

NO_LOGIN = ["error missing-value load.py:2"]
CREATED = "pipeline = dlt.pipeline('orders', destination='postgres')\n"
SINK = "@dlt.destination{}\ndef sink(items, table, token: str = dlt.secrets.value): pass"
BY_VARIABLE = "import os\n" + loading("os.getenv('TARGET', 'duckdb')") * 3
BRANCHES = """
    import sys
    if sys.argv[1:]:
        pipeline = dlt.pipeline('orders', destination='postgres')
    else:
        pipeline = dlt.pipeline('orders', destination=dlt.destinations.duckdb(':memory:'), dev_mode=True)
    pipeline.run([])
"""
CASES = {
    "one that never runs needs nothing": Case(
        code=f"{CREATED}print(pipeline, pipeline.last_trace)", dlt=RESOLVES
    ),
    "one that only extracts needs nothing": Case(
        code="dlt.pipeline('orders').extract([], table_name='a')", dlt=RESOLVES
    ),
    "one that is handed over may run": Case(NO_LOGIN, f"{CREATED}schedule(pipeline)"),
    "one whose method is handed over may run": Case(NO_LOGIN, f"{CREATED}retry(pipeline.run)"),
    "one that another module runs": Case(
        NO_LOGIN, CREATED, files={"job.py": "from load import pipeline\npipeline.run([])"}
    ),
    "`run` may give the destination": Case(
        NO_LOGIN, "dlt.pipeline('orders').run([], destination='postgres')"
    ),
    "`run` may give the credentials": Case(code=f"{CREATED}pipeline.run([], credentials=fetch())"),
    "`run` may drop data": Case(
        ["error not-production-mode load.py:3"], loading(data="[], refresh='drop_data'")
    ),
    "`dlt.run` is a pipeline": Case(NO_LOGIN, "dlt.run([], destination='postgres')"),
    "a call without arguments gives the active pipeline": Case(
        code=loading() + "dlt.pipeline().run([], table_name='a')", dlt=RESOLVES
    ),
    "a pipeline remembers its destination": Case(
        code=loading() + "dlt.pipeline('orders').run([], table_name='a')", dlt=RESOLVES
    ),
    "any true value switches dev_mode on": Case(
        ["error not-production-mode load.py:2"], loading(more="dev_mode='false'")
    ),
    "an imported constant names the destination": Case(
        ["error missing-value load.py:3"],
        loading("settings.TARGET", above="import settings"),
        files={"settings.py": "TARGET = 'postgres'"},
        dlt=MISSING,
    ),
    "a factory, not called": Case(NO_LOGIN, loading("dlt.destinations.postgres"), dlt=MISSING),
    "a factory's second argument": Case(
        code=loading(
            "dlt.destinations.filesystem('az://lake', {'azure_storage_account_name': 'acme'})"
        )
    ),
    "a factory given `**settings`": Case(code=loading("dlt.destinations.postgres(**settings())")),
    "a pipeline given `**settings`": Case(
        ["warning not-checked load.py:2"], "dlt.pipeline(**settings()).run([])"
    ),
    "each computed destination is a doubt": Case(
        ["warning not-checked load.py:2", "warning not-checked load.py:4"], loading("choose()") * 2
    ),
    "a variable that chooses is named once": Case(
        ["warning not-checked load.py:3"], BY_VARIABLE, says="that `TARGET` chooses", **declaring()
    ),
    "a variable that is set is followed": Case(
        code=BY_VARIABLE, env=LOGIN | {"TARGET": "postgres"}, dlt=RESOLVES
    ),
    "a variable that is unset gives its default": Case(code=BY_VARIABLE, dlt=RESOLVES),
    "a branch that may not run is a doubt, not an error": Case(
        ["warning not-checked load.py:4"], BRANCHES, says="only if this branch runs"
    ),
    "a branch that has its values is quiet": Case(code=BRANCHES, env=LOGIN),
    "a custom destination's arguments are its fields": Case(
        ["error missing-value load.py:3"],
        loading("sink", above=SINK.format("")),
        says="DESTINATION__SINK__TOKEN",
        dlt=MISSING,
    ),
    "a custom destination under its own name": Case(
        code=loading("sink()", above=SINK.format("(name='crm')")),
        env={"DESTINATION__CRM__TOKEN": "<<secret:api_key>>"},
    ),
    "a custom destination given its arguments": Case(
        code=loading("sink(token=fetch())", above=SINK.format(""))
    ),
    "a callable given to dlt.destination": Case(
        ["warning not-checked load.py:2"],
        loading("dlt.destination('crm', destination_callable=send)"),
    ),
    "a helper that builds the destination": Case(
        ["warning not-checked load.py:3"], loading("build()", above="def build(): return 'duckdb'")
    ),
}


@each(CASES)
def test_pipelines_are_read_from_code(case, scratch):
    case.check(scratch)
