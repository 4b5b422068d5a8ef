"""Immutable values: networks, their tables, findings and diagrams, and the edits between them."""
