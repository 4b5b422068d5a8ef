"""Ways to define a node's table by a few numbers or a rule."""
