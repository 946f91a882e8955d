"""Times prodgate beside its peers, through each interface, and against a tenth of each size.

python -m benchmarks.speed PEERS [PART]..., where PEERS is a folder that install_peers.sh filled.
The parts are `peers`, `interfaces` and `growth`. By default, all are run.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import prodgate
from benchmarks import axes, repositories
from tests.scratch import BARE_ENV

PRODGATE = str(Path(sys.executable).with_name("prodgate"))
VALIDATE = (PRODGATE, "validate", "--profile", "production")
SARIF = (*VALIDATE, "--format", "sarif")
# What the examples need, by their folders. None of the commands connects to anything.
VARIABLES = {
    "sayn": {"SAYN_CREDENTIAL_warehouse": '{"type": "sqlite", "database": "shop.db"}'},
    "dbt": {
        "DBT_HOST": "db.internal",
        "DBT_ENV_SECRET_PASSWORD": "only for this benchmark",
        "DBT_READER_ROLE": "reader",
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DO_NOT_TRACK": "1",
    },
}


class Job(NamedTuple):
    """A command, and the folder to run it in."""

    command: Sequence[str]
    folder: Path
    may_refuse: bool = False  # whether prodgate may find nothing that it can check


class Cost(NamedTuple):
    """Wall time, and the peak memory of the largest process."""

    seconds: float
    megabytes: float
    refused: bool = False  # whether prodgate found nothing that it can check

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s and {self.megabytes:.0f} MB"


def run(job: Job) -> Cost:
    env = BARE_ENV | VARIABLES.get(job.folder.name, {})
    silent = subprocess.DEVNULL
    start = time.perf_counter()
    process = subprocess.Popen(job.command, cwd=job.folder, env=env, stdout=silent, stderr=silent)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    exit_code = os.waitstatus_to_exitcode(status)
    has_findings = Path(job.command[0]).name == "prodgate" and exit_code == 1
    if exit_code != 0 and not has_findings and not (job.may_refuse and exit_code == 2):
        sys.exit(f"{' '.join(job.command)} failed in {job.folder}")
    return Cost(seconds, usage.ru_maxrss / 1024, exit_code == 2)


def medians(rounds: int, *jobs: Job) -> list[Cost]:
    """The jobs take turns, so that a busy moment hurts them alike. One more round warms up."""
    costs: list[list[Cost]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for measured, job in zip(costs, jobs, strict=True):
            measured.append(run(job))
    results = []
    for _, *measured in costs:
        seconds = statistics.median(cost.seconds for cost in measured)
        megabytes = statistics.median(cost.megabytes for cost in measured)
        results.append(Cost(seconds, megabytes, measured[0].refused))
    return results


def against_peers(work: Path, peers: Path) -> Iterator[str]:
    etlantic = "--ephemeral validate pipeline.py:OrdersPipeline --profile production --format sarif"
    races = [
        ("one ETLantic project", "etlantic", f"etlantic {etlantic}", 15),
        ("one SAYN project", "sayn", "sayn compile", 15),
        ("one dbt project", "dbt", "dbt parse --target prod", 7),
        ("1,000 mixed projects", "mixed", "detect-secrets scan -n", 5),
    ]
    for title, folder, command, rounds in races:
        name, *arguments = command.split()
        peer = Job([str(peers / name / "bin" / name), *arguments], work / folder)
        ours, theirs = medians(rounds, Job(SARIF, work / folder), peer)
        ratio = theirs.seconds / ours.seconds
        yield f"{title}: {ours}; {name} {theirs.seconds:.2f} s: {ratio:.1f}x"


def interfaces(work: Path, peers: Path) -> Iterator[str]:
    commands = {
        "validate": VALIDATE,
        "the hook": (PRODGATE, "validate", "--committed"),
        "show": (PRODGATE, "show", "--profile", "production"),
        "diff": (PRODGATE, "diff", "dev", "production"),
        "--diff": (*VALIDATE, "--diff", "--unsafe-fixes"),
    }
    for name, command in commands.items():
        small, large = medians(3, Job(command, work / "dlt"), Job(command, work / "mixed"))
        yield f"{name}: {small.seconds:.2f} s on one project, {large.seconds:.2f} s on 1,000"
    small_call = _api_seconds(work / "dlt")
    large_call = _api_seconds(work / "mixed")
    yield f"prodgate.validate(): {small_call:.3f} s on one project, {large_call:.2f} s on 1,000"

    folders = [repositories.staged(work / f"runs{count}", axes.runs(count)) for count in (1, 50)]
    one, fifty = medians(9, *(Job(SARIF, folder) for folder in folders))
    yield f"50 workflows with their scripts: {fifty.seconds:.3f} s; one: {one.seconds:.3f} s"


def _api_seconds(folder: Path) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        prodgate.validate(folder, profiles=["production"])
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def growth(work: Path, peers: Path) -> Iterator[str]:
    for name, (make, size) in axes.AXES.items():
        jobs = []
        for count in (size // 10, size):
            jobs.append(Job(SARIF, repositories.staged(work / f"{name} {count}", make(count))))
        tenth, whole = medians(3, *jobs)
        ratio = whole.seconds / tenth.seconds
        yield f"{size:,} {name}: {whole}; a tenth {tenth.seconds:.2f} s: {ratio:.1f}x"


PARTS = {"peers": against_peers, "interfaces": interfaces, "growth": growth}


def main(peers: Path, parts: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name in ("etlantic", "dlt", "sayn", "dbt"):
            repositories.example(work / name, name)
        repositories.staged(work / "mixed", repositories.mixed(1000))
        for part in parts or PARTS:
            for line in PARTS[part](work, peers):
                print(line, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
