"""Step 3: runs the rules on a project, gives each problem its level, and applies suppressions."""
