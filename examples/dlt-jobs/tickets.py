"""Loads the help desk's tickets into the warehouse."""

import dlt
from dlt.sources.helpers import requests


@dlt.resource(section="helpdesk", write_disposition="replace")
def tickets(base_url: str = dlt.config.value, token: str = dlt.secrets.value):
    yield requests.get(f"{base_url}/tickets", headers={"X-Token": token}).json()


if __name__ == "__main__":
    dlt.pipeline("tickets", destination="postgres", dataset_name="support").run(tickets())
