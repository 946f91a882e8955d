"""Measures how quickly `prodgate server` answers an edit, and whether its memory grows.

Run `python -m benchmarks.server`. It needs Linux, and the `test` extra.
"""

import asyncio
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from tests.scratch import REPOSITORY, Scratch
from tests.server.editor import editor_in

EDITS = 1000
EDITS_BEFORE_STEADY_MEMORY = 100
EDITED_FILES = {
    "dlt": ".dlt/config.toml",
    "dbt": "dbt_project.yml",
    "etlantic": "pipeline.py",
    "sayn": "project.yaml",
}


def cpu_seconds(process: Path) -> float:
    """The time of the server, and of the git processes that it has waited for."""
    ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def megabytes(process: Path) -> float:
    pages = int((process / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


async def measure(root: Path, name: str) -> str:
    text = (root / name).read_text()
    async with editor_in(root) as editor:
        process = Path("/proc", str(editor.client._server.pid))
        await editor.open(name)
        cpu_at_start = cpu_seconds(process)
        waits = []
        for number in range(EDITS):
            if number == EDITS_BEFORE_STEADY_MEMORY:
                early_memory = megabytes(process)
            start = time.perf_counter()
            await editor.type(name, f"# edit {number}\n{text}")
            waits.append(1000 * (time.perf_counter() - start))
        cpu = 1000 * (cpu_seconds(process) - cpu_at_start) / EDITS
        percentile_95 = statistics.quantiles(waits, n=20)[-1]
        return (
            f"median {statistics.median(waits):.0f} ms, 95% within {percentile_95:.0f} ms, "
            f"{cpu:.0f} ms of CPU an edit; {early_memory:.1f} MB after "
            f"{EDITS_BEFORE_STEADY_MEMORY} edits, {megabytes(process):.1f} MB after {EDITS:,}"
        )


def main() -> None:
    for example, name in EDITED_FILES.items():
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(REPOSITORY / "examples" / example, folder, dirs_exist_ok=True)
            root = Scratch(folder).stage().root
            print(f"{example}: {asyncio.run(measure(root, name))}", flush=True)


if __name__ == "__main__":
    main()
