"""A document and the disk: opening, saving, sharing and recovery."""
