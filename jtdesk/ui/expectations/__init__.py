"""Writing expectations, and mending those that fail."""
