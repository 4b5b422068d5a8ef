"""Passing messages over a junction tree."""
