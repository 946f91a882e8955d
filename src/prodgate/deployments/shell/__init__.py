"""Follows shell scripts without running them."""
