"""The `prodgate` command's entry point."""

import gc
import sys

_INTERRUPTED = 130


def main() -> None:
    # Importing makes many objects and no garbage. Looking for it would take a tenth of a run.
    gc.set_threshold(250_000)
    try:
        from prodgate.cli import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
