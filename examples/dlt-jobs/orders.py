"""Loads the shop's orders into the warehouse."""

import dlt
from dlt.sources.helpers.rest_client import RESTClient
from dlt.sources.helpers.rest_client.auth import BearerTokenAuth


@dlt.source(section="shop")
def shop(base_url: str = dlt.config.value, api_key: str = dlt.secrets.value):
    client = RESTClient(base_url, auth=BearerTokenAuth(api_key))
    return dlt.resource(client.paginate("orders"), name="orders")


if __name__ == "__main__":
    pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="shop")
    print(pipeline.run(shop()))
