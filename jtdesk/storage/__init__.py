"""The .jtdesk file."""
