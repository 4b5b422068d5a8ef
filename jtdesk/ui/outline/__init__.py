"""The Outline panel: the whole model by keyboard alone."""
