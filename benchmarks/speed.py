"""Times prodgate beside its peers, and against itself at a tenth of the size.

python -m benchmarks.speed PEERS, where PEERS is a folder that install_peers.sh filled.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import prodgate
from benchmarks import repositories
from tests.scratch import BARE_ENV

PRODGATE = str(Path(sys.executable).with_name("prodgate"))
VALIDATE = (PRODGATE, "validate", "--profile", "production")
SARIF = (*VALIDATE, "--format", "sarif")
SAYN_ENV = {"SAYN_CREDENTIAL_warehouse": '{"type": "sqlite", "database": "shop.db"}'}
SCALES: dict[str, tuple[Callable[[int], dict[str, str]], int]] = {
    "projects": (repositories.mixed, 10_000),
    "assets in one profile": (repositories.many_assets, 10_000),
    "findings": (repositories.many_findings, 25_000),
    "characters in each of 17 values": (repositories.long_values, 100_000),
    "unrelated files": (repositories.unrelated_files, 100_000),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: Sequence[str], folder: Path) -> Cost:
    env = BARE_ENV | (SAYN_ENV if folder.name == "sayn" else {})
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in ((0, 1) if command[0] == PRODGATE else (0,)):
        sys.exit(f"{' '.join(command)} failed in {folder}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def medians(rounds: int, *jobs: tuple[Sequence[str], Path]) -> list[Cost]:
    """The jobs take turns, so that a busy moment hurts them alike. The first round only warms up."""
    _, *measured = ([run(*job) for job in jobs] for _ in range(rounds + 1))
    return [
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*measured, strict=True)
    ]


def against_peers(work: Path, peers: Path) -> Iterator[str]:
    def peer(name: str, *arguments: str) -> tuple[str, ...]:
        return (str(peers / name / "bin" / name), *arguments)

    validate = (
        "--ephemeral",
        "validate",
        "pipeline.py:OrdersPipeline",
        "--profile",
        "production",
        "--format",
        "sarif",
    )
    races = [
        ("one ETLantic project", "etlantic", peer("etlantic", *validate), 15),
        ("one SAYN project", "sayn", peer("sayn", "compile"), 15),
        ("1,000 mixed projects", "mixed", peer("detect-secrets", "scan", "-n"), 5),
    ]
    for title, folder, command, rounds in races:
        ours, theirs = medians(rounds, (SARIF, work / folder), (command, work / folder))
        yield (
            f"{title}: {ours.seconds:.2f} s and {ours.megabytes:.0f} MB; "
            f"{Path(command[0]).name} {theirs.seconds:.2f} s: {theirs.seconds / ours.seconds:.1f}x"
        )


def interfaces(work: Path) -> Iterator[str]:
    commands = {
        "validate": VALIDATE,
        "the hook": (PRODGATE, "validate", "--committed"),
        "show": (PRODGATE, "show", "--profile", "production"),
        "diff": (PRODGATE, "diff", "dev", "production"),
    }
    for name, command in commands.items():
        small, large = medians(3, (command, work / "dlt"), (command, work / "mixed"))
        yield f"{name}: {small.seconds:.2f} s on one dlt project, {large.seconds:.2f} s on 1,000 mixed"
    small_call, large_call = (_api_seconds(work / folder) for folder in ("dlt", "mixed"))
    yield f"prodgate.validate(): {small_call:.3f} s on one dlt project, {large_call:.2f} s on 1,000 mixed"


def _api_seconds(folder: Path) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        prodgate.validate(folder, profiles=["production"])
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def scaling(work: Path) -> Iterator[str]:
    for name, (make, size) in SCALES.items():
        folders = [
            repositories.staged(work / f"{name} {count}", make(count))
            for count in (size // 10, size)
        ]
        tenth, whole = medians(3, *((SARIF, folder) for folder in folders))
        yield (
            f"{size:,} {name}: {whole.seconds:.2f} s and {whole.megabytes:.0f} MB; "
            f"a tenth {tenth.seconds:.2f} s: {whole.seconds / tenth.seconds:.1f}x"
        )


def main(peers: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name in ("etlantic", "dlt", "sayn"):
            repositories.example(work / name, name)
        repositories.staged(work / "mixed", repositories.mixed(1000))
        for part in (against_peers(work, peers), interfaces(work), scaling(work)):
            for line in part:
                print(line, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
