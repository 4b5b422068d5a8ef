"""The History panel, and the page that compares the model with a version or a file."""
