"""The keys and variables that nothing read, and why."""
