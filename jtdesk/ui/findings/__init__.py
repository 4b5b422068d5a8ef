"""Entering and editing the five kinds of finding."""
