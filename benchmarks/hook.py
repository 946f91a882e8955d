"""Times the hook on public repositories, beside another release of prodgate and detect-secrets.

python -m benchmarks.hook OTHER PEERS CHECKOUTS [--rounds N] [--no-scan] [OWNER/NAME]...

OTHER is that release's `prodgate` command, and PEERS is a folder that install_peers.sh filled.
The repositories are those of public-repositories.txt. One that CHECKOUTS lacks is cloned into it.
"""

import argparse
import statistics
from pathlib import Path

from benchmarks.speed import PRODGATE, Cost, Job, medians
from scripts.compare_findings import check_out, listed

HOOK = ("validate", "--committed")
COLUMNS = ("prodgate", "the other release", "detect-secrets")


def time_each(options: argparse.Namespace) -> dict[str, list[Cost]]:
    """The cost of each program, by repository."""
    scan = (str(options.peers.absolute() / "detect-secrets/bin/detect-secrets"), "scan", "-n")
    commands = [(PRODGATE, *HOOK), (str(options.other.absolute()), *HOOK), scan]
    if options.no_scan:
        commands.remove(scan)
    commits = listed()
    costs = {}
    for name in options.names or commits:
        folder = check_out(name, commits[name], options.checkouts.absolute())
        jobs = [Job(command, folder, may_refuse=True) for command in commands]
        costs[name] = medians(options.rounds, *jobs)
        print(name, *(f"{cost.seconds:.2f}" for cost in costs[name]), flush=True)
    return costs


def summarize(costs: dict[str, list[Cost]]) -> None:
    """A release that finds nothing to check in a repository is not compared there."""
    for column, title in enumerate(COLUMNS):
        measured = {name: row for name, row in costs.items() if column < len(row)}
        rows = {name: row for name, row in measured.items() if not row[column].refused}
        if not rows:
            continue
        times = {name: row[column].seconds for name, row in rows.items()}
        print(f"{title} on {len(rows)} repositories, in seconds: {median_and_worst(times)}")
        if column:
            ratios = {name: row[0].seconds / times[name] for name, row in rows.items()}
            print(f"  prodgate's time over that: {median_and_worst(ratios)}")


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
    parser.add_argument("--no-scan", action="store_true", help="leave out detect-secrets")
    summarize(time_each(parser.parse_intermixed_args()))
