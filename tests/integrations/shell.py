"""Runs hooks and workflow steps as git and GitHub do: in a shell, with prodgate on the PATH."""

import shlex
import subprocess
import sys

import yaml

from tests.scratch import BARE_ENV, REPOSITORY

AUTHOR = {
    f"GIT_{role}_{part}": "test@example.com"
    for role in ("AUTHOR", "COMMITTER")
    for part in ("NAME", "EMAIL")
}
PRODGATE = f'exec {shlex.quote(sys.executable)} -I -m prodgate "$@"'
# A stand-in for a program, which prints each of its arguments on a line.
ECHO = 'printf "%s\\n" "$@"'


def load(name):
    return yaml.safe_load((REPOSITORY / name).read_text(encoding="utf-8"))


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def bash(script, cwd, programs, **variables):
    """`programs` is a folder that comes first on the PATH. Both streams are in `stdout`."""
    env = BARE_ENV | AUTHOR | {"PATH": f"{programs}:{BARE_ENV['PATH']}"} | variables
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
