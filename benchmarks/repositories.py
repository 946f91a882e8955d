"""Generated repositories to time prodgate on. Each project has its own names, as real ones would."""

import json
import shutil
from pathlib import Path

from tests.made_up import REPETITIVE
from tests.scratch import REPOSITORY, Scratch


def staged(root: Path, files: dict[str, str]) -> Path:
    return Scratch(root).write(files).stage().root


def example(root: Path, name: str) -> Path:
    shutil.copytree(REPOSITORY / "examples" / name, root)
    return staged(root, {})


def mixed(count: int) -> dict[str, str]:
    """Projects of the three tools in turn, five files each. Every tenth has a fault."""
    makers = (_etlantic, _dlt, _sayn)
    return {
        f"team{number % 20}/project{number}/{name}": text
        for number in range(count)
        for name, text in makers[number % 3](number, faulty=number % 10 == 0).items()
    }


def many_assets(count: int) -> dict[str, str]:
    assets = {f"asset_{number}": f"json://data/asset_{number}.json" for number in range(count)}
    return {"profiles/production.json": _profile("production", assets)}


def many_findings(count: int) -> dict[str, str]:
    settings = "".join(
        f'source_{number}_password = "lantern-{number}!"\n' for number in range(count)
    )
    return {".dlt/config.toml": f"[sources.crm]\n{settings}"}


def long_values(length: int) -> dict[str, str]:
    values = (unit * (length // len(unit)) for unit in REPETITIVE)
    settings = "".join(
        f"note_{number}_password = {json.dumps(value)}\n" for number, value in enumerate(values)
    )
    return {".dlt/config.toml": f"[sources.crm]\n{settings}"}


def unrelated_files(count: int) -> dict[str, str]:
    suffixes = ("md", "sql", "json", "py", "ts")
    others = {
        f"web/part{n // 100}/file{n}.{suffixes[n % len(suffixes)]}": f"x = {n}\n"
        for n in range(count)
    }
    return mixed(3) | others


def _profile(mode: str, assets: dict[str, str]) -> str:
    settings = {
        "name": mode,
        "security_mode": mode,
        "validation_policy": "strict",
        "assets": assets,
    }
    return json.dumps(
        settings | {"plugin_allowlist": {"etlantic": ">=0.50,<0.60"}, "timeout_seconds": 300},
        indent=2,
    )


def _etlantic(number: int, faulty: bool) -> dict[str, str]:
    source, target = f"orders_{number}", f"landed_{number}"
    code = (REPOSITORY / "examples/etlantic/pipeline.py").read_text()
    bound = [source] if faulty else [source, target]
    return {
        "etlantic.toml": f'project = "project{number}"\n',
        "requirements.txt": f"etlantic==0.59.0\nproject{number}-models\n",
        "pipeline.py": code.replace('"orders"', f'"{source}"').replace(
            '"landed_orders"', f'"{target}"'
        ),
        "profiles/development.json": _profile(
            "development", {n: f"json://dev/{n}.json" for n in (source, target)}
        ),
        "profiles/production.json": _profile(
            "production", {name: f"json://live/{name}.json" for name in bound}
        ),
    }


def _dlt(number: int, faulty: bool) -> dict[str, str]:
    return {
        ".gitignore": f"secrets.toml\nproject{number}.duckdb\n",
        "requirements.txt": f"dlt[postgres]==1.31.0\nproject{number}-models\n",
        "prodgate.toml": f"""
            [profile.production]
            provides = ["DESTINATION__POSTGRES__CREDENTIALS", "SOURCES__LOAD_{number}__API_KEY"]
            """,
        ".dlt/config.toml": f"""
            [runtime]
            log_level = "INFO"

            [load]
            {"wokers" if faulty else "workers"} = {number % 16 + 1}

            [sources.load_{number}]
            base_url = "https://shop{number}.example.com/api/"
            """,
        f"load_{number}.py": f"""
            import dlt
            from dlt.sources.helpers import requests


            @dlt.resource(primary_key="id", write_disposition="merge")
            def orders(base_url: str = dlt.config.value, api_key: str = dlt.secrets.value):
                yield requests.get(base_url + "orders", headers={{"X-Api-Key": api_key}}).json()


            if __name__ == "__main__":
                pipeline = dlt.pipeline("orders_{number}", destination="postgres", dataset_name="shop_{number}")
                print(pipeline.run(orders()))
            """,
    }


def _sayn(number: int, faulty: bool) -> dict[str, str]:
    return {
        ".gitignore": f"settings.yaml\nproject{number}.db\n",
        "prodgate.toml": f'[profile.production]\nprovides = ["SAYN_CREDENTIAL_warehouse_{number}"]\n',
        "project.yaml": f"""
            required_credentials: [warehouse_{number}]
            default_db: warehouse_{number}
            parameters:
              least_total: {number}
            """,
        "tasks/models.yaml": f"""
            tasks:
              revenue_{number}:
                type: sql
                file_name: revenue.sql
                materialisation: table
                destination: revenue_{number}
            """,
        "sql/revenue.sql": f"""
            SELECT customer, SUM(total) AS revenue
            FROM {{{{ src('orders_{number}') }}}}
            WHERE total >= {{{{ {"last_total" if faulty else "least_total"} }}}}
            GROUP BY customer
            """,
    }
