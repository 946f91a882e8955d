"""The runs of Prefect's deployments."""
