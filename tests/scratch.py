"""A scratch repository, and prodgate run on it in process."""

import contextlib
import io
import json
import os
import subprocess
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from prodgate import cli
from tests.made_up import Secrets

REPOSITORY = Path(__file__).parent.parent
BARE_ENV = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "LANG": "C.UTF-8"}


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Scratch:
    def __init__(self, root, seed="scratch"):
        self.root = Path(root).resolve()
        self.secrets = Secrets(seed)

    def write(self, files):
        """Write files. Text is dedented, and its `<<secret:KIND>>` markers are filled."""
        for name, content in files.items():
            data = (
                content
                if isinstance(content, bytes)
                else self.secrets.fill(textwrap.dedent(content)).encode()
            )
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(data)
        return self

    def git(self, *arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(
            command, cwd=self.root, env=BARE_ENV, check=True, capture_output=True, text=True
        ).stdout

    def stage(self, *ignored):
        """Make it a repository, and stage every file that git does not ignore, and those named."""
        self.git("init", "-q", "--template=")
        self.git("add", "-A")
        if ignored:
            self.git("add", "-f", *ignored)
        return self

    @contextlib.contextmanager
    def entered(self, env=None, cwd="."):
        variables = {name: self.secrets.fill(str(value)) for name, value in (env or {}).items()}
        with (
            contextlib.chdir(self.root / cwd),
            mock.patch.dict(os.environ, BARE_ENV | variables, clear=True),
        ):
            yield

    def run(self, *arguments, env=None, cwd="."):
        """Run a command. It fails the test if it prints a piece of a secret, or meets a bug."""
        out, err = io.StringIO(), io.StringIO()
        with (
            self.entered(env, cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            run = Outcome(cli.run(arguments), out.getvalue(), err.getvalue())
        assert not self.secrets.appear_in(run.stdout + run.stderr), (
            f"printed a secret:\n{run.stdout}{run.stderr}"
        )
        assert "bug in prodgate" not in run.stderr, run.stderr
        return run

    def json(self, *arguments, **how):
        run = self.run(*arguments, "--format", "json", **how)
        assert run.status != 2, run.stderr
        return json.loads(run.stdout)

    def findings(self, *options, **how):
        return self.json("validate", *options, **how)["findings"]

    def found(self, *options, **how):
        """Each finding as `level rule file:line`."""
        return [
            f"{f['level']} {f['rule']} {f['file']}:{f['line']}"
            for f in self.findings(*options, **how)
        ]

    def expect(self, expected, *options, **how):
        """Assert that the findings are exactly these, each written `LEVEL RULE: text on its line`.

        Gives the findings in the order of `expected`, so that a test can look at their words.
        """
        left = self.findings(*options, **how)
        cwd = how.get("cwd", ".")
        summary = [f"{self._described(one, cwd)}  <- {one['message']}" for one in left]
        matched = []
        for wanted in expected:
            label, _, text = wanted.partition(": ")
            for finding in left:
                found_label, _, line = self._described(finding, cwd).partition(": ")
                if found_label == label and text in line:
                    matched.append(finding)
                    left.remove(finding)
                    break
            else:
                raise AssertionError(f"no finding is {wanted!r}:\n" + "\n".join(summary))
        assert not left, "unexpected findings:\n" + "\n".join(summary)
        return matched

    def _described(self, finding, cwd):
        """`LEVEL RULE: FILE | line`, so that the expected text may also be the file's name."""
        # A report's paths start from the repository's root: at or above the working folder.
        start = self.root / cwd
        paths = [folder / finding["file"] for folder in (start, *start.parents)]
        data = next((path.read_bytes() for path in paths if path.is_file()), b"")
        lines = [*data.decode(errors="replace").splitlines(), ""]
        line = lines[min(finding["line"], len(lines)) - 1].strip()
        return f"{finding['level']} {finding['rule']}: {finding['file']} | {line}"

    def values(self, *options, **how):
        (shown,) = self.json("show", *options, **how)
        return shown["values"]


def refusal(outcome):
    """The message of a command that could not take place, on one line."""
    assert (outcome.status, outcome.stdout) == (2, "")
    return " ".join(outcome.stderr.split())
