"""The `prodgate` command's entry point."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_INTERRUPTED = 130


def main() -> None:
    # Importing and parsing make many objects and little garbage. Looking for it takes a tenth.
    gc.set_threshold(2_000_000)
    statuses: list[int] = []
    # The handler that is registered first runs last, after those of libraries.
    atexit.register(_skip_teardown, statuses)
    try:
        from prodgate.cli import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    if _ran_own_rules():
        # Their files are closed only by Python's own exit, and they may print until then.
        with suppress(OSError, AttributeError):
            sys.stdout.flush()
            os.dup2(2, 1)
    else:
        statuses.append(status)
    sys.exit(status)


def _ran_own_rules() -> bool:
    rulebook = sys.modules.get("prodgate.engine.config.rulebook")
    return bool(getattr(rulebook, "OWN_CODE", None))


def _skip_teardown(statuses: list[int]) -> None:
    """End the process at once. Python would first free every object, one by one."""
    if not statuses:
        return
    # If a stream cannot be flushed, Python's own exit says so.
    with suppress(OSError, ValueError):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(statuses[0])


if __name__ == "__main__":
    main()
