"""Asks a real release of dlt what it does with a test's project."""

import atexit
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.scratch import BARE_ENV

WORKER = Path(__file__).with_name("dlt_worker.py")


class DltOutcome(NamedTuple):
    """What each receiver got, by its dotted path in `prodgate show`, or the exception's name."""

    values: dict
    failure: str | None = None
    message: str = ""


class RealDlt:
    """A process that has imported the dlt of one interpreter."""

    def __init__(self, python):
        self.home = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen(
            [python, WORKER],
            cwd=self.home.name,
            env=BARE_ENV | {"HOME": self.home.name, "RUNTIME__DLTHUB_TELEMETRY": "false"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.version = self.process.stdout.readline().strip()

    def run(self, scratch, script, env):
        """A script reports what its sources receive by printing JSON objects, one a line."""
        variables = {name: scratch.secrets.fill(str(value)) for name, value in env.items()}
        job = {"folder": str(scratch.root), "script": script, "env": variables}
        print(json.dumps(job), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        values = {}
        for line in answer["printed"].splitlines():
            if line.startswith("{"):
                values.update(_flattened(json.loads(line)))
        return DltOutcome(values, answer["failure"], answer["message"])

    def close(self):
        self.process.communicate()
        self.home.cleanup()


@cache
def real_dlt(python=sys.executable):
    if not hasattr(os, "fork"):
        pytest.skip("the real dlt is run in forks")
    release = RealDlt(python)
    atexit.register(release.close)
    return release


def run_with_dlt(scratch, script, env):
    """Run a script under the dlt that is installed beside the tests."""
    return real_dlt().run(scratch, script, env)


def _flattened(table, prefix=""):
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
