import pytest

from tests.tools.dlt.real_dlt import run_with_dlt

SCRIPT = """
import dlt
from dlt.sources.helpers.rest_client.paginators import OffsetPaginator
from dlt.sources.rest_api import config_setup, rest_api_source
{above}
config = {{
    "client": {{"base_url": "https://api.example.com", {client}}},
    "resources": ["users", {{"name": "orders", {resource}}}],
}}
source = rest_api_source(config)
dlt.pipeline("orders", destination="duckdb").run([])
print(source)
"""
CHILD = '"endpoint": "{resources.%s.id}/orders"'
RESOLVED = (
    '"endpoint": {"path": "{id}/orders", '
    '"params": {"id": {"type": "resolve", "resource": "%s", "field": "id"}}}'
)
CUSTOM = 'config_setup.register_paginator("mine", OffsetPaginator)'


def project(client="", resource="", above="", pin="dlt[duckdb]"):
    script = SCRIPT.format(client=client, resource=resource, above=above)
    return {".dlt/config.toml": "", "load.py": script, "requirements.txt": pin}


@pytest.mark.parametrize(
    ("files", "rule", "says"),
    [
        (project(resource='"write_dispositon": "merge"'), "unknown-key", "`write_disposition`"),
        (project(resource='"write_disposition": "upsert"'), "invalid-value", "`merge`"),
        (project(resource='"endpoint": {"pth": "orders"}'), "unknown-key", "`path`"),
        (project(resource='"endpoint": {"method": "get"}'), "invalid-value", "`GET`"),
        (project(resource='"selected": "no"'), "invalid-value", "selected"),
        (project(client='"paginator": "pages"'), "invalid-value", "`page_number`"),
        (project(client='"paginator": {"type": "offset"}'), "invalid-value", "limit"),
        (
            project(client='"paginator": {"type": "json_link", "cursor_path": "next"}'),
            "unknown-key",
            "cursor_path",
        ),
        (project(client='"headers": {"X-Version": 2}'), "invalid-value", "text"),
        (project(resource=CHILD % "user"), "unresolved-binding", "did you mean `users`"),
        (project(resource=RESOLVED % "people"), "unresolved-binding", "`users` or `orders`"),
    ],
)
def test_a_dictionary_that_dlt_refuses_is_an_error(scratch, files, rule, says):
    (finding,) = scratch.write(files).expect([f"error {rule}: load.py"])
    assert says in finding["message"] + finding["help"]
    assert run_with_dlt(scratch, "load.py", {}).failure


@pytest.mark.parametrize(
    "files",
    [
        project(resource='"write_disposition": {"disposition": "merge", "strategy": "scd2"}'),
        project(resource='"primary_key": ["id", "day"], "max_table_nesting": None'),
        project(resource='"endpoint": {"path": "orders", "params": {"any": [1, {"a": 2}]}}'),
        project(resource='"processing_steps": [{"map": lambda row: row}]'),
        project(client='"paginator": {"type": "offset", "limit": 100, "total_path": None}'),
        project(client='"paginator": OffsetPaginator(100)'),
        project(client='"paginator": {"type": "mine", "limit": 100}', above=CUSTOM),
        project(resource=CHILD % "users"),
        project(resource=RESOLVED % "users"),
    ],
)
def test_a_dictionary_that_dlt_accepts_gets_no_finding(scratch, files):
    scratch.write(files).expect([])
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_a_key_is_judged_by_the_pinned_release(scratch):
    resource = '"endpoint": {"path": "orders", "headers": {"Accept": "text/csv"}}'
    scratch.write(project(resource=resource)).expect([])
    scratch.write(project(resource=resource, pin="dlt[duckdb]==1.5.0"))
    scratch.expect(["error unknown-key: headers"])
