"""The chart of beliefs over the steps of time."""
