"""The checks of dbt projects. They load when such a project is checked."""
