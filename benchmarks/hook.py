"""Times the hook on public repositories, beside another release of prodgate and detect-secrets.

python -m benchmarks.hook OTHER PEERS CHECKOUTS [--rounds N] [OWNER/NAME]...

OTHER is that release's `prodgate` command, and PEERS is a folder that install_peers.sh filled.
The repositories are those of public-repositories.txt. One that CHECKOUTS lacks is cloned into it.
"""

import argparse
import statistics
from pathlib import Path

from benchmarks.speed import PRODGATE, Job, medians
from scripts.compare_findings import check_out, listed

HOOK = ("validate", "--committed")
COLUMNS = ("prodgate", "the other release", "detect-secrets")


def time_each(options: argparse.Namespace) -> dict[str, list[float]]:
    """The seconds of each program, by repository."""
    scan = (str(options.peers.absolute() / "detect-secrets/bin/detect-secrets"), "scan", "-n")
    commands = [(PRODGATE, *HOOK), (str(options.other.absolute()), *HOOK), scan]
    commits = listed()
    seconds = {}
    for name in options.names or commits:
        folder = check_out(name, commits[name], options.checkouts.absolute())
        jobs = [Job(command, folder, may_refuse=True) for command in commands]
        seconds[name] = [cost.seconds for cost in medians(options.rounds, *jobs)]
        print(name, *(f"{one:.2f}" for one in seconds[name]), flush=True)
    return seconds


def summarize(seconds: dict[str, list[float]]) -> None:
    print(f"{len(seconds)} repositories")
    for column, title in enumerate(COLUMNS):
        times = {name: row[column] for name, row in seconds.items()}
        print(f"{title}, in seconds: {median_and_worst(times)}")
    for column, title in list(enumerate(COLUMNS))[1:]:
        ratios = {name: row[0] / row[column] for name, row in seconds.items()}
        print(f"prodgate's time over that of {title}: {median_and_worst(ratios)}")


def median_and_worst(figures: dict[str, float]) -> str:
    worst = max(figures, key=figures.__getitem__)
    median = statistics.median(figures.values())
    return f"median {median:.2f}, highest {figures[worst]:.2f} ({worst})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    for argument in ("other", "peers", "checkouts"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    summarize(time_each(parser.parse_intermixed_args()))
