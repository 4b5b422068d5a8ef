"""An open model: its file, its history and its background work. No Qt."""
