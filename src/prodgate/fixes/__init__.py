"""Turns the changes that a rule asks for into edits of text, and applies those."""

from prodgate.fixes.repairs import repair_for

__all__ = ["repair_for"]
