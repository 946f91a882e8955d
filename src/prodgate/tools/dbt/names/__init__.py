"""The names of a project, and whether its commands and its own files use them rightly."""
