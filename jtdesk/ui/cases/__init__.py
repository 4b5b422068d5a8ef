"""The Cases and Compare panels."""
