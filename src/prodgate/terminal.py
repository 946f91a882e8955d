"""Writes output to the terminal, or to a file that appears whole or not at all."""

import errno
import io
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import TextIO

from prodgate.model import CannotCheck
from prodgate.reports.style import PLAIN, Style

ON_WINDOWS = sys.platform == "win32"

_PIPE_CLOSED = 141
_NARROWEST, _WIDEST = 40, 120
_SECONDS_BEFORE_PROGRESS = 2.0
_SECONDS_BETWEEN_UPDATES = 0.1


def style_of(stream: TextIO | None) -> Style:
    """The style for a standard stream, which is None if the process was started without it."""
    if stream is None or not stream.isatty():
        return PLAIN
    width = max(_NARROWEST, min(shutil.get_terminal_size().columns, _WIDEST))
    return Style(colour=_wants_colour(), width=width)


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if ON_WINDOWS:
        # The old console prints colour codes as text. The newer terminals set one of these.
        return any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))
    return True


def show(text: str) -> None:
    """Write to standard output."""
    if sys.stdout is None:
        raise CannotCheck("cannot write to standard output: it is closed")
    try:
        _write(text, sys.stdout)
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if isinstance(error, BrokenPipeError) or (ON_WINDOWS and error.errno == errno.EINVAL):
            sys.exit(_PIPE_CLOSED)
        raise CannotCheck(f"cannot write to standard output: {error.strerror}") from None


def show_on_stderr(text: str) -> None:
    """Write to standard error. If that fails, there is nowhere left to say so."""
    if sys.stderr is not None:
        with suppress(OSError):
            _write(text, sys.stderr)


@contextmanager
def only_stderr() -> Iterator[None]:
    """Send to standard error whatever a team's rule prints, or a program that it starts."""
    with redirect_stdout(sys.stderr), ExitStack() as restore:
        # Either stream may be closed.
        with suppress(OSError):
            saved = os.dup(1)
            restore.callback(os.close, saved)
            restore.callback(os.dup2, saved, 1)
            os.dup2(2, 1)
        yield


def flush_or_discard() -> None:
    """Leave nothing in standard output's buffer for Python to fail on at exit."""
    if sys.stdout is not None:
        with suppress(OSError):
            _write("", sys.stdout)


def _write(text: str, stream: TextIO) -> None:
    try:
        if ON_WINDOWS and isinstance(stream, io.TextIOWrapper):
            # A pipe or a file would get the machine's code page and CRLF.
            stream.reconfigure(encoding="utf-8", newline="\n")
        encoding = stream.encoding or "utf-8"
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError:
        # Python flushes once more at exit, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def write_whole(path: Path, text: str) -> None:
    """Write a file, which appears whole or not at all. A link is replaced, not followed."""
    data = text.encode(errors="backslashreplace")
    try:
        if _is_device_or_pipe(path):
            path.write_bytes(data)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            _replace(path, data)
    except OSError as error:
        raise CannotCheck(f"cannot write {path}: {error.strerror}") from None


def _is_device_or_pipe(path: Path) -> bool:
    is_standard_stream = path.as_posix().startswith(("/dev/std", "/dev/fd/"))
    return is_standard_stream or (path.exists() and not path.is_file())


def _replace(path: Path, data: bytes) -> None:
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        with draft.open("xb") as file:
            if path.is_file() and not path.is_symlink():
                _copy_permissions(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(original: Path, draft: Path) -> None:
    shutil.copymode(original, draft)
    if sys.platform != "win32":
        status = original.stat()
        # Only root may give a file away, and in a container only to a user who exists there.
        with suppress(OSError):
            os.chown(draft, status.st_uid, status.st_gid)


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A counter on the terminal, which appears once a check has lasted long enough to need it."""
    next_update = time.monotonic() + _SECONDS_BEFORE_PROGRESS
    line = ""

    def update(done: int, total: int) -> None:
        nonlocal next_update, line
        if time.monotonic() >= next_update and sys.stderr and sys.stderr.isatty():
            next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            line = f"Checked {done:,} of {total:,} projects"
            show_on_stderr(f"\r{line}")

    try:
        yield update
    finally:
        if line:
            show_on_stderr(f"\r{' ' * len(line)}\r")
