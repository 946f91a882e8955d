"""The tools whose projects prodgate understands: one folder for each, listed in `registry`."""
