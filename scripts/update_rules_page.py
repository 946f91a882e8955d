"""Writes docs/rules.md from the rules' docstrings."""

from pathlib import Path

from prodgate.engine.config.rulebook import Rulebook
from prodgate.reports.rule_pages import manual

(Path(__file__).parent.parent / "docs/rules.md").write_text(
    manual(Rulebook().rules), encoding="utf-8"
)
