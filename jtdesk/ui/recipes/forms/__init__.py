"""What each kind of recipe asks for. No form touches Qt."""
