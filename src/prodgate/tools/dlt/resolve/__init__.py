"""Resolves every value that a profile's pipelines, destinations and sources ask for."""
