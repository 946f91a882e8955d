"""Step 1: finds the projects, and gives each run to the project that it starts."""
