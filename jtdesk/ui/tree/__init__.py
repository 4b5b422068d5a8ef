"""The junction tree view."""
