"""Times the hook on real repositories, beside another release of prodgate.

python -m benchmarks.hook OTHER REPOSITORY..., where OTHER is that release's `prodgate` command.
"""

import sys
from pathlib import Path

from benchmarks.speed import PRODGATE, Job, medians

HOOK = ("validate", "--committed")


def main(other: Path, repositories: list[Path]) -> None:
    for folder in repositories:
        jobs = [Job((command, *HOOK), folder) for command in (PRODGATE, str(other))]
        ours, theirs = medians(5, *jobs)
        ratio = theirs.seconds / ours.seconds
        print(f"{folder.name}: {ours}; the other release {theirs}: {ratio:.1f}x", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), [Path(name).absolute() for name in sys.argv[2:]])
