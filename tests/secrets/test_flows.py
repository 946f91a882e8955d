"""A secret stays masked wherever it flows: from every source, to every use, in every output."""

import random
from base64 import b64encode

import pytest
import yaml

from prodgate.model import Node, Origin
from prodgate.secrets import MASK, KnownSecrets, WrittenSecrets
from tests.projects import dlt, job, workflow

SCRIPT = """import dlt, os
@dlt.resource(section="shop")
def orders(base_url: str = dlt.config.value):
    yield {}
dlt.pipeline("orders", destination="duckdb").run(orders())
"""
NIGHTLY = {"schedule": [{"cron": "0 3 * * *"}]}
JOB = ".github/workflows/daily.yml:load"
IMAGE = (
    "FROM python:3.12\nRUN pip install wheels/*.whl\n"
    "WORKDIR /app\nCOPY . .\n{}\nCMD python load.py\n"
)
KEYS = ["SOURCES__SHOP__BASE_URL", "RUNTIME__LOG_LEVEL", "DATASET_NAME", "LOAD__WORKERS"]
FORMS = ["{}", "eu-{}", "x{}x", "https://shop.internal/{}"]
COMMANDS = [
    "python $NAME load.py",
    "python -m $NAME",
    "cd $NAME; python /home/load.py",
    "export $NAME=1 SOURCES__SHOP__$NAME=1; python load.py",
    "pip install -r $NAME; python load.py",
    "make $NAME",
    'echo "[load]\n$NAME = 1" > .dlt/config.toml; python load.py',
]


def in_workflow(name, secret, key, form):
    run = f"{key}={form.format('${' + name + '}')} python load.py"
    return workflow(NIGHTLY, load=job(run=run, **{name: secret})), JOB


def in_expression(name, secret, key, form):
    variables = {key: form.format("${{ env." + name + " }}")}
    text = workflow(NIGHTLY, load=job(**variables)).popitem()
    return {text[0]: f"env:\n  {name}: {secret}\n{text[1]}"}, JOB


def in_script(name, secret, key, form):
    script = f"{name}={secret}\ncopy=${name}\nexport {key}={form.format('${copy}')}\npython load.py"
    return workflow(NIGHTLY, load=job(run="sh go.sh")) | {"go.sh": script}, JOB


def in_step(name, secret, key, form):
    script = f"true; {name}='{secret}'\n{key}={form.format('${' + name + '}')} python load.py"
    return workflow(NIGHTLY, load=job(run=script)), JOB


def in_file(name, secret, key, form):
    path = f"{name.lower()}.txt"
    run = f"{key}={form.format(f'$(cat {path})')} python load.py"
    return workflow(NIGHTLY, load=job(run=run)) | {path: secret}, JOB


def in_makefile(name, secret, key, form):
    text = f"{name} := {secret}\nload:\n\t{key}={form.format('$(' + name + ')')} python load.py\n"
    return workflow(NIGHTLY, load=job(run="make load")) | {"Makefile": text}, JOB


def in_dockerfile(name, secret, key, form):
    lines = f"ARG {name}={secret}\nENV {key}={form.format('${' + name + '}')}"
    return {"Dockerfile": IMAGE.format(lines)}, "Dockerfile"


def in_compose(name, secret, key, form):
    service = {"build": ".", "environment": {key: form.format("${" + name + "}")}}
    compose = yaml.safe_dump({"services": {"load": service}})
    files = {"compose.prod.yaml": compose, ".env": f"{name}={secret}\n"}
    return files | {"Dockerfile": IMAGE.format("")}, "compose.prod.yaml:load"


def _kubernetes(variables, *more):
    container = {"image": "r/o:1", "command": ["python", "load.py"], "env": variables}
    spec = {"template": {"spec": {"containers": [container]}}}
    main = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "load"}, "spec": spec}
    files = {"job.yaml": yaml.safe_dump_all([main, *more]), "Dockerfile": IMAGE.format("")}
    return files, "job.yaml:load"


def in_kubernetes(name, secret, key, form):
    used = {"name": key, "value": form.format(f"$({name})")}
    return _kubernetes([{"name": name, "value": secret}, used])


def in_kubernetes_secret(name, secret, key, form):
    stored = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}
    if len(name) % 2:
        stored["data"] = {"k": b64encode(secret.encode()).decode()}
    else:
        stored["stringData"] = {"k": secret}
    taken = {"name": "A", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}
    return _kubernetes([taken, {"name": key, "value": form.format("$(A)")}], stored)


def in_python(name, secret, key, form):
    lines = f'{name} = "{secret}"\nos.environ["{key}"] = f"{form.format("{" + name + "}")}"\n@dlt'
    return workflow(NIGHTLY, load=job()) | {"load.py": SCRIPT.replace("@dlt", lines)}, JOB


def in_jinja(name, secret, key, form):
    target = {"type": "duckdb", "schema": form.format("{{ env_var('" + name + "') | upper }}")}
    target["threads"] = target["schema"]
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": yaml.safe_dump({"shop": {"target": "prod", "outputs": {"prod": target}}}),
    }
    return files | workflow(NIGHTLY, load=job(run="dbt build", **{name: secret})), JOB


def made_up(scratch, chance):
    return scratch.secrets.make("word") + chance.choice(["", "7", "2041"])


def printed(scratch, run):
    commands = [["validate", "--format", form] for form in ("text", "json", "sarif")]
    commands += [["validate", "--format", form] for form in ("github", "gitlab")]
    commands += [["validate", "--diff", "--unsafe-fixes"], ["show", "--run", "other"]]
    commands += [["show", "--run", run, "--format", form] for form in ("text", "json")]
    return "".join("".join(scratch.run(*command)[1:]) for command in commands)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("flow", [item for name, item in globals().items() if name[:3] == "in_"])
def test_a_secret_that_flows_into_a_harmless_key_is_masked(scratch, flow, seed):
    chance = random.Random(f"{flow.__name__}{seed}")
    secret = made_up(scratch, chance)
    name = ["DB_PASSWORD", "PGPASSWORD", "CRM_API_KEY"][seed]
    files, run = flow(name, secret, chance.choice(KEYS), chance.choice(FORMS))
    scratch.write(dlt() | {"load.py": SCRIPT} | files).stage()
    output = printed(scratch, run)
    assert MASK in output
    assert secret not in output.lower()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_secret_that_becomes_a_name_is_masked(scratch, command):
    secret = made_up(scratch, random.Random(command))
    load = job(run=command.replace("NAME", "DB_PASSWORD"), DB_PASSWORD=secret)
    scratch.write(dlt() | workflow(NIGHTLY, load=load)).stage()
    assert secret not in printed(scratch, JOB).lower()


def test_a_secret_of_the_shell_is_masked_in_show_and_diff(scratch):
    files, _ = in_jinja("DB_PASSWORD", "", "", "{}")
    files["profiles.yml"] = files["profiles.yml"].replace(
        "outputs:", "outputs:\n    dev: {type: duckdb}"
    )
    secret = scratch.secrets.make("word")
    scratch.write(files).stage()
    for command in (["show"], ["diff", "dev", "prod"]):
        output = scratch.run(*command, env={"DB_PASSWORD": secret}).stdout
        assert MASK in output
        assert secret not in output.lower()


def test_a_value_that_runs_into_its_name_is_masked(scratch):
    compose = "services:\n  load:\n    build: .\n    environment:\n      - SOURCES__SHOP__API_KEY "
    files = {"compose.prod.yaml": compose + "<<secret:word>>\n", "Dockerfile": IMAGE.format("")}
    scratch.write(dlt() | files).stage()
    assert "SOURCES__SHOP__API_KEY" in printed(scratch, "compose.prod.yaml:load")


@pytest.mark.parametrize(
    ("written", "text", "masked"),
    [
        ({"password": "walrus2041"}, "see WALRUS2041.py", f"see {MASK}.py"),
        ({"password": "walrus2041"}, "`walrus20`", f"`{MASK}`"),
        ({"password": "missing"}, "`missing` is missing", f"`{MASK}` is missing"),
        ({"password": "postgres", "type": "postgres"}, "`postgres`", "`postgres`"),
        ({"url": "mysql://etl:walrus2041@db/shop"}, "`walrus2041` at db", f"`{MASK}` at db"),
        ({"password": "${DB_PASSWORD}"}, "`${DB_PASSWORD}`", "`${DB_PASSWORD}`"),
    ],
)
def test_a_written_secret_is_recognised_in_a_message(written, text, masked):
    values = [(Node(value, Origin(key=(key,))), False) for key, value in written.items()]
    assert KnownSecrets([WrittenSecrets(values)], []).mask(text, is_prose=True) == masked


def test_commands_with_the_same_values_are_shown_once(scratch):
    scratch.write(dlt() | workflow(NIGHTLY, load=job(run="python load.py\npython load.py"))).stage()
    assert len(scratch.json("show", "--run", JOB)) == 1


@pytest.mark.parametrize("password", ["İstanbul47", "ΚΑΛΟΣΚΑΙΡΟΣ"])
def test_a_copy_is_masked_whatever_its_letters(scratch, password):
    config = f'[sources.crm]\npassword = "{password}"\nhost = "{password}.example.com"\n'
    shown = scratch.write(dlt(config)).stage().run("show").stdout
    assert "sources.crm.host" in shown
    assert password not in shown
