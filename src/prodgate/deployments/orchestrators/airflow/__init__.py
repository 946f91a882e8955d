"""The runs of Airflow's DAGs."""
