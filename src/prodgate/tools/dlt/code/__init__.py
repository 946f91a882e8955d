"""What a project's Python asks of dlt: its pipelines, sources and direct reads."""
