"""The window's side of opening, saving, exporting and recovering."""
