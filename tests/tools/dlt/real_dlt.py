"""Runs a test's own script under the real dlt, with a `run` that resolves the destination instead of loading."""

import contextlib
import io
import json
import logging
import runpy
import sys
import tempfile
import warnings
from collections.abc import Mapping
from typing import NamedTuple
from unittest import mock

QUIET = {"RUNTIME__DLTHUB_TELEMETRY": "false"}
WRAPPERS = ("PipelineStepFailed", "ResourceExtractionError")


class Outcome(NamedTuple):
    """What each receiver got, by its dotted path in `prodgate show`; or the name of the exception."""

    values: dict
    failure: str | None = None


def rehearse(scratch, script, env):
    """The script's sources report by printing one JSON object: dotted paths and the values received."""
    printed = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as home,
        scratch.entered(QUIET | env | {"HOME": home, "DLT_DATA_DIR": home}),
    ):
        try:
            with _fresh_dlt(scratch.root), contextlib.redirect_stdout(printed):
                runpy.run_path(script, run_name="__main__")
        except Exception as error:
            return Outcome({}, _unwrapped(error))
    reports = (json.loads(line) for line in printed.getvalue().splitlines() if line.startswith("{"))
    return Outcome({path: value for report in reports for path, value in _flat(report)})


def _unwrapped(error):
    while type(error).__name__ in WRAPPERS:
        error = error.__cause__
    return type(error).__name__


@contextlib.contextmanager
def _fresh_dlt(root):
    import dlt
    from dlt.common.configuration.container import Container
    from dlt.common.configuration.specs.pluggable_run_context import PluggableRunContext
    from dlt.common.pipeline import PipelineContext

    with (
        mock.patch.object(dlt.Pipeline, "run", _resolve_only),
        mock.patch.object(sys, "path", [str(root), *sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
        warnings.catch_warnings(action="ignore"),
    ):
        logging.disable()
        try:
            Container()[PluggableRunContext].reload(str(root))
            yield
        finally:
            logging.disable(logging.NOTSET)
            Container()[PipelineContext].deactivate()
            for file in root.glob("*.py"):
                sys.modules.pop(file.stem, None)


def _resolve_only(pipeline, data, **_):
    from dlt.common.configuration import inject_section, resolve_configuration
    from dlt.common.configuration.specs import ConfigSectionContext
    from dlt.load.configuration import LoaderConfiguration
    from dlt.pipeline.exceptions import PipelineConfigMissing

    pipeline.extract(data, table_name="rows")
    name, destination = pipeline.pipeline_name, pipeline.destination
    if destination is None:
        raise PipelineConfigMissing(name, "destination", "load")
    with inject_section(ConfigSectionContext(pipeline_name=name, sections=("load",))):
        received = {
            f"destination.{destination.destination_name}": _configuration(destination),
            "staging": pipeline.staging and _configuration(pipeline.staging),
            f"pipelines.{name}": pipeline.config,
            "load": resolve_configuration(
                LoaderConfiguration(), sections=("load",), accept_partial=True
            ),
        }
    print(
        json.dumps(
            received, default=lambda value: dict(value) if isinstance(value, Mapping) else None
        )
    )


def _configuration(destination):
    initial = destination.spec()
    initial.dataset_name = "any"
    return destination.configuration(initial)


def _flat(table, prefix=""):
    for key, value in table.items():
        yield from (
            _flat(value, f"{prefix}{key}.")
            if isinstance(value, dict) and value
            else [(prefix + key, value)]
        )
