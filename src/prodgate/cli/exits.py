"""The exit codes, and the message for a command that stopped unexpectedly."""

import errno
import os

from prodgate.engine.config.crashes import describe_crash

PASSED, FAILED, CANNOT_CHECK = 0, 1, 2

# These errors say that something is wrong with the machine, wherever they are raised.
_MACHINE_ERRORS = {
    errno.EDQUOT,
    errno.EFBIG,
    errno.EIO,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.ENOSPC,
    errno.EROFS,
}


def cause_of(error: Exception) -> str:
    """Why a command stopped. The exception's own text is left out, since it may quote a secret."""
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the working folder has been deleted\nhelp: change to a folder that exists"
    if isinstance(error, MemoryError):
        return "this machine ran out of memory"
    if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
        return f"this machine could not read or write a file: {os.strerror(error.errno)}"
    return f"this is a bug in prodgate, not in your project: {describe_crash(error)}"
