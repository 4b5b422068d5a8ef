"""The manual and the guide."""
