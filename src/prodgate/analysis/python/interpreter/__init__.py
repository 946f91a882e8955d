"""Follows Python code from an entry point without running it.

It works on values that may be unknown, or one of a few possibilities. A branch whose condition is
known is taken. Otherwise both sides are followed, and their results are joined.
"""
