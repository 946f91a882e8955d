"""Step 4: turns a project's problems and profiles into masked data that may be printed."""
