"""Questions about many cases: batches, learning, validation and simulation."""
