"""The checks of the Python code that a run reaches, whatever its tool."""
