"""Running work off the window's thread, and bringing back its results and faults."""
