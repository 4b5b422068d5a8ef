"""Files that ship with jtdesk: examples, themes and the icon."""
