"""What the interpreter knows of Python's standard library and of a few common packages."""
