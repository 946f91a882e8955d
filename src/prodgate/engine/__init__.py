"""Finds projects, resolves their profiles, applies the rules, and masks the result."""
