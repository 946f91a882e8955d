"""Runs tasks in the real orchestrators, and compares what they write with what prodgate foresees.

Each needs a Python that has the orchestrator, its dbt and dlt libraries, dbt-duckdb and DuckDB:

    PRODGATE_TEST_AIRFLOW=.../bin/python PRODGATE_TEST_DAGSTER=... PRODGATE_TEST_PREFECT=... pytest

Every target is a DuckDB file, so the file that appears tells what the task really did.
"""
# Each row is a line of a program.
# ruff: noqa: E501

import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

from tests.scratch import REPOSITORY

QUIET = {
    "DO_NOT_TRACK": "1",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "AIRFLOW__COSMOS__ENABLE_TELEMETRY": "False",
    "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
    "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "900",
    "DAGSTER_DISABLE_TELEMETRY": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "900",
}
LOAD = """
    import dlt

    @dlt.source(section="shop")
    def shop(region: str = dlt.config.value):
        return dlt.resource([{"region": region}], name="orders")

    def new_pipeline():
        return dlt.pipeline("shop", destination=dlt.destinations.duckdb("OUT/loaded.duckdb"))

    def load():
        new_pipeline().run(shop())

    if __name__ == "__main__":
        load()
"""
PROFILES = """
    shop:
      target: dev
      outputs:
        dev: {type: duckdb, path: "OUT/dev.duckdb"}
        prod: {type: duckdb, path: "OUT/prod.duckdb", schema: "{{ env_var('SHOP_SCHEMA') }}"}
"""
REGION = '[sources.shop]\nregion = "eu"\n'


def interpreter(name):
    path = os.environ.get(f"PRODGATE_TEST_{name}")
    if not path:
        pytest.skip(f"PRODGATE_TEST_{name} names no Python")
    return Path(path).parent


class Stops(str):
    """The task writes nothing, and its log has this text."""


class Worker:
    """A repository whose Compose service has what the real process is given."""

    def __init__(self, scratch, tmp_path_factory, programs, command, files, variables):
        self.scratch = scratch
        self.out = tmp_path_factory.mktemp("out")
        self.env = {
            "PATH": f"{programs}:/usr/bin:/bin",
            "HOME": str(self.out),
            **QUIET,
            **variables,
        }
        service = "".join(f"      {name}: {value}\n" for name, value in variables.items())
        files = {
            "dbt/dbt_project.yml": "name: shop\nprofile: shop\n"
            "flags: {send_anonymous_usage_stats: false}\n",
            "dbt/models/one.sql": "select 1 as id\n",
            "dbt/profiles.yml": PROFILES,
            "Dockerfile": f"FROM python:3.12\nWORKDIR {scratch.root}\nCOPY . .\n"
            f"RUN cd dbt && dbt parse\nENV AIRFLOW__CORE__DAGS_FOLDER={scratch.root}/dags\n",
            "compose.prod.yaml": f"services:\n  worker:\n    build: .\n    command: {command}\n"
            f"    environment:\n      TZ: UTC\n{service}",
            **files,
        }
        for name, text in files.items():
            text = text.replace("OUT", str(self.out)).replace("PROGRAMS", str(programs))
            scratch.write({name: text})
        self.report = scratch.stage().json("validate", "--committed")

    def run(self, *words, **env):
        done = subprocess.run(
            words, cwd=self.scratch.root, env=self.env | env, capture_output=True, text=True
        )
        self.log = done.stdout + done.stderr

    def check(self, expected):
        written = "".join(sorted(file.stem for file in self.out.glob("*.duckdb")))
        if isinstance(expected, Stops):
            assert expected in self.log
            expected = ""
        assert written == expected, self.log[-6000:]
        (run,) = self.report["runs"]
        stops = ("missing-value", "unresolved-binding", "unknown-profile", "ignored-setting")
        errors = [one for one in self.report["findings"] if one["level"] == "error"]
        # A scheduled run that takes the default target works, and is an error all the same.
        errors = [one for one in errors if one["rule"] in stops and "--target" not in one["help"]]
        foreseen = {"dbt": run["profile"], "dlt": "loaded"}[run["tool"]]
        assert ("" if errors else foreseen) == expected, self.report["findings"]


def body(text):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "    ")


BASH = 'BashOperator(task_id="t", bash_command="PROGRAMS/dbt run -t prod", '
COSMOS = """
    from cosmos import DbtTaskGroup, ProfileConfig, ProjectConfig
    DbtTaskGroup(
        project_config=ProjectConfig(DBT, %s),
        profile_config=ProfileConfig("shop", "%s", f"{DBT}/profiles.yml"),
        %s
    )
"""
DLT_GROUP = """
    from dlt.helpers.airflow_helper import PipelineTasksGroup
    from load import new_pipeline, shop
    PipelineTasksGroup("shop").add_run(new_pipeline(), shop(), decompose="none")
"""
SET = {"SHOP_SCHEMA": "marts"}
SCRIPT = {"dags/load.py": LOAD, "dags/.dlt/config.toml": REGION}
AIRFLOW_ROWS = {
    "cwd": (BASH + "cwd=DBT)", SET, {}, "prod"),
    "empty folder": (
        BASH + "append_env=True, env={'DBT_PROFILES_DIR': DBT})",
        SET,
        {},
        Stops("No dbt_project.yml found"),
    ),
    "no profiles in the empty folder": (
        'BashOperator(task_id="t", bash_command=f"dbt run -t prod --project-dir {DBT}")',
        SET,
        {},
        Stops("--profiles-dir"),
    ),
    "group's defaults": (
        "from airflow.sdk import TaskGroup\nwith TaskGroup('g', default_args={'env': {'A': 'b'}}):\n    "
        + BASH
        + "cwd=DBT)",
        SET,
        {},
        Stops("SHOP_SCHEMA"),
    ),
    "override": (
        "@task.bash\ndef build():\n    return 'dbt run -t prod'\nbuild.override(cwd=DBT)()",
        SET,
        {},
        "prod",
    ),
    "env replaces": (BASH + "cwd=DBT, env={'A': 'b'})", SET, {}, Stops("SHOP_SCHEMA")),
    "append_env": (BASH + "cwd=DBT, env={'A': 'b'}, append_env=True)", SET, {}, "prod"),
    "env with None": (
        BASH + "cwd=DBT, env={'A': None}, append_env=True)",
        SET,
        {},
        Stops("NoneType"),
    ),
    "task.bash": (
        "@task.bash(cwd=DBT)\ndef build():\n    return 'dbt run'\nbuild()",
        {},
        {},
        "dev",
    ),
    "template": (
        'BashOperator(task_id="t", bash_command="go.sh", cwd=DBT)',
        SET,
        {"dags/go.sh": "dbt run -t prod"},
        "prod",
    ),
    "no template": (
        'BashOperator(task_id="t", bash_command="bash go.sh", cwd=DBT)',
        SET,
        {"dbt/go.sh": "dbt run -t prod"},
        Stops("TemplateNotFound"),
    ),
    "script's folder": (
        'BashOperator(task_id="t", bash_command=f"python {ROOT}/dags/load.py")',
        {},
        SCRIPT,
        Stops("ConfigFieldMissingException"),
    ),
    "python task": (
        "from load import load\nPythonOperator(task_id='t', python_callable=load)",
        {},
        {"dags/load.py": LOAD, ".dlt/config.toml": REGION},
        "loaded",
    ),
    "dlt's group": (DLT_GROUP, {}, SCRIPT, "loaded"),
    "cosmos": (COSMOS % ("env_vars={'SHOP_SCHEMA': 'a'}", "prod", ""), {}, {}, "prod"),
    "cosmos target": (
        COSMOS % ("", "production", ""),
        SET,
        {},
        Stops("does not have a target named"),
    ),
    "cosmos lists first": (
        COSMOS % ("", "prod", "operator_args={'env': {'SHOP_SCHEMA': 'a'}},"),
        {},
        {},
        Stops("SHOP_SCHEMA"),
    ),
}


@pytest.fixture(scope="module")
def airflow_home(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("airflow"))
    env = {"AIRFLOW_HOME": home, "HOME": home, **QUIET}
    subprocess.run(
        [interpreter("AIRFLOW") / "airflow", "db", "migrate"],
        env=env,
        check=True,
        capture_output=True,
    )
    return home


@pytest.mark.parametrize("row", AIRFLOW_ROWS)
def test_airflow(row, scratch, tmp_path_factory, airflow_home):
    tasks, variables, files, expected = AIRFLOW_ROWS[row]
    name = f"dag_{list(AIRFLOW_ROWS).index(row)}"
    dag = (
        "from pathlib import Path\n"
        "from airflow.providers.standard.operators.bash import BashOperator\n"
        "from airflow.providers.standard.operators.python import PythonOperator\n"
        "from airflow.sdk import DAG, task\n"
        "ROOT = Path(__file__).parent.parent\nDBT = str(ROOT / 'dbt')\n"
        f"with DAG('{name}', schedule=None):\n{body(tasks)}\n"
    )
    files = {"dags/shop.py": dag, **files}
    programs = interpreter("AIRFLOW")
    worker = Worker(scratch, tmp_path_factory, programs, "airflow scheduler", files, variables)
    folder = str(scratch.root / "dags")
    worker.run(
        "airflow",
        "dags",
        "test",
        name,
        AIRFLOW_HOME=airflow_home,
        AIRFLOW__CORE__DAGS_FOLDER=folder,
    )
    worker.check(expected)


DBT_ASSETS = """
    from pathlib import Path
    import dagster as dg
    from dagster_dbt import DbtCliResource, DbtProject, dbt_assets
    project = DbtProject(Path(__file__).parent / "dbt", target="prod")

    @dg.asset
    def models(cli: DbtCliResource):
        cli.cli(["run"]).wait()

    defs = dg.Definitions(assets=[models], resources={"cli": DbtCliResource(%s)})
"""
DLT_ASSETS = """
    import dagster as dg
    from dagster_dlt import DagsterDltResource, dlt_assets
    from load import new_pipeline, shop

    @dlt_assets(dlt_source=shop(), dlt_pipeline=new_pipeline())
    def orders(context: dg.AssetExecutionContext, dlt: DagsterDltResource):
        yield from dlt.run(context=context)

    defs = dg.Definitions(assets=[orders], resources={"dlt": DagsterDltResource()})
"""
COMPONENT = {
    "pyproject.toml": '[tool.dg]\ndirectory_type = "project"\n[tool.dg.project]\nroot_module = "shop"\n',
    "shop/__init__.py": "",
    "shop/defs/__init__.py": "",
    "shop/definitions.py": "from pathlib import Path\nimport dagster as dg\n"
    "defs = dg.load_from_defs_folder(path_within_project=Path(__file__).parent)\n",
}
DBT_COMPONENT = "type: dagster_dbt.DbtProjectComponent\nattributes:\n  project: {project_dir: ../../../dbt, target: prod}\n"
DLT_COMPONENT = "type: dagster_dlt.DltLoadCollectionComponent\nattributes:\n  loads: [{pipeline: .loads.pipeline, source: .loads.source}]\n"
LOADS = textwrap.dedent(LOAD) + "pipeline = new_pipeline()\nsource = shop()\n"
IN_FOLDER = {"in/defs.py": DLT_ASSETS, "in/load.py": LOAD}
DAGSTER_ROWS = {
    "project's target": ("-f defs.py", SET, {"defs.py": DBT_ASSETS % "project"}, "prod"),
    "own target": ("-f defs.py", SET, {"defs.py": DBT_ASSETS % "project, target='dev'"}, "dev"),
    "project's folder": ("-f defs.py", SET, {"defs.py": DBT_ASSETS % "project.project_dir"}, "dev"),
    "resource's key": (
        "-f defs.py",
        SET,
        {"defs.py": DBT_ASSETS.replace('"cli"', '"dbt"') % "project"},
        Stops("resource with key 'cli'"),
    ),
    "EnvVar": (
        "-f defs.py",
        SET,
        {"defs.py": DBT_ASSETS % "project, profile=dg.EnvVar('P')"},
        Stops("environment variable"),
    ),
    ".env overrides": (
        "-f defs.py",
        {**SET, "T": "dev"},
        {"defs.py": DBT_ASSETS % "project, target=dg.EnvVar('T')", ".env": "T=prod\n"},
        "prod",
    ),
    "dlt": ("-d in -m defs", {}, {**IN_FOLDER, ".dlt/config.toml": REGION}, "loaded"),
    "working directory": (
        "-d in -m defs",
        {},
        {**IN_FOLDER, "in/.dlt/config.toml": REGION},
        Stops("ConfigFieldMissingException"),
    ),
    "dbt component": (
        "-m shop.definitions",
        {**SET, "DAGSTER_IS_DEV_CLI": "one"},
        {**COMPONENT, "shop/defs/a/defs.yaml": DBT_COMPONENT},
        "prod",
    ),
    "dlt component": (
        "-m shop.definitions",
        {},
        {
            **COMPONENT,
            "shop/defs/a/defs.yaml": DLT_COMPONENT,
            "shop/defs/a/loads.py": LOADS,
            ".dlt/config.toml": REGION,
        },
        "loaded",
    ),
}


@pytest.mark.parametrize("row", DAGSTER_ROWS)
def test_dagster(row, scratch, tmp_path_factory):
    entry, variables, files, expected = DAGSTER_ROWS[row]
    command = f"dagster api grpc {entry}"
    worker = Worker(scratch, tmp_path_factory, interpreter("DAGSTER"), command, files, variables)
    (worker.out / "dagster.yaml").write_text("telemetry: {enabled: false}\n")
    words = ["dagster", "asset", "materialize", "--select", "*", *entry.split()]
    worker.run(*words, DAGSTER_HOME=str(worker.out))
    worker.check(expected)


RUNNER = "PrefectDbtRunner(settings=PrefectDbtSettings(%s)).invoke(['run', '-t', 'prod'])"
PREFECT_ROWS = {
    "runner": (RUNNER % "project_dir='dbt', profiles_dir='dbt'", SET, "prod"),
    "runner's profiles": (RUNNER % "project_dir='dbt'", SET, Stops("profiles_dir")),
    "runner's variable": (RUNNER % "project_dir='dbt'", {**SET, "DBT_PROFILES_DIR": "dbt"}, "prod"),
    "runner's keywords": (
        "PrefectDbtRunner().invoke(['run'], target='prod', project_dir='dbt')",
        {**SET, "DBT_PROFILES_DIR": "dbt"},
        "prod",
    ),
    "runner ignores the option": (
        "PrefectDbtRunner().invoke(['run', '-t', 'prod', '--project-dir', 'dbt', '--profiles-dir', 'dbt'])",
        SET,
        Stops("No profiles.yml found"),
    ),
    "shell": (
        "ShellOperation(commands=['dbt run -t prod'], working_dir='dbt', env={'A': 'b'}).run()",
        SET,
        "prod",
    ),
    "operation's profiles": (
        "DbtCoreOperation(commands=['dbt run'], working_dir='dbt').run()",
        {},
        Stops("profiles"),
    ),
    "operation": (
        "DbtCoreOperation(commands=['dbt run'], project_dir='dbt', profiles_dir='dbt').run()",
        {},
        "dev",
    ),
    "subprocess": (
        "subprocess.run(['dbt', 'run', '-t', 'prod'], cwd='dbt', check=True)",
        SET,
        "prod",
    ),
}


@pytest.mark.parametrize("row", PREFECT_ROWS)
def test_prefect(row, scratch, tmp_path_factory):
    """The flow is called directly, which gives it the folder and variables that serving does."""
    statement, variables, expected = PREFECT_ROWS[row]
    flow = (
        "import subprocess\nfrom prefect import flow\nfrom prefect_shell import ShellOperation\n"
        "from prefect_dbt import PrefectDbtRunner, PrefectDbtSettings\n"
        "from prefect_dbt.cli.commands import DbtCoreOperation\n"
        f"@flow\ndef shop():\n    {statement}\n"
        "if __name__ == '__main__':\n    shop.serve(name='shop')\n"
    )
    programs, files = interpreter("PREFECT"), {"shop.py": flow}
    worker = Worker(scratch, tmp_path_factory, programs, "python shop.py", files, variables)
    home = tmp_path_factory.getbasetemp() / "prefect"
    worker.run("python", "-c", "import shop; shop.shop()", PREFECT_HOME=str(home))
    worker.check(expected)


def test_the_real_dagster_loads_the_example(scratch, tmp_path_factory):
    programs = interpreter("DAGSTER")
    shutil.copytree(REPOSITORY / "examples/dagster", scratch.root, dirs_exist_ok=True)
    home = str(tmp_path_factory.mktemp("home"))
    env = {"PATH": f"{programs}:/usr/bin:/bin", "HOME": home, "SHOP_TARGET": "dev", **QUIET}
    subprocess.run(["dbt", "parse"], cwd=scratch.root / "warehouse", env=env, check=True)
    words = ["dagster", "definitions", "validate", "-m", "shop.definitions"]
    subprocess.run(words, cwd=scratch.root, env=env, check=True)
