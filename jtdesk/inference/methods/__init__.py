"""The exact methods of inference, and the table of all methods."""
