"""One file for each method of inference."""
