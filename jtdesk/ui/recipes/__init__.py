"""Choosing and editing recipes."""
