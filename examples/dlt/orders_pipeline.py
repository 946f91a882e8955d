"""Loads a shop's orders into the warehouse: DuckDB in development, Postgres in production."""

import dlt
from dlt.sources.helpers.rest_client import RESTClient
from dlt.sources.helpers.rest_client.auth import BearerTokenAuth


@dlt.source
def shop(base_url: str = dlt.config.value, api_key: str = dlt.secrets.value, page_size: int = 50):
    client = RESTClient(base_url, auth=BearerTokenAuth(api_key))

    @dlt.resource(primary_key="id", write_disposition="merge")
    def orders():
        yield from client.paginate("orders", params={"limit": page_size})

    return orders


if __name__ == "__main__":
    pipeline = dlt.pipeline(pipeline_name="orders", destination="warehouse", dataset_name="shop")
    print(pipeline.run(shop()))
