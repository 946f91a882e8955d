"""Turns the changes that a rule asks for into edits of text, and applies those."""
