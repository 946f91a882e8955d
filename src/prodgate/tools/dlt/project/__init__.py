"""The files of a dlt project: its layout, its profiles and dlt.yml."""
