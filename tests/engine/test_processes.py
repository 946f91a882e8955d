"""The command as a real process: its workers, and what a team's rule may do to it."""

import json
import signal
import subprocess
import sys

import pytest

from tests.projects import dlt, within
from tests.scratch import BARE_ENV

RULE = '''"""Title.

Reason.
"""
import atexit, os, sys
from prodgate.model import Level, rule
log = open("audit.log", "a")
{top}
@rule("team", Level.ERROR, id="TEAM001")
def check(profile):
    {body}
    return []
'''
# Two workers, each of which does something in place of checking its project.
WITH_WORKERS = """
import os, signal, time
from prodgate.engine import parallel
from prodgate.__main__ import main
parallel._worker_count = lambda tasks: 2
parallel.lint_project = lambda *_: {work}
main()
"""
forks = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")


def start(scratch, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=scratch.root, env=BARE_ENV, capture_output=True, text=True, timeout=100
    )


def with_rule(scratch, top="", body="pass"):
    scratch.write(dlt() | {"policy/team.py": RULE.format(top=top, body=body)}).stage()
    return start(scratch, "-m", "prodgate", "validate", "--rules", "policy", "--format", "json")


@pytest.mark.parametrize(("place", "name"), [("body", "`team`"), ("top", "policy")])
def test_a_rule_that_exits_stops_the_check(scratch, place, name):
    run = with_rule(scratch, **{place: "sys.exit()"})
    assert (run.returncode, run.stdout) == (2, "")
    assert name in run.stderr


def test_what_a_rule_prints_and_writes_is_kept_apart_from_the_report(scratch):
    top = 'print("one"); atexit.register(print, "four")'
    run = with_rule(scratch, top, 'print("two"); os.write(1, b"three\\n"); log.write("checked")')
    assert json.loads(run.stdout)["findings"] == []
    assert sorted(run.stderr.split()) == ["four", "one", "three", "two"]
    assert (scratch.root / "audit.log").read_text() == "checked"


def with_workers(scratch, work):
    scratch.write(within("a", dlt()) | within("b", dlt())).stage()
    return start(scratch, "-c", WITH_WORKERS.format(work=work), "validate")


@forks
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_the_signal_that_ended_a_worker_is_named(scratch, name):
    run = with_workers(scratch, f"os.kill(os.getpid(), signal.{name})")
    assert run.returncode == 2
    assert f"ended by {name}" in run.stderr


@forks
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(scratch, name):
    """Reading the output ends only once no worker holds it open."""
    parent = "__import__('multiprocessing').parent_process().pid"
    run = with_workers(scratch, f"(os.kill({parent}, signal.{name}), time.sleep(200))")
    assert run.returncode == -getattr(signal, name)
