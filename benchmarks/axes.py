"""Repositories that grow along one axis each, to show that the time grows no faster."""

import json
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.repositories import etlantic_profile, mixed
from tests.made_up import REPETITIVE
from tests.projects import job, workflow

Files = dict[str, str]

_LOAD = 'dlt.pipeline("orders", destination="duckdb").run({})\n'
_DLT = {".dlt/config.toml": "", "load.py": "import dlt\n" + _LOAD.format("[]")}


class Axis(NamedTuple):
    """A maker of repositories, and the largest size to time."""

    make: Callable[[int], Files]
    size: int


def _resource(name: str) -> str:
    return f"@dlt.resource\ndef {name}(api_key: str = dlt.secrets.value):\n    yield 1\n"


def _script(number: int) -> str:
    return f"import dlt\n{_resource('rows')}" + _LOAD.replace("orders", f"p{number}").format(
        "rows()"
    )


def _provides(names: list[str]) -> Files:
    return {"prodgate.toml": f"[profile.production]\nprovides = {json.dumps(names)}\n"}


def shared_provides(count: int) -> Files:
    files = _provides([f"SOURCES__LOAD{number}__API_KEY" for number in range(count)])
    for number in range(count):
        files[f"project{number}/.dlt/config.toml"] = ""
        files[f"project{number}/load{number}.py"] = _script(number)
    return files


def declarations(count: int) -> Files:
    return _DLT | _provides([f"SOURCES__CRM{number}__API_KEY" for number in range(count)])


def runs(count: int) -> Files:
    files = {".dlt/config.toml": ""}
    for number in range(count):
        load = job(f"SOURCES__LOAD{number}__API_KEY", run=f"python load{number}.py")
        files |= workflow(name=f"load{number}", load=load)
        files[f"load{number}.py"] = _script(number)
    return files


def runs_with_tables(count: int) -> Files:
    files = runs(count)
    for number in range(count):
        files[".dlt/config.toml"] += f"[sources.load{number}]\npage_size = 5\n"
        script = files[f"load{number}.py"]
        files[f"load{number}.py"] = script.replace("value)", "value, page_size: int = 1)")
    return files


def _one_job(commands: list[str], variables: int = 0) -> Files:
    steps = [{"uses": "actions/checkout@v4"}, {"run": "pip install dlt[duckdb]"}]
    steps += [{"run": command} for command in commands]
    env = {f"REGION_{number}": "north" for number in range(variables)}
    jobs = {"load": {"runs-on": "ubuntu-latest", "env": env, "steps": steps}}
    return _DLT | {".github/workflows/load.yml": json.dumps({"on": "push", "jobs": jobs}, indent=1)}


def steps(count: int) -> Files:
    commands = [f"echo PART_{number}=1 >> $GITHUB_ENV" for number in range(count)]
    return _one_job([*commands, "python load.py"])


def runs_with_variables(count: int) -> Files:
    return _one_job([f"python load.py {number}" for number in range(count)], variables=count)


def modules(count: int) -> Files:
    files = dict(_DLT)
    for number in range(count):
        files[f"steps/step{number}.py"] = f"import dlt\n\nsize = dlt.config.get('a.b{number}')\n"
        files["load.py"] += f"import steps.step{number}\n"
    return files


def star_imports(count: int) -> Files:
    files = _DLT | {"helpers/__init__.py": ""}
    files["load.py"] = "import dlt\nfrom helpers import *\n" + _LOAD.format("rows0()")
    for number in range(count):
        files["helpers/__init__.py"] += f"from .part{number} import *\n"
        files[f"helpers/part{number}.py"] = (
            f"from helpers import *\ndef rows{number}(): return []\n"
        )
    return files


def call_chain(count: int) -> Files:
    code = "import dlt\ndef step0(): return []\n"
    for number in range(1, count):
        code += f"def step{number}():\n    dlt.config.get('a.b{number}')\n"
        code += f"    return step{number - 1}()\n"
    return _DLT | {"load.py": code + _LOAD.format(f"step{count - 1}()")}


def sources(count: int) -> Files:
    code = "import dlt\n" + "".join(_resource(f"rows{number}") for number in range(count))
    calls = ", ".join(f"rows{number}()" for number in range(count))
    return _DLT | _provides(["SOURCES__*"]) | {"load.py": code + _LOAD.format(f"[{calls}]")}


def findings(count: int) -> Files:
    lines = [f'source_{number}_password = "lantern-{number}!"\n' for number in range(count)]
    return _DLT | {".dlt/config.toml": "[sources.crm]\n" + "".join(lines)}


def suppressions(count: int) -> Files:
    entry = '[[ignore]]\nrule = "PG301"\nfile = ".dlt/config.toml"\nkey = "{}"\nreason = "Demo."\n'
    keys = [f"sources.crm.source_{number}_password" for number in range(count)]
    return findings(count) | {"prodgate.toml": "".join(map(entry.format, keys))}


def baseline(count: int) -> Files:
    known = [{"fingerprint": f"{number:032x}"} for number in range(count)]
    report = json.dumps({"version": 1, "findings": known})
    return _DLT | {"prodgate.toml": 'baseline = "known.json"\n', "known.json": report}


def sql_files(count: int) -> Files:
    files = {name: text for name, text in mixed(4).items() if "project3/" in name}
    for number in range(count):
        value = "{{ var('least_total') }}" if number % 10 == 0 else number
        model = f"select *, {value} as least from {{{{ ref('orders') }}}}\n"
        files[f"team3/project3/models/part{number // 100}/model{number}.sql"] = model
    return files


def assets(count: int) -> Files:
    bound = {f"asset_{number}": f"json://data/asset_{number}.json" for number in range(count)}
    return {"profiles/production.json": etlantic_profile("production", bound)}


def long_values(length: int) -> Files:
    text = "[sources.crm]\n"
    for number, unit in enumerate(REPETITIVE):
        text += f"note_{number}_password = {json.dumps(unit * (length // len(unit)))}\n"
    return _DLT | {".dlt/config.toml": text}


def unrelated_files(count: int) -> Files:
    suffixes = ("md", "sql", "json", "py", "ts")
    files = mixed(3)
    for number in range(count):
        suffix = suffixes[number % len(suffixes)]
        files[f"web/part{number // 100}/file{number}.{suffix}"] = f"x = {number}\n"
    return files


AXES = {
    "projects": Axis(mixed, 10_000),
    "projects that share one `provides` list": Axis(shared_provides, 2_000),
    "declarations": Axis(declarations, 10_000),
    "runs, each with its own workflow and script": Axis(runs, 1_000),
    "runs, each with its own table in one file": Axis(runs_with_tables, 400),
    "steps in one job": Axis(steps, 2_000),
    "runs of one job, and variables that they share": Axis(runs_with_variables, 2_000),
    "imported modules": Axis(modules, 5_000),
    "modules that star-import one another": Axis(star_imports, 1_000),
    "calls in one chain": Axis(call_chain, 5_000),
    "sources": Axis(sources, 5_000),
    "findings": Axis(findings, 25_000),
    "suppressions": Axis(suppressions, 10_000),
    "findings in a baseline": Axis(baseline, 100_000),
    "SQL files": Axis(sql_files, 8_000),
    "assets in one profile": Axis(assets, 10_000),
    "characters in each of many long values": Axis(long_values, 100_000),
    "unrelated files": Axis(unrelated_files, 100_000),
}
