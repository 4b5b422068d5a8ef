"""Tests for a model: whether its cases yield what is expected, and how to make them."""
