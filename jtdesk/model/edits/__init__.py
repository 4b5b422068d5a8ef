"""Pure functions from one network to the next. Unchanged nodes and arrays are shared."""
