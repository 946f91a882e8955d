"""Where output goes: the terminal, or a file that appears whole or not at all."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from prodgate.model import CannotCheck
from prodgate.reports.style import Style

_PIPE_CLOSED = 141
_QUIET_SECONDS = 2.0
_REFRESH_SECONDS = 0.1


def style_of(stream: TextIO) -> Style:
    is_terminal = stream.isatty()
    colour = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Style(
        colour, max(40, min(shutil.get_terminal_size().columns, 120)) if is_terminal else 80
    )


def show(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(_PIPE_CLOSED)


def write_whole(path: Path, text: str) -> None:
    data = text.encode(errors="backslashreplace")
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        # A device or a pipe cannot be replaced; a link in a repository must not be followed.
        if (path.exists() and not path.is_file()) or path.as_posix().startswith("/dev/"):
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
        draft.replace(path)
    except OSError as error:
        raise CannotCheck(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A counter on a terminal, once a run has lasted long enough to need one."""
    next_update, shown = time.monotonic() + _QUIET_SECONDS, False

    def update(done: int, total: int) -> None:
        nonlocal next_update, shown
        if time.monotonic() >= next_update and sys.stderr.isatty():
            next_update, shown = time.monotonic() + _REFRESH_SECONDS, True
            print(f"\rChecked {done:,} of {total:,} projects", end="", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
