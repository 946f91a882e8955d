"""Reads Python and Jinja without running them. Any tool can use these parts."""
