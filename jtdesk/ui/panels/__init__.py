"""The panels in the docks."""
