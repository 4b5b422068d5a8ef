"""The diagnosis panel and the consultation view."""
