"""From tables to a junction tree: moralising, triangulating and joining cliques."""
