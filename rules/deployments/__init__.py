"""The checks of workflows, containers and jobs, whatever tool they start."""
