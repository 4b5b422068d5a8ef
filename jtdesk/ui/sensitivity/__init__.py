"""The sensitivity panel and its charts."""
