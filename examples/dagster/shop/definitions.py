"""Loads the shop's orders with dlt, and builds the warehouse's models with dbt."""

from pathlib import Path

import dagster as dg
import dlt
from dagster_dbt import DbtCliResource, DbtProject, dbt_assets
from dagster_dlt import DagsterDltResource, dlt_assets

project = DbtProject(Path(__file__).parent.parent / "warehouse")
project.prepare_if_dev()


@dlt.source(section="shop")
def shop(region: str = dlt.config.value):
    return dlt.resource([{"id": 1, "region": region}], name="orders", write_disposition="replace")


@dlt_assets(
    dlt_source=shop(),
    dlt_pipeline=dlt.pipeline("shop", destination="postgres", dataset_name="landing"),
)
def orders(context: dg.AssetExecutionContext, loader: DagsterDltResource):
    yield from loader.run(context=context)


@dbt_assets(manifest=project.manifest_path)
def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
    yield from dbt.cli(["build"], context=context).stream()


defs = dg.Definitions(
    assets=[orders, models],
    schedules=[dg.ScheduleDefinition(name="nightly", target="*", cron_schedule="0 3 * * *")],
    resources={
        "loader": DagsterDltResource(),
        "dbt": DbtCliResource(project, target=dg.EnvVar("SHOP_TARGET")),
    },
)
