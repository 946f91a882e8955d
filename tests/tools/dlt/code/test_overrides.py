from tests.tools.dlt.cases import (
    LOGIN,
    MISSING,
    NOT_SECRET,
    RESOLVES,
    URL,
    Case,
    declaring,
    each,
    loading,
)

NAME = "DESTINATION__POSTGRES__CREDENTIALS"
KEY = "destination.postgres.credentials"
DOTENV = "from dotenv import load_dotenv; load_dotenv({})"
NO_LOGIN = ["error missing-value load.py:4"]


def after(statement, found=(), **more):
    """The statement is on line 3, and the pipeline on line 4."""
    return Case(found, loading("'postgres'", above=f"import os\n{statement}"), **more)


CASES = {
    "a variable": after(f"os.environ['{NAME}'] = os.environ['DB']", env={"DB": URL}, dlt=RESOLVES),
    "from one that is unset": after(
        f"os.environ['{NAME}'] = os.getenv('DB')",
        ["error missing-value load.py:3"],
        says="`DB`",
        dlt="TypeError",
    ),
    "from one that is not declared": after(
        f"os.environ['{NAME}'] = os.environ['DB']",
        ["error missing-value load.py:3"],
        **declaring("OTHER"),
    ),
    "from one that is declared": after(
        f"os.environ['{NAME}'] = os.environ['DB']", **declaring("DB")
    ),
    "from one that nothing speaks of": after(
        f"os.environ['{NAME}'] = os.environ['DB']", **declaring()
    ),
    "a default yields to the shell": after(
        "os.environ.setdefault('LOAD__WORKERS', '2')",
        env=LOGIN | {"LOAD__WORKERS": "3"},
        shows={"load.workers": 3},
    ),
    "an update": after(f"os.environ.update({{'{NAME}': fetch()}})"),
    "a secret": after(f"dlt.secrets['{KEY}'] = os.getenv('DB')", env={"DB": URL}, dlt=RESOLVES),
    "a secret of None deletes": after(
        f"dlt.secrets['{KEY}'] = os.getenv('DB')", ["error missing-value load.py:3"], dlt=MISSING
    ),
    "a table that lacks a field": after(
        f"dlt.secrets['{KEY}'] = {{'host': 'db'}}", ["error missing-value load.py:3"], dlt=MISSING
    ),
    "a secret among the config": after(
        f"dlt.config['{KEY}'] = os.getenv('DB')",
        ["error secret-in-config load.py:3"],
        env={"DB": URL},
        dlt=NOT_SECRET,
    ),
    "a setting is judged": after(
        "dlt.config['load.raise_on_failed_jobs'] = False",
        ["error weak-policy load.py:3"],
        env=LOGIN,
    ),
    "unless a branch sets it": after(
        "if test(): dlt.config['load.raise_on_failed_jobs'] = False", env=LOGIN
    ),
    "or it is set twice": after(
        "os.environ['DEV_MODE'] = 'true'; os.environ['DEV_MODE'] = 'false'", env=LOGIN
    ),
    "or added to": after("os.environ['DEV_MODE'] += 'x'", env=LOGIN),
    "computed names make an absence a doubt": after(
        "os.environ.update(vault())", ["warning not-checked load.py:4"]
    ),
    "so does a provider": after(
        "dlt.config.register_provider(vault)", ["warning not-checked load.py:4"], says="vault"
    ),
    "so does a vault": after(
        "", ["warning not-checked load.py:3"], config="[providers]\nenable_google_secrets = true"
    ),
    "so does Airflow": after("import airflow", ["warning not-checked load.py:4"]),
    "unless it is switched off": after(
        "import airflow", NO_LOGIN, config="[providers]\nenable_airflow_secrets = false"
    ),
    "a dotenv file that code loads": after(DOTENV.format(""), files={".env": f"{NAME}={URL}"}),
    "one that is absent": after(DOTENV.format(""), NO_LOGIN),
    "one that code names": after(
        DOTENV.format("'conf/.env'"), files={"conf/.env": f"{NAME}={URL}"}
    ),
    "one that overrides the shell": after(
        DOTENV.format("override=True"),
        env=LOGIN | {"WORKERS": "3"},
        files={".env": "WORKERS=2"},
        shows={"load.workers": 2},
    ),
}


@each(CASES)
def test_what_code_supplies_counts_as_provided(case, scratch):
    case.check(scratch)
