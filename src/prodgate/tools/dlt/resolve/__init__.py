"""Looks up everything that a project's pipelines, sources and code ask for.

Each step takes the read-only `ResolveContext`, and returns a list of records: facts for the
rules, and the types of `records`, which later steps read. `usage` runs the steps in order.
"""
