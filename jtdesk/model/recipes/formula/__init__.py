"""Formulas: from words, through a checked list of steps, to a table."""
