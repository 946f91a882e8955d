"""The runs of Dagster's definitions."""
