"""A project's models, macros and property files, read for the variables that they use."""
