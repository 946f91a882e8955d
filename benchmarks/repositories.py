"""Generated projects to time prodgate on. Each has its own names, as real ones would."""

import json
import shutil
from pathlib import Path

from tests.scratch import REPOSITORY, Scratch


def staged(root: Path, files: dict[str, str]) -> Path:
    return Scratch(root).write(files).stage().root


def example(root: Path, name: str) -> Path:
    shutil.copytree(REPOSITORY / "examples" / name, root)
    return staged(root, {})


def mixed(count: int) -> dict[str, str]:
    """Projects of the four tools in turn, five files each. Every ninth has a fault."""
    makers = (_etlantic, _dlt, _sayn, _dbt)
    files = {}
    for number in range(count):
        make = makers[number % len(makers)]
        for name, text in make(number, faulty=number % 9 == 0).items():
            files[f"team{number % 20}/project{number}/{name}"] = text
    return files


def _dbt(number: int, faulty: bool) -> dict[str, str]:
    name = f"shop_{number}"
    port = "\"{{ env_var('PORT') }}\"" if faulty else "5432"
    return {
        "dbt_project.yml": f"name: {name}\nprofile: {name}\nvars:\n  least_total: {number}\n",
        "profiles.yml": f"""
            {name}:
              target: production
              outputs:
                production:
                  type: postgres
                  host: db{number}.internal
                  port: {port}
                  user: loader
                  password: "{{{{ env_var('PASSWORD_{number}') }}}}"
                  dbname: {name}
                  schema: analytics
            """,
        "prodgate.toml": f'[profile.production]\nprovides = ["PASSWORD_{number}", "PORT"]\n',
        "models/orders.sql": f"select * from raw.orders_{number}\n",
        "models/revenue.sql": """
            select customer, sum(total) as revenue
            from {{ ref('orders') }}
            where total >= {{ var('least_total') }}
            group by customer
            """,
    }


def etlantic_profile(mode: str, assets: dict[str, str]) -> str:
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
        "profiles/development.json": etlantic_profile(
            "development", {n: f"json://dev/{n}.json" for n in (source, target)}
        ),
        "profiles/production.json": etlantic_profile(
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
                pipeline = dlt.pipeline(
                    "orders_{number}", destination="postgres", dataset_name="shop_{number}"
                )
                print(pipeline.run(orders()))
            """,
    }


def _sayn(number: int, faulty: bool) -> dict[str, str]:
    return {
        ".gitignore": f"settings.yaml\nproject{number}.db\n",
        "prodgate.toml": f"""
            [profile.production]
            provides = ["SAYN_CREDENTIAL_warehouse_{number}"]
            """,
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
