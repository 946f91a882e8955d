"""Looks up everything that a project's pipelines, sources and code ask for.

Each step notes what it learns in the `ResolveContext`: facts for the rules, and the types of
`records`, which later steps read. `usage` runs the steps in order.
"""
