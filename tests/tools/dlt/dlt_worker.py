"""Runs tests' scripts under the real dlt, with a `load` that only resolves the destination.

It reads one job a line, and answers each with one line. It imports dlt once and forks for each job,
so that jobs are quick and share no state. It needs only dlt, DuckDB and SQLAlchemy.
"""

import contextlib
import functools
import gc
import io
import json
import logging
import os
import runpy
import sys
import tempfile
import warnings
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec

import dlt
from dlt.common.configuration import inject_section, resolve_configuration
from dlt.common.configuration.container import Container
from dlt.common.configuration.specs import ConfigSectionContext
from dlt.common.runners import pool_runner
from dlt.load.configuration import LoaderConfiguration
from dlt.pipeline.exceptions import PipelineConfigMissing

WRAPPERS = ("PipelineStepFailed", "ResourceExtractionError")


def report(values):
    print(json.dumps(values, default=as_table))


def as_table(value):
    if isinstance(value, Mapping):
        return dict(value)
    return None


def resolved(destination):
    initial = destination.spec()
    initial.dataset_name = "any"
    return destination.configuration(initial)


def resolve_instead_of_loading(pipeline, *_, **__):
    name, destination = pipeline.pipeline_name, pipeline.destination
    if destination is None:
        raise PipelineConfigMissing(name, "destination", "load")
    with inject_section(ConfigSectionContext(pipeline_name=name, sections=("load",))):
        load = resolve_configuration(LoaderConfiguration(), sections=("load",), accept_partial=True)
        report(
            {
                f"destination.{destination.destination_name}": resolved(destination),
                "destination_type": destination.destination_type.rpartition(".")[2],
                "staging": pipeline.staging and resolved(pipeline.staging),
                f"pipelines.{name}": pipeline.config,
                "load": load,
            }
        )


def replace_source_databases():
    import sqlalchemy
    from dlt.sources import sql_database

    def empty_database(credentials, *_, **__):
        report({"sources.sql_database.credentials": credentials})
        return sqlalchemy.create_engine("sqlite://")

    sql_database.engine_from_credentials = empty_database


def refuse_connections(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("these tests connect to nothing")


def run_job(job, home):
    os.chdir(job["folder"])
    os.environ.update(job["env"], HOME=home, DLT_DATA_DIR=home)
    sys.argv = [job["script"]]
    sys.path[0] = os.path.dirname(os.path.abspath(job["script"]))
    # A new container finds its settings anew, as a new process would.
    Container._INSTANCE = None
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            runpy.run_path(job["script"], run_name="__main__")
    except BaseException as error:
        cause = error
        while type(cause).__name__ in WRAPPERS:
            cause = cause.__cause__
        return {"failure": type(cause).__name__, "message": str(cause), "printed": ""}
    return {"failure": None, "message": "", "printed": printed.getvalue()}


def serve():
    sys.dont_write_bytecode = True
    sys.addaudithook(refuse_connections)
    warnings.simplefilter("ignore")
    logging.disable()
    dlt.Pipeline.run = functools.partialmethod(dlt.Pipeline.run, table_name="rows")
    dlt.Pipeline.load = resolve_instead_of_loading
    dlt.Pipeline.sync_destination = dlt.Pipeline._sync_destination = lambda *_, **__: None
    # Normalizing still checks its settings, but writes no files.
    pool_runner.run_pool = lambda *_, **__: 0
    if find_spec("sqlalchemy"):
        replace_source_databases()
    # These load what every job would otherwise import again.
    import_module("dlt.sources.helpers.requests")
    dlt.config.get("nothing")
    gc.freeze()
    print(dlt.__version__, flush=True)
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as home:
            if os.fork() == 0:
                print(json.dumps(run_job(json.loads(line), home)), flush=True)
                os._exit(0)
            _, status = os.wait()
        if status:
            sys.exit("a job crashed")


if __name__ == "__main__":
    serve()
