import os
import runpy
from unittest import mock

from prodgate import schema_validation
from tests.scratch import REPOSITORY


def test_the_bundled_schema_is_what_the_script_generates_from_the_installed_dlt():
    with mock.patch.dict(os.environ):
        generated = runpy.run_path(str(REPOSITORY / "scripts" / "update_dlt_schema.py"))["build"]()
    bundled = schema_validation.schema("dlt-config")
    # The description names the patch release, which changes no field.
    assert generated | {"description": ""} == {**bundled, "description": ""}
