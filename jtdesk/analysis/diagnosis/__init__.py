"""Likely causes, the best next check, and why."""
