"""The `prodgate` command's entry point."""

import gc
import os
import sys

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main() -> None:
    # Importing makes many objects and no garbage; looking for it that often would take a tenth of a run.
    gc.set_threshold(250_000)
    try:
        from prodgate.cli import run

        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _PIPE_CLOSED
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
