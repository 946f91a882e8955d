"""Scores inline-secret beside detect-secrets on the held-out set, as TOML, YAML and JSON.

python -m benchmarks.detection PEERS, where PEERS is a folder that install_peers.sh filled.
It prints no item: a detector that was tuned on this set could no longer be measured with it.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.labelled import folders_with_secrets, labelled, write_settings
from tests.scratch import Scratch

HELD_OUT = Path(__file__).with_name("held-out-secrets.yaml")


def score(name: str, flagged: set[str], secret: set[str]) -> str:
    right = len(flagged & secret)
    counts = f"{right} found, {len(secret - flagged)} missed, {len(flagged - secret)} false alarms"
    return (
        f"{name}: precision {right / len(flagged):.3f}, recall {right / len(secret):.3f} ({counts})"
    )


def main(peers: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(folder)
        secret = write_settings(scratch, labelled(HELD_OUT))
        print(score("prodgate", folders_with_secrets(scratch), secret))
        command = [peers / "detect-secrets/bin/detect-secrets", "scan", "-n"]
        scan = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        flagged = {file.partition("/")[0] for file in json.loads(scan.stdout)["results"]}
        print(score("detect-secrets", flagged, secret))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
