from tests.tools.dlt.cases import LOGIN, URL, Case, each, loading

LOAD = "def {}():\n    dlt.pipeline('orders', destination='postgres').run([])\nif __name__ == '__main__':\n    {}"
NO_LOGIN = ["error missing-value load.py:3"]

CASES = {
    "a function beside a main block does not run": Case([], LOAD.format("demo", "pass")),
    "a handler does": Case(NO_LOGIN, LOAD.format("lambda_handler", "pass")),
    "and one of Fire's commands": Case(NO_LOGIN, LOAD.format("load", "import fire")),
    "and a console script": Case(
        NO_LOGIN,
        LOAD.format("nightly", "pass"),
        files={"pyproject.toml": "project.scripts.load = 'load:nightly'"},
    ),
    "settings may lie in DLT_PROJECT_DIR": Case(
        ["warning not-checked load.py:2"],
        loading("'postgres'"),
        config=None,
        env={"DLT_PROJECT_DIR": "conf"},
    ),
    "a URL that is read by its key is judged": Case(
        ["error insecure-transport secrets.toml:1"],
        loading("dlt.destinations.postgres(dlt.secrets['pg.url'])"),
        f"pg.url = '{URL}?sslmode=disable'",
    ),
    "a connection to memory": Case(
        ["error local-resource load.py:3"],
        loading("dlt.destinations.duckdb(duckdb.connect())", above="import duckdb"),
    ),
    "a connection to a file": Case(
        [], loading("dlt.destinations.duckdb(duckdb.connect('shop.db'))", above="import duckdb")
    ),
    "a development mode that is on unless a variable says otherwise": Case(
        ["error not-production-mode load.py:3"],
        loading("'postgres'", "dev_mode=os.getenv('DEV', 'true') == 'true'", above="import os"),
        env=LOGIN,
    ),
}


@each(CASES)
def test_what_may_run_is_rehearsed(case, scratch):
    case.check(scratch)


def test_a_login_that_code_computes_is_counted_as_taken_on_trust(scratch):
    scratch.write({"load.py": "import dlt\n" + loading("dlt.destinations.postgres(login())")})
    assert scratch.json("validate")["summary"]["trusted"] == 1
