"""dlt's lookup of one key in variables, secrets files and config files."""
