import os
import signal
import subprocess
import sys

import pytest

from tests.robustness.projects import DLT
from tests.scratch import BARE_ENV

PRODGATE = [sys.executable, "-P", "-m", "prodgate"]


@pytest.mark.parametrize(
    "command", [["validate"], ["schema", "dlt-config"]], ids=["short output", "long output"]
)
def test_a_closed_pipe_ends_quietly_and_is_no_pass(scratch, command):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as closed:
        how = {
            "cwd": scratch.write(DLT).root,
            "env": BARE_ENV,
            "stdout": closed,
            "stderr": subprocess.PIPE,
        }
        run = subprocess.run([*PRODGATE, *command], **how)
    assert (run.returncode, run.stderr) == (141, b"")


def test_ctrl_c_ends_quietly_and_leaves_nothing_behind(scratch):
    scratch.write(DLT | {"temporary/.keep": ""})
    os.mkfifo(scratch.root / "waiting")
    command = [*PRODGATE, "validate", "--env-file", "waiting", "--output", "report"]
    variables = BARE_ENV | {"TMPDIR": str(scratch.root / "temporary")}
    # A job in the background inherits a SIGINT that is ignored.
    how = {
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        "stderr": subprocess.PIPE,
    }
    with (
        subprocess.Popen(command, cwd=scratch.root, env=variables, **how) as run,
        open(scratch.root / "waiting", "w"),
    ):
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read().strip(), run.wait()) == (b"", 130)
    assert sorted(path.name for path in scratch.root.rglob("*")) == [
        ".dlt",
        ".keep",
        "config.toml",
        "load.py",
        "temporary",
        "waiting",
    ]
