"""ETLantic: JSON profiles, `etlantic.toml`, and pipelines and profiles written in Python."""
