"""Keeping the beliefs on the canvas live, click after click."""
