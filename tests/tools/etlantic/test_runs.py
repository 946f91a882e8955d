import pytest

from tests.tools.etlantic.projects import ABSENT, ALLOWLIST, ASSETS, ORDERS, profile, project
from tests.tools.workflows import scheduled_job

RUN = "etlantic --ephemeral run"
SECRETS = {"sink": {"provider": "env", "name": "db", "key": "password"}}
REFUNDS = "class Refunds(Pipeline):\n    raw = Extract('refunds')\n"


@pytest.mark.parametrize(
    "command",
    [
        f"{RUN} pipeline.py:Orders --profile production",
        f"{RUN} --profile=production --format json pipeline:Orders",
        "etlantic -p production --ephemeral run pipeline.py:Orders",
        f"{RUN} pipeline.py:Orders -pproduction",
        f"{RUN} pipeline.py:Orders -p profiles/production.json",
        f"cd profiles && {RUN} ../pipeline.py:Orders -p production.json",
        "cd profiles && etlantic --workspace .. --ephemeral run pipeline:Orders -p production",
        f"cd profiles && ETLANTIC_WORKSPACE=.. {RUN} ../pipeline.py:Orders -p production",
    ],
)
def test_the_command_line_selects_the_profile(scratch, command):
    files = scheduled_job(command) | {"profiles/data/in.json": "[]"}
    report = scratch.write(project(files=files)).stage().json("validate")
    assert report["findings"] == []
    assert [run["profile"] for run in report["runs"]] == ["production"]


@pytest.mark.parametrize(
    "command", ["etlantic validate pipeline.py:Orders", f"{RUN} pipeline.py:Orders --preview"]
)
def test_a_command_that_moves_no_data_is_no_run(scratch, command):
    assert (
        scratch.write(project(files=scheduled_job(command))).stage().json("validate")["runs"] == []
    )


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"{RUN} pipeline.py:Orders -p prod-eu", "error unknown-profile"),
        (f"{RUN} pipeline.py:Orders -p conf/live.json", "error unknown-profile"),
        (f"{RUN} pipeline.py:Order -p production", "error unresolved-binding"),
        (f"{RUN} orders.py:Orders -p production", "error unresolved-binding"),
        (f"{RUN} installed.jobs:Orders -p production", "warning not-checked"),
        (f'{RUN} "$(cat target)" -p production', "warning not-checked"),
        (f'{RUN} pipeline.py:Orders -p "$(cat stage)"', "warning not-checked"),
        (f"cd profiles && {RUN} ../pipeline.py:Orders -p production", "error ignored-setting"),
        ("etlantic run pipeline.py:Orders -p production", "error plugin-not-allowed"),
    ],
)
def test_a_fault_of_the_command_is_located_there(scratch, command, expected):
    scratch.write(project(files=scheduled_job(command))).stage().expect([f"{expected}: {command}"])


@pytest.mark.parametrize("default", ["production", "profiles/production.json"])
def test_the_project_file_is_found_from_a_folder_below_it(scratch, default):
    files = scheduled_job(f"cd profiles && {RUN} ../pipeline.py:Orders")
    files["profiles/data/in.json"] = "[]"
    files["etlantic.toml"] = f'default_profile = "{default}"'
    scratch.write(project(files=files)).stage().expect([])


@pytest.mark.parametrize(
    ("option", "rule"), [("-p prod", "empty-allowlist"), ("", "not-production-mode")]
)
def test_a_run_that_gets_a_template_fails(scratch, option, rule):
    scratch.write(project(files=scheduled_job(f"{RUN} pipeline.py:Orders {option}"))).stage()
    (finding,) = scratch.expect([f"error {rule}: {RUN}"])
    assert "production" in finding["help"].partition("template")[0]


@pytest.mark.parametrize(
    ("before", "source", "expected"),
    [
        ("", "data/old.json", ["error unresolved-binding: old.json"]),
        ("", "mounted/in.json", ["warning unresolved-binding: in.json"]),
        ("curl -o data/new.json https://example.com/in.json", "data/new.json", []),
        ("echo '[]' > data/new.json", "data/new.json", []),
        ("aws s3 cp s3://lake/new.json data/new.json", "data/new.json", []),
        ("aws s3 sync s3://lake data", "data/new.json", []),
        ("gsutil cp gs://lake/new.json data/", "data/new.json", []),
        ("unzip rows.zip", "data/new.json", []),
        ("python -c 'import fetch'", "data/new.json", []),
    ],
)
def test_a_run_needs_the_file_of_a_source(scratch, before, source, expected):
    files = scheduled_job(f"{before}\n{RUN} pipeline.py:Orders -p production") | {"fetch.py": ""}
    assets = ASSETS | {"source": f"json://{source}"}
    scratch.write(project(assets=assets, files=files)).stage().expect(expected)


def test_diff_takes_the_projects_own_profiles_for_the_short_names(scratch):
    development = profile(name="development", security_mode="development", concurrency=3)
    scratch.write(project(concurrency=8, files={"profiles/development.json": development}))
    printed = scratch.run("diff", "dev", "prod", "--live").stdout
    assert "profiles/development.json" in printed
    assert "profiles/production.json" in printed


def test_a_run_needs_only_the_assets_of_its_target(scratch):
    files = scheduled_job(f"{RUN} pipeline.py:Orders -p production")
    scratch.write(project(code=ORDERS + REFUNDS, files=files)).stage().expect([])


def test_a_misspelt_variable_is_named_as_the_cause(scratch):
    command = f"DB_PASWORD=${{{{ secrets.DB }}}} {RUN} pipeline.py:Orders -p production"
    scratch.write(project(secrets=SECRETS, files=scheduled_job(command))).stage()
    (finding,) = scratch.expect(["error missing-value: DB_PASWORD"])
    assert finding["help"] == "rename `DB_PASWORD` to `DB_PASSWORD`"


def test_the_command_line_sees_no_binding_that_code_registers(scratch):
    files = scheduled_job(f"{RUN} pipeline.py:Orders -p production")
    code = ORDERS + "etl.BindingDescriptor('sink', 'json', location='out.json')"
    scratch.write(project(code=code, assets={"source": ASSETS["source"]}, files=files)).stage()
    scratch.expect(['error unresolved-binding: asset="sink"'])


def test_the_command_line_cannot_run_an_adaptive_profile(scratch):
    files = project(
        execution_strategy="adaptive",
        placement_targets={"here": {"engine": "local"}},
        eligible_targets=["here"],
        files=scheduled_job(f"{RUN} pipeline.py:Orders -p production"),
    )
    scratch.write(files).stage().expect(["error invalid-value: adaptive"])


def test_a_run_must_install_the_engine_that_it_selects(scratch):
    files = project(
        dataframe_engine="polars",
        plugin_allowlist=ALLOWLIST | {"etlantic-polars": ">=0.50"},
        files=scheduled_job(f"{RUN} pipeline.py:Orders -p production"),
    )
    scratch.write(files).stage().expect(["error missing-dependency: etlantic==0.59.0"])
    scratch.write({"requirements.txt": "etlantic[polars]==0.59.0"}).expect([])


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (f"cat > profiles/live.json <<'END'\n{profile()}\nEND", []),
        (
            f"cat > profiles/live.json <<'END'\n{profile(plugin_allowlist={})}\nEND",
            ['error empty-allowlist: "plugin_allowlist": {}'],
        ),
        ('echo "${{ secrets.PROFILE }}" > profiles/live.json', ["error not-checked: echo"]),
    ],
)
def test_a_step_may_write_the_profile(scratch, step, expected):
    files = scheduled_job(f"{step}\n{RUN} pipeline.py:Orders -p live")
    scratch.write(project(files=files)).stage().expect(expected)


def test_a_profile_that_git_ignores_is_not_in_the_checkout(scratch):
    files = scheduled_job(f"{RUN} pipeline.py:Orders -p production") | {".gitignore": "profiles/"}
    scratch.write(project(files=files)).stage().expect([f"error ignored-setting: {RUN}"])


@pytest.mark.parametrize(
    "call",
    [
        "Orders.run(profile='production')",
        "asyncio.run(Orders.arun('profiles/production.json'))",
        "Orders.run(profile=load_profile('profiles/production.json'))",
        "run_pipeline(Orders, profile='production')",
        "Orders.run()\nOrders.run('production')",
        "for job in jobs:\n    job.run(profile='production')",
        "from jobs import main\nmain()",
        "import shop.daily",
    ],
)
def test_python_that_runs_a_pipeline_is_a_run(scratch, call):
    imports = (
        "import asyncio\nfrom etlantic.profile import load_profile\n"
        "from etlantic.runtime import run_pipeline\nfrom pipeline import Orders\n"
    )
    files = scheduled_job("python main.py") | {
        "main.py": imports + call,
        "shop/daily.py": "from . import start",
        "shop/start.py": "from pipeline import Orders\nOrders.run('production')",
        "jobs.py": "from pipeline import Orders\ndef main():\n    Orders.run('production')",
    }
    scratch.write(project(secrets=SECRETS, files=files)).stage()
    scratch.expect(["error missing-value: python main.py"])


def test_python_may_run_a_profile_that_it_builds(scratch):
    code = f"{ORDERS}Orders.run(etl.profile.production_profile(assets={ASSETS}))"
    files = scheduled_job("python pipeline.py") | {"profiles/production.json": ABSENT}
    scratch.write(project(code=code, files=files)).stage()
    scratch.expect(["error empty-allowlist: production_profile"])


def test_python_that_only_imports_a_pipeline_is_no_run(scratch):
    code = f"{ORDERS}def main():\n    Orders.run()\nif __name__ == '__main__':\n    main()"
    files = scheduled_job("python report.py") | {"report.py": "from pipeline import Orders"}
    assert scratch.write(project(code=code, files=files)).stage().json("validate")["runs"] == []


def test_python_needs_the_variables_that_it_reads(scratch):
    code = f"{ORDERS}import os\nos.environ['REGION']\nOrders.run('production')"
    scratch.write(project(code=code, files=scheduled_job("python pipeline.py"))).stage()
    (finding,) = scratch.expect(["error missing-value: python pipeline.py"])
    assert "REGION" in finding["message"]


@pytest.mark.parametrize("name", ["'demo'", "f'{engine}-demo'"])
def test_a_demo_beside_a_production_profile_is_not_production(scratch, name):
    live = f"LIVE = etl.profile.production_profile(plugin_allowlist={ALLOWLIST}, assets={ASSETS})"
    demo = f"def main():\n    Orders.run(Profile({name}, assets={ASSETS}))\nmain()"
    files = scheduled_job("python pipeline.py") | {"profiles/production.json": ABSENT}
    scratch.write(project(code=f"{ORDERS}{live}\n{demo}", files=files)).stage().expect([])


def test_the_only_profile_of_a_scheduled_script_is_production(scratch):
    main = f"def main():\n    Orders.run(Profile('nightly', assets={ASSETS}))\nmain()"
    files = scheduled_job("python pipeline.py") | {"profiles/production.json": ABSENT}
    found = scratch.write(project(code=ORDERS + main, files=files)).stage().findings()
    assert "not-production-mode" in [finding["rule"] for finding in found]


@pytest.mark.parametrize("name", ["production", '"$(cat stage)"'])
def test_a_broken_project_file_stops_a_run(scratch, name):
    files = scheduled_job(f"{RUN} pipeline.py:Orders -p {name}") | {"etlantic.toml": "[profiles"}
    scratch.write(project(files=files)).stage().expect(["error parse-error: [profiles"])


def test_a_target_may_be_a_json_definition(scratch):
    job = '{"schema": "etlantic.pipeline/1", "nodes": [{"kind": "source", "asset": "jobs"}]}'
    files = scheduled_job(f"{RUN} job.json -p production") | {"job.json": job}
    expected = ["error unresolved-binding: job.json", "warning not-checked: pipeline.py"]
    scratch.write(project(files=files)).stage().expect(expected)


def test_a_script_that_is_named_is_checked_under_its_own_profile(scratch):
    scratch.write(project(code=f"{ORDERS}Orders.run('production')", secrets=SECRETS))
    scratch.expect(["error missing-value: production.json"], "--live", "pipeline.py")
    scratch.expect([], "--live", "pipeline.py", env={"DB_PASSWORD": "<<secret:password>>"})


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Orders.run(sys.argv[1])", []),
        ("Orders.run(load_profile(Path(__file__).parent / 'profiles/production.json'))", []),
        ("if os.getenv('OLD'): Orders.run('legacy')\nOrders.run('production')", []),
        ("Orders.run(os.getenv('STAGE', 'prd'))", ["error unknown-profile"]),
        ("for name in ['production', 'eu']: Orders.run(name)", ["error unknown-profile"]),
        ("from library import Job\nJob.run(profile='prodution')", ["error unknown-profile"]),
    ],
)
def test_the_profile_of_a_script_is_followed_to_its_value(scratch, code, expected):
    imports = "import os, sys\nfrom pathlib import Path\nfrom etlantic.profile import load_profile"
    files = scheduled_job("python pipeline.py production")
    scratch.write(project(code=f"{ORDERS}{imports}\n{code}", files=files)).stage()
    for finding in scratch.expect(expected):
        assert "`prod`" not in finding["help"]  # It is an empty template.


def test_shared_code_above_the_project_may_run_its_pipeline(scratch):
    code = f"{ORDERS}from runner import start\nstart(Orders)"
    files = {f"shop/{name}": text for name, text in project(code=code).items()}
    files["runner.py"] = "def start(job):\n    job.run(profile='prodution')"
    files["requirements.txt"] = "etlantic==0.59.0"
    scratch.write(files | scheduled_job("cd shop && PYTHONPATH=.. python pipeline.py")).stage()
    scratch.expect(["error unknown-profile: python pipeline.py"])
