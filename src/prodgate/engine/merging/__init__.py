"""Step 5: merges the results of all projects into one report."""
