"""How a belief depends on the numbers of a model."""
