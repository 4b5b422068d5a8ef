"""The Data page: a case file, and batch, learning, validation and simulation."""
