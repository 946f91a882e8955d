"""Airflow, Dagster and Prefect as sources of runs. A run joins a task to a worker."""
