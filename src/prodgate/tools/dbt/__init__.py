"""dbt: `dbt_project.yml`, the targets of `profiles.yml`, and the variables that templates read."""
